#include "device/device.h"

#include <dlfcn.h>

void *library_open(const char *const *files, const char *const *names, void **functions) {
    void *library = NULL;
    for (; *files && !library; files++) library = dlopen(*files, RTLD_NOW | RTLD_LOCAL);
    for (; library && *names; names++)
        if (!(*functions++ = dlsym(library, *names))) return NULL;
    return library;
}
