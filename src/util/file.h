#ifndef YOKE_UTIL_FILE_H
#define YOKE_UTIL_FILE_H

#include <stddef.h>

/* Returns a file's bytes and a final NUL, for the caller to free, or NULL with errno set. */
char *file_read(const char *path, size_t *size);

#endif
