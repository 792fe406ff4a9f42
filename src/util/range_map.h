/* A map from addresses to small values, stored as sorted runs. Unset addresses have the value 0,
 * and a zeroed map is empty. Neighbouring runs never have the same value. */
#ifndef YOKE_UTIL_RANGE_MAP_H
#define YOKE_UTIL_RANGE_MAP_H

#include "util/base.h"

/* The addresses from `lo` up to, but without, `hi`. */
struct range {
    uintptr_t lo, hi;
};

struct run {
    struct range range;
    unsigned value;
};

struct range_map {
    struct run *runs;
};

#define ALL_ADDRESSES ((struct range){0, UINTPTR_MAX})

static inline bool range_empty(struct range r) { return r.lo >= r.hi; }
static inline size_t range_size(struct range r) { return range_empty(r) ? 0 : r.hi - r.lo; }
static inline bool range_has(struct range r, uintptr_t at) { return r.lo <= at && at < r.hi; }
static inline bool range_equal(struct range a, struct range b) {
    return a.lo == b.lo && a.hi == b.hi;
}
static inline bool range_covers(struct range outer, struct range inner) {
    return outer.lo <= inner.lo && inner.hi <= outer.hi;
}
static inline struct range range_meet(struct range a, struct range b) {
    return (struct range){MAX(a.lo, b.lo), MIN(a.hi, b.hi)};
}
static inline bool range_overlaps(struct range a, struct range b) {
    return !range_empty(range_meet(a, b));
}
static inline struct range range_hull(struct range a, struct range b) {
    if (range_empty(a)) return b;
    return range_empty(b) ? a : (struct range){MIN(a.lo, b.lo), MAX(a.hi, b.hi)};
}
/* The bytes of an object, cut off at the end of the address space. */
static inline struct range range_of(const volatile void *start, size_t size) {
    uintptr_t lo = (uintptr_t)start;
    return (struct range){lo, lo + MIN(size, UINTPTR_MAX - lo)};
}

void range_map_set(struct range_map *map, struct range range, unsigned value);
/* Sets `bits` in the value of every address of the range. */
void range_map_or(struct range_map *map, struct range range, unsigned bits);
/* The whole run, or the whole gap, that holds the address. */
struct run range_map_at(const struct range_map *map, uintptr_t address);
/* The first run or gap of the range, cut to it. */
struct run range_map_first(const struct range_map *map, struct range range);
void range_map_free(struct range_map *map);

/* Visits the runs and gaps of a range in order. The body may change the map. */
#define EACH_RUN(item, map, within)                                                                \
    for (struct run item = range_map_first(map, within); !range_empty((item).range);               \
         (item) = range_map_first(map, (struct range){(item).range.hi, (within).hi}))

#endif
