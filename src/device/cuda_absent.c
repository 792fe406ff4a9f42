/* Stands in for cuda.c in a build that has no CUDA headers. */
#include "device/device.h"

static const char *list(struct device **devices) {
    (void)devices;
    return "Yoke was built without the CUDA toolkit; install it and build Yoke again";
}

const struct backend cuda_backend = {.name = "cuda", .list = list};
