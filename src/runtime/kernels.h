/* Kernels, compiled beside the program and kept for good. */
#ifndef YOKE_RUNTIME_KERNELS_H
#define YOKE_RUNTIME_KERNELS_H

#include "runtime/devices.h"

struct kernel {
    struct errand errand;
    struct device *device;
    char *source;
    struct compile_options options;
    /* Once the errand is done, one of these is set. */
    void *handle;
    char *error;
};

/* Takes the source. Call inside. */
struct kernel *kernel_request(struct device *device, char *source, struct compile_options options);
void kernels_add_mover(struct device *device);

#endif
