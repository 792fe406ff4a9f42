#include "util/range_map.h"

/* The index of the first run that ends after the address. */
static int first_after(const struct range_map *map, uintptr_t address) {
    int lo = 0, hi = LENGTH(map->runs);
    while (lo < hi) {
        int middle = lo + (hi - lo) / 2;
        if (map->runs[middle].range.hi > address)
            hi = middle;
        else
            lo = middle + 1;
    }
    return lo;
}

static void append(struct run *runs, int *count, struct run run) {
    if (!run.value || range_empty(run.range)) return;
    struct run *last = *count ? &runs[*count - 1] : NULL;
    if (last && last->value == run.value && last->range.hi == run.range.lo)
        last->range.hi = run.range.hi;
    else
        runs[(*count)++] = run;
}

void range_map_set(struct range_map *map, struct range range, unsigned value) {
    if (range_empty(range)) return;
    /* Runs from `first` to `end` overlap or touch the range. Up to three replace them. */
    int first = range.lo ? first_after(map, range.lo - 1) : 0, end = first, count = 0;
    while (end < LENGTH(map->runs) && map->runs[end].range.lo <= range.hi) end++;
    struct run runs[3], before = {0}, after = {0};
    if (first < end) {
        before = map->runs[first];
        after = map->runs[end - 1];
        before.range.hi = range.lo;
        after.range.lo = range.hi;
    }
    append(runs, &count, before);
    append(runs, &count, (struct run){range, value});
    append(runs, &count, after);
    int growth = count - (end - first);
    if (growth > 0) arrinsn(map->runs, first, growth);
    if (growth < 0) arrdeln(map->runs, first, -growth);
    for (int i = 0; i < count; i++) map->runs[first + i] = runs[i];
}

void range_map_or(struct range_map *map, struct range range, unsigned bits) {
    EACH_RUN (run, map, range)
        if ((run.value & bits) != bits) range_map_set(map, run.range, run.value | bits);
}

struct run range_map_at(const struct range_map *map, uintptr_t address) {
    int at = first_after(map, address), count = LENGTH(map->runs);
    if (at < count && map->runs[at].range.lo <= address) return map->runs[at];
    return (struct run){.range = {at ? map->runs[at - 1].range.hi : 0,
                                  at < count ? map->runs[at].range.lo : UINTPTR_MAX}};
}

struct run range_map_first(const struct range_map *map, struct range range) {
    if (range_empty(range)) return (struct run){0};
    struct run run = range_map_at(map, range.lo);
    run.range = range_meet(run.range, range);
    return run;
}

void range_map_free(struct range_map *map) { arrfree(map->runs); }
