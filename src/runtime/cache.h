/* Compiled kernels on disk. Any process may read and write at once, and any failure only costs
 * time. */
#ifndef YOKE_RUNTIME_CACHE_H
#define YOKE_RUNTIME_CACHE_H

#include "util/base.h"

/* For the caller to free. NULL if the environment names none. */
char *cache_folder(void);
/* `key` is all that the entry depends on. Returns bytes to free, or NULL. */
char *cache_get(const char *key, size_t *size);
void cache_put(const char *key, const char *bytes, size_t size);

#endif
