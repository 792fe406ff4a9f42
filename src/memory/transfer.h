/* The data of one launch: making it valid on the device, and accounting for what is written.
 *
 * Lasting memory stays on the device, in a block's mirror. Other memory, and pages that must stay
 * open on the host, are copied around the launch in pieces. */
#ifndef YOKE_MEMORY_TRANSFER_H
#define YOKE_MEMORY_TRANSFER_H

#include "memory/block.h"

/* What a launch does with a range. The values are those of enum footprint_kind. */
enum need {
    NEED_READ = 1,
    NEED_WRITE = 2,
    NEED_FULL = 4,  /* every byte is written */
    NEED_VALID = 8, /* it is known to be readable memory */
};

/* Host addresses that a kernel reaches through one window. Spans never overlap. */
struct span {
    struct range range;
    struct extent extent;
    struct range_map needs; /* none for scratch memory, whose range only gives its size */
    struct block *block;
    struct remembered *remembered;
    struct location at; /* of range.lo, once prepared */
};

struct transfer {
    struct store *store;
    struct span *spans;
    const struct range_map *host_needs; /* what the CPU does meanwhile, or NULL */
    bool frugal;                        /* mirror no more than the launch needs */

    _Atomic double *payer; /* see struct block */

    struct piece *pieces;
    struct range *tight_writes;
    size_t staged, uploaded;
    bool wrote_host;
};

enum prepared { PREPARED, NO_ROOM, UNREADABLE, DEVICE_FAILED };

/* With the memory lock held: place, prepare, queue the kernel and commit, for as long as each
 * works. Placing finds room for every span. */
bool transfer_place(struct transfer *transfer);
enum prepared transfer_prepare(struct transfer *transfer);
bool transfer_commit(struct transfer *transfer);
/* With the lock held, whatever happened: frees the device memory of the pieces. */
void transfer_release(struct transfer *transfer);
/* Without the lock, once the device is done: stores what the kernel wrote, if `store` is set. */
void transfer_finish(struct transfer *transfer, bool store);

/* Bytes that would have to move. */
struct transfer_cost {
    double missing;  /* to the device, and then stay there */
    double unpinned; /* to be pinned first */
    double copied;   /* both ways, for this launch alone */
    double written;  /* left on the device, for the host to fetch if it looks */
    double stale;    /* to the host, if the CPU ran the loop */
};
struct transfer_cost transfer_cost(const struct store *store, const struct span *spans);

/* Stores into `to` the bytes in which `after` differs from `before`, and no others. */
void store_changes(volatile char *to, const char *before, const char *after, size_t size);

#endif
