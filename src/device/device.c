#include "device/device.h"

static bool run_mover(struct device *device, int64_t *values, int entries) {
    struct launch launch = {.blocks = (unsigned)entries,
                            .threads = 256,
                            .value_count = 3 * MOVER_ENTRIES,
                            .values = values};
    return !entries || device->backend->launch(device, device->mover, &launch);
}

bool device_copy_staged(struct device *device, const struct copy *copies, int count,
                        enum direction direction) {
    int64_t values[3 * MOVER_ENTRIES] = {0};
    int entries = 0;
    for (const struct copy *copy = copies; copy < copies + count; copy++) {
        if (!device->mover || count == 1 || copy->size > 64 * KIB) {
            if (!device->backend->copy(device, *copy, direction)) return false;
            continue;
        }
        intptr_t ends[2] = {
            [TO_HOST] = (intptr_t)device->staging_buffer + ((char *)copy->host - device->staging),
            [TO_DEVICE] = (intptr_t)copy->device.buffer + (intptr_t)copy->device.offset};
        for (size_t done = 0; done < copy->size; done += MOVER_BYTES) {
            int64_t *entry = &values[3 * (size_t)entries++];
            entry[0] = ends[direction] + (int64_t)done;
            entry[1] = ends[!direction] + (int64_t)done;
            entry[2] = (int64_t)MIN(copy->size - done, MOVER_BYTES);
            if (entries < MOVER_ENTRIES) continue;
            if (!run_mover(device, values, entries)) return false;
            entries = 0;
        }
    }
    return run_mover(device, values, entries);
}
