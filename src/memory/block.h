/* Coherence. A block is an extent that devices may keep copies of. Everything here needs the
 * memory lock, and none of it may touch the program's protected pages. */
#ifndef YOKE_MEMORY_BLOCK_H
#define YOKE_MEMORY_BLOCK_H

#include "device/device.h"
#include "memory/extent.h"
#include "memory/memory.h"
#include "memory/os.h"

#include <bsd/sys/tree.h>

/* A page's state is the set of devices that hold it, and whether the host's copy is stale:
 *
 *   host    no device               readable and writable
 *   shared  some devices            read-only
 *   device  some devices, STALE     no access
 *   transit no device, STALE        read-only: queued downloads will make the host's copy whole */
enum { STATE_HOST = 0, STATE_STALE = 1, STATE_TRANSIT = STATE_STALE };

/* A small input that cannot be protected, as it was last uploaded. If the next launch finds the
 * same bytes there, it uploads nothing. */
enum { REMEMBERED = 8 };
struct remembered {
    struct range range;
    struct location at;
    char *bytes;
    bool holds; /* the device has those bytes */
    uint64_t used;
};

/* A device, and the memory that Yoke has taken on it. */
struct store {
    struct device *device;
    size_t limit, taken;
    size_t full_limit; /* before a failed allocation lowered it */
    double squeezed;   /* when that last happened */
    int index;
    bool pins;          /* its copies go straight into pinned pages, protected or not */
    atomic_bool failed; /* in a copy or a wait, so nothing that it holds can be trusted */
    bool owes_pages;    /* it has queued downloads into pages in transit */
    struct chunk *chunks;
    struct block **mirrored; /* those with a window here */
    struct remembered remembered[REMEMBERED];
    uint64_t clock; /* counts launches */
};

static inline unsigned state_bit(const struct store *store) { return 2U << store->index; }

/* Device memory that the program has borrowed through yoke.h. It outlives its mirror. */
struct lease {
    struct range window;
    struct location start;
    struct range_map written;
    int loans;
    bool orphaned; /* no mirror has it, so its last loan frees it */
};

struct mirror {
    struct range window; /* empty if there is none */
    struct location start;
    uintptr_t read_up_to; /* where the last launch that only read it stopped */
    /* By the store's clock. These outlive the window. */
    uint64_t used, interval;
    struct lease *lease;
    int place; /* in the store's list */
};

enum { MAX_SCANS = 32, MAX_HOT_PAGES = 64 };

struct block {
    RB_ENTRY(block) link;
    struct extent extent;
    struct range pages; /* those wholly inside, which alone have a state */
    struct range_map states;
    struct mirror mirrors[MAX_DEVICES];
    struct range_map pins; /* see pin.c */
    struct store *pinner;
    struct store *uploading; /* it may be reading the pages, and nobody is waiting for it */
    _Atomic double *payer;   /* its last launch's account of seconds spent opening pages again */

    /* fault.c: how the host has used the block. */
    struct range ahead; /* stale pages whose bytes are on their way, or have arrived */
    struct store *ahead_from;
    size_t usual_window; /* that scans have lately grown to */
    struct range scans[MAX_SCANS];
    double scans_served[MAX_SCANS]; /* when */
    int next_scan, lone_faults;
    struct crowd {
        const void *first_toucher, *first_scanner; /* threads, since the last launch */
        size_t reach;                              /* of the next window; 0 if there is no crowd */
        int sweeps;
        bool present, writes;
    } crowd;
    struct hot_page {
        uintptr_t page;
        int touches, launches;
    } *hot;
};

void memory_lock(void);
void memory_unlock(void);
extern _Thread_local bool holds_memory_lock;
extern struct store stores[MAX_DEVICES];
/* Counts the times that pages have been opened. */
extern uint64_t open_epoch;

/* The first block that meets the range, or NULL. */
struct block *block_in(struct range range);
/* The block for a lasting extent, made if need be. NULL if there are too many mappings already. */
struct block *block_for(struct extent extent);
/* The one place where states and protections change. */
void block_set(struct block *block, struct range pages, unsigned state);
void block_to_host(struct block *block, struct range range, bool writing);
void blocks_to_host(struct range range, bool writing);
/* Queues a copy between pages and their mirror, `aside` where they are pinned. Returns whether all
 * of them were. If it cannot, the store has failed. */
bool block_copy(struct block *block, struct store *store, struct range pages,
                enum direction direction, bool aside);
_Noreturn void store_lost(const struct store *store);
/* Waits for results. Stops the program if the device has failed. */
void store_wait(struct store *store);
/* Waits for the device, and returns whether it still works. If not, and it has the only copy of
 * any page, stops the program. */
bool store_drain(struct store *store);
void stores_drain(void);
/* Forgets the read-ahead. */
void block_settle(struct block *block);
/* Gives the block a mirror in place of any that it has. Returns whether there was room. */
bool block_mirror(struct block *block, struct store *store, struct range window);
/* Brings back what only this mirror has, and frees it. */
void block_evict(struct block *block, struct store *store);
/* Opens the pages in transit of the blocks that meet a range. */
void blocks_land(struct range range);
/* Notes that the present launch uses the block. */
void block_use(struct block *block, const struct store *store);
/* The block whose mirror seems to be needed last. NULL if the present launch uses them all. */
struct block *block_to_evict(const struct store *store);
/* Whether runs of pages must not be cut any further. */
bool mappings_are_scarce(void);
struct store *store_of_state(unsigned state);
static inline struct location mirror_at(const struct mirror *mirror, uintptr_t address) {
    return (struct location){mirror->start.buffer,
                             mirror->start.offset + (address - mirror->window.lo)};
}

/* pin.c */
void block_pin(struct block *block, struct store *store, struct range pages);
struct range block_segment(const struct block *block, uintptr_t address);
void block_unpin(struct block *block, struct range pages);
/* The first part of the pages that one copy can cover, and whether that part is pinned. */
struct run block_first_copy(const struct block *block, const struct store *store,
                            struct range pages);
/* Checks what the driver does not document: that its copies ignore page protection. */
bool store_can_pin(struct store *store);

/* fault.c. Call when a launch is about to use the block. Adds the pages to leave on the host. */
void block_hot_pages(struct block *block, struct range_map *loose);

/* pool.c. Evicts mirrors to make room. The result's offset is congruent to `like` modulo 256. */
bool store_allocate(struct store *store, size_t size, uintptr_t like, struct location *location);
void store_free(struct store *store, struct location location, size_t size);
/* Once the device has not been found full for a while, all of it may be tried again. */
void store_review_limit(struct store *store, double time);

#endif
