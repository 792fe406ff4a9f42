#include "memory/filter.h"

#include "memory/os.h"

#define CELL ((uintptr_t)1 << FILTER_CELL_BITS)

bool filter_meets(struct filter *filter, struct range range) {
    if (range_size(range) > 4096 * CELL) return true;
    for (uintptr_t at = round_down(range.lo, CELL); at < MIN(range.hi, -CELL); at += CELL)
        if (filter_has(filter, at)) return true;
    return false;
}

void filter_update(struct filter *filter, struct range range, int change) {
    for (uintptr_t cell = range.lo / CELL; cell * CELL < range.hi; cell++) {
        _Atomic(atomic_ushort *) *leaf = &filter->leaves[(cell >> FILTER_LEAF_BITS) % FILTER_ROOTS];
        if (!*leaf)
            *leaf = checked((void *)os_map(sizeof(atomic_ushort) << FILTER_LEAF_BITS, PAGE, 0,
                                           PROT_READ | PROT_WRITE));
        atomic_fetch_add(&(*leaf)[cell % (1 << FILTER_LEAF_BITS)], (unsigned short)change);
    }
}
