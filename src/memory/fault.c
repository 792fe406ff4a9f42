/* What to bring back when the host touches a protected page. A lone touch gets one page. A scan
 * gets growing windows, and the next one travels while the host reads this one. A page that is
 * touched after launch upon launch is left on the host, and copied around each launch instead.
 *
 * Threads that scan side by side are a crowd. Each of their faults would stop them all, so a window
 * then spans their parts, and a crowd is expected again after the next launches. */
#include "memory/block.h"

#include "memory/inside.h"

#define MAX_WINDOW (16 * MIB)
/* Some hosts put what a device sends in their last cache, where a small window stays until it is
 * read. A scan that only skims its windows is held up by the link instead, and gets large ones. */
#define CACHED_WINDOW HUGE_PAGE
#define SKIMMING_BYTES 30e9
#define SCAN_GAP (32 * KIB) /* a touch this close to the last window continues it */
#define SMALLEST_AHEAD (256 * KIB)
#define SMALLEST_REACH (64 * KIB)
enum { CROWD_SWEEPS = 32, CROWD_GROWTH = 4 };
enum { LONE_FAULTS_PER_DOUBLING = 64, MAX_BLOCK_RUNS = 512, HOT_TOUCHES = 2, HOT_LAUNCHES = 200 };

static _Thread_local char this_thread;

/* The next sweep starts one size below this one's last window. Nothing shows that wide windows are
 * still needed, so now and then the crowd has to prove itself again. */
static void end_sweep(struct crowd *crowd) {
    if (crowd->present) crowd->reach /= (size_t)CROWD_GROWTH * CROWD_GROWTH;
    if (crowd->reach < SMALLEST_REACH || (crowd->sweeps += crowd->present) > CROWD_SWEEPS)
        *crowd = (struct crowd){0};
    crowd->first_toucher = crowd->first_scanner = NULL;
    crowd->present = false;
}

/* Returns whether another thread got there first. */
static bool is_second(const void **first) {
    if (!*first) *first = &this_thread;
    return *first != &this_thread;
}

void block_hot_pages(struct block *block, struct range_map *loose) {
    end_sweep(&block->crowd);
    size_t widest = 0;
    for (int i = 0; i < MAX_SCANS; i++) widest = MAX(widest, range_size(block->scans[i]));
    if (widest) block->usual_window = MIN(widest, SMALLEST_AHEAD);
    memset(block->scans, 0, sizeof block->scans);
    block->lone_faults = 0;
    for (int i = LENGTH(block->hot); i--;) {
        struct hot_page *hot = &block->hot[i];
        bool is_hot = hot->touches >= HOT_TOUCHES;
        /* Nothing shows that an open page is still in use, so it has to prove that again. */
        if (++hot->launches > (is_hot ? HOT_LAUNCHES : 16))
            arrdelswap(block->hot, i);
        else if (is_hot)
            range_map_set(loose, (struct range){hot->page, hot->page + PAGE}, 1);
    }
}

static void note_touch(struct block *block, uintptr_t page) {
    EACH (hot, block->hot)
        if (hot->page == page) {
            hot->touches += hot->launches > 0;
            hot->launches = 0;
            return;
        }
    if (LENGTH(block->hot) < MAX_HOT_PAGES) arrput(block->hot, ((struct hot_page){page, 1, 0}));
}

/* Windows of huge pages end on their boundaries, which keeps those pages whole. */
static struct range next_window(const struct block *block, struct range last, uintptr_t page,
                                bool forward, size_t most) {
    size_t size = MIN(range_size(last) * (range_size(last) < SMALLEST_AHEAD ? 4 : 2), most);
    size = MAX(size, block->usual_window);
    size_t unit = size >= HUGE_PAGE ? HUGE_PAGE : PAGE;
    return forward ? (struct range){last.hi, round_up(page + size, unit)}
                   : (struct range){round_down(page + PAGE - size, unit), last.lo};
}

