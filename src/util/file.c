#include "util/file.h"

#include "util/base.h"

#include <stdio.h>

char *file_read(const char *path, size_t *size) {
    FILE *in = fopen(path, "rbe");
    if (!in) return NULL;
    char *bytes = NULL, chunk[4096];
    FILE *out = checked(open_memstream(&bytes, size));
    while (!feof(in) && !ferror(in)) fwrite(chunk, 1, fread(chunk, 1, sizeof chunk, in), out);
    bool failed = ferror(in) | (fclose(out) != 0);
    fclose(in);
    if (!failed) return bytes;
    free(bytes);
    return NULL;
}
