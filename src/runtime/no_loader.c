/* A static program cannot load drivers. Its runtime calls this in place of dlopen. */
#include <stddef.h>

void *yoke_no_dlopen(const char *file, int flags);

void *yoke_no_dlopen(const char *file, int flags) {
    (void)file, (void)flags;
    return NULL;
}