static void read_ahead(struct block *block, struct range window) {
    struct run run = range_map_first(&block->states, range_meet(window, block->pages));
    if (!(run.value & STATE_STALE) || run.value == STATE_TRANSIT ||
        range_overlaps(run.range, block->ahead))
        return;
    struct store *store = store_of_state(run.value);
    if (!block_first_copy(block, store, run.range).value ||
        !block_first_copy(block, store, (struct range){run.range.hi - PAGE, run.range.hi}).value)
        return;
    block_settle(block);
    block_copy(block, store, run.range, TO_HOST, false);
    block->ahead = run.range;
    block->ahead_from = store;
}

static void serve_crowd(struct block *block, uintptr_t page, bool writing) {
    struct crowd *crowd = &block->crowd;
    size_t reach = MIN(crowd->reach, MAX_WINDOW), unit = reach >= HUGE_PAGE ? HUGE_PAGE : PAGE;
    struct range window = {round_down(page - MIN(page, reach), unit), round_up(page + reach, unit)};
    crowd->reach = reach * CROWD_GROWTH;
    crowd->present = true;
    crowd->writes |= writing;
    block_to_host(block, window, crowd->writes);
    for (int i = LENGTH(block->hot); i--;)
        if (range_has(window, block->hot[i].page)) arrdelswap(block->hot, i);
}

static void serve(struct block *block, uintptr_t page, bool writing) {
    struct crowd *crowd = &block->crowd;
    if (!program_is_alone(0) && (is_second(&crowd->first_toucher) || crowd->present) &&
        crowd->reach) {
        serve_crowd(block, page, writing);
        return;
    }
    for (struct range *scan = block->scans; scan < block->scans + MAX_SCANS; scan++) {
        size_t gap = MAX(range_size(*scan), SCAN_GAP);
        bool forward = page >= scan->hi;
        if (range_has(*scan, page)) {
            block_to_host(block, *scan, writing);
            return;
        }
        if (range_empty(*scan) || (forward ? page - scan->hi : scan->lo - page) >= gap) continue;
        double *served = &block->scans_served[scan - block->scans];
        size_t most = (now() - *served) * SKIMMING_BYTES < (double)range_size(*scan)
                          ? MAX_WINDOW
                          : CACHED_WINDOW;
        *scan = next_window(block, *scan, page, forward, most);
        if (range_size(*scan) >= SMALLEST_REACH && is_second(&crowd->first_scanner))
            crowd->reach = CROWD_GROWTH * range_size(*scan);
        block_to_host(block, *scan, writing);
        if (forward && range_size(*scan) >= SMALLEST_AHEAD)
            read_ahead(block, next_window(block, *scan, scan->hi, true, most));
        *served = now();
        return;
    }
    int doublings = block->lone_faults++ / LONE_FAULTS_PER_DOUBLING;
    size_t size = MIN(PAGE << MIN(doublings, 20), MAX_WINDOW);
    struct range window = {round_down(page, size), round_down(page, size) + size};
    if (LENGTH(block->states.runs) > MAX_BLOCK_RUNS || mappings_are_scarce())
        window = range_meet(range_map_at(&block->states, page).range, block->pages);
    if (size == PAGE) note_touch(block, page);
    block_to_host(block, window, writing);
    block->scans[block->next_scan++ % MAX_SCANS] = window;
    block->next_scan %= MAX_SCANS;
}

bool memory_fault(uintptr_t address, bool writing) {
    static _Thread_local uint64_t epoch_seen;
    struct block *block = block_in((struct range){address, address + 1});
    unsigned state =
        block && block->extent.writable ? range_map_at(&block->states, address).value : STATE_HOST;
    if (state & STATE_STALE || (state && writing)) {
        serve(block, round_down(address, PAGE), writing);
        return true;
    }
    /* Another thread may have opened the page since the fault. */
    bool changed = epoch_seen != open_epoch;
    epoch_seen = open_epoch;
    return changed;
}
