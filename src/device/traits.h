/* What code generation needs to know of a device. */
#ifndef YOKE_DEVICE_TRAITS_H
#define YOKE_DEVICE_TRAITS_H

#include "util/base.h"

enum dialect { DIALECT_CUDA, DIALECT_OPENCL };

struct traits {
    enum dialect dialect;
    int units;            /* multiprocessors, or cores */
    int warp;             /* up to this many threads can synchronise apart from their block */
    int64_t shared_bytes; /* for a block */
    bool is_gpu;
};

/* Every kernel has this name, and takes some buffers and then one struct of 64-bit values. */
#define KERNEL_NAME "yoke_kernel"

#endif
