#include "memory/transfer.h"

/* A kernel writes a whole result of up to this size straight into the staging area. */
#define MAX_MAPPED (64 * KIB)
#define MAX_STAGED (1024 * KIB)
#define MAX_WARMED (16 * MIB)

/* A range that is copied around the launch. `before` is what was uploaded. */
struct piece {
    struct range range;
    struct location at;
    unsigned needs;
    char *before, *after;
    bool staged, mapped;
    struct remembered *remembered;
};

/* The span's need, if it has exactly one. */
static const struct run *only_need(const struct span *span) {
    return LENGTH(span->needs.runs) == 1 ? span->needs.runs : NULL;
}

static struct location span_at(const struct span *span, uintptr_t address) {
    return (struct location){span->at.buffer, span->at.offset + (address - span->range.lo)};
}

/* Room in the staging area, aligned as the range is, or NULL. */
static char *stage(struct transfer *transfer, struct range range, int copies) {
    size_t start = round_up(transfer->staging.lo, 256) + range.lo % 256,
           size = round_up(range_size(range), 256) * (size_t)copies;
    if (size > MAX_STAGED || start + size > transfer->staging.hi) return NULL;
    transfer->staging.lo = start + size;
    return transfer->store->device->staging + start;
}

static bool add_piece(struct transfer *transfer, const struct span *span, struct range range,
                      unsigned needs, bool stays_open) {
    struct piece piece = {.range = range, .at = span_at(span, range.lo), .needs = needs};
    size_t size = range_size(range);
    bool in = needs_upload(needs), out = needs & NEED_WRITE,
         readable = needs & NEED_VALID || span->extent.owned;
    char *room = stage(transfer, range, in + out), *host = (char *)range.lo;
    /* With no page protected, the driver can use the program's memory itself. */
    bool direct = !room && stays_open && readable &&
                  (!out || (needs & NEED_FULL && !(needs & NEED_DIVERTED)));
    piece.staged = room;
    if (in) piece.before = room ? room : direct ? host : malloc(size);
    if (out) piece.after = room ? room + in * round_up(size, 256) : direct ? host : malloc(size);
    arrput(transfer->pieces, piece);
    if ((in && !piece.before) || (out && !piece.after)) return false;
    if (!in || direct) return true;
    return readable ? memcpy(piece.before, host, size) != NULL : os_read(piece.before, range);
}

static bool queue_pieces(struct transfer *transfer, enum direction direction) {
    struct device *device = transfer->store->device;
    struct copy *staged = NULL;
    bool queued = true;
    EACH (piece, transfer->pieces) {
        struct copy copy = {direction == TO_DEVICE ? piece->before : piece->after, piece->at,
                            range_size(piece->range)};
        if (!copy.host) continue;
        traffic.bytes[direction] += copy.size;
        transfer->irreversible |= direction == TO_HOST && copy.host == (void *)piece->range.lo;
        if (piece->staged && !piece->mapped) arrput(staged, copy);
        if (!piece->staged) queued = queued && device->backend->copy(device, copy, direction);
    }
    queued = queued && device_copy_staged(device, staged, LENGTH(staged), direction);
    arrfree(staged);
    return queued;
}

static bool place_in_staging(struct transfer *transfer, struct span *span) {
    struct device *device = transfer->store->device;
    const struct run *only = only_need(span);
    bool suits = only && !needs_upload(only->value) && range_covers(only->range, span->range) &&
                 range_size(span->range) <= MAX_MAPPED;
    char *mapped = suits && device->staging_buffer ? stage(transfer, span->range, 1) : NULL;
    if (!mapped) return false;
    span->at = (struct location){device->staging_buffer, (size_t)(mapped - device->staging)};
    arrput(transfer->pieces,
           ((struct piece){span->range, span->at, only->value, NULL, mapped, true, true, NULL}));
    return true;
}

static bool place_remembered(struct store *store, struct span *span) {
    const struct run *only = only_need(span);
    size_t size = range_size(span->range);
    if (!only || only->value != (NEED_READ | NEED_VALID) || range_size(only->range) != size ||
        size > MAX_MAPPED || store->limit < 64 * MIB)
        return false;
    struct remembered *entry = store->remembered;
    for (struct remembered *other = entry; other < store->remembered + REMEMBERED; other++)
        if (!range_equal(entry->range, span->range) &&
            (range_equal(other->range, span->range) || other->used < entry->used))
            entry = other;
    if (!range_equal(entry->range, span->range)) {
        if (entry->used == store->clock) return false;
        if (!range_empty(entry->range)) store_free(store, entry->at, range_size(entry->range));
        free(entry->bytes);
        *entry = (struct remembered){0};
        if (!store_allocate(store, size, span->range.lo, &entry->at)) return false;
        entry->range = span->range;
    }
    entry->used = store->clock;
    span->remembered = entry;
    span->at = entry->at;
    return true;
}

static bool is_remembered(const struct span *span) {
    struct remembered *entry = span->remembered;
    return entry->holds = entry->holds &&
                          !memcmp(entry->bytes, (char *)span->range.lo, range_size(span->range));
}

static enum prepared prepare_passing(struct transfer *transfer, struct span *span) {
    if (span->at.buffer == transfer->store->device->staging_buffer) return PREPARED;
    EACH (run, span->needs.runs) {
        blocks_to_host(run->range, false);
        if (span->remembered && is_remembered(span)) break;
        if (!add_piece(transfer, span, run->range, run->value, !memory_is_lazy)) return UNREADABLE;
        arrlast(transfer->pieces).remembered = span->remembered;
    }
    return PREPARED;
}

/* The pages of a block that the spans reach, from the first to the last, and their sum. */
static struct range hull_in(const struct span *spans, const struct block *block, size_t *bytes) {
    struct range hull = {0};
    for (const struct span *span = spans; span < spans + LENGTH(spans); span++) {
        if (span->block != block) continue;
        struct range pages = range_meet(pages_around(span->range), block->extent.range);
        hull = range_hull(hull, pages);
        if (bytes) *bytes += range_size(pages);
    }
    return hull;
}

static bool place_mirror(struct store *store, struct block *block, struct range wanted) {
    struct range whole = block->extent.range, window = block->mirrors[store->index].window;
    if (range_covers(window, wanted)) return true;
    bool affordable =
        range_size(whole) <= store->limit / (2 * range_size(wanted) > range_size(whole) ? 2 : 8);
    return block_mirror(block, store, affordable ? whole : range_hull(wanted, window));
}

static void find_blocks(struct store *store, struct span *spans) {
    EACH (span, spans) {
        bool lasts = memory_is_lazy && span->extent.lasting &&
                     range_size(pages_within(span->extent.range)) >= 4 * PAGE;
        span->at = (struct location){0};
        span->remembered = NULL;
        span->block = lasts ? block_for(span->extent) : NULL;
        if (span->block) block_use(span->block, store);
    }
}

void transfer_reserve(struct store *store, struct span *spans, bool frugal, bool lenient) {
    find_blocks(store, spans);
    /* Mirrors that are too large go first, to make room. */
    for (int placing = 0; placing < 2; placing++)
        EACH (span, spans) {
            if (!span->block) continue;
            size_t bytes = 0;
            struct range wanted = hull_in(spans, span->block, &bytes),
                         window = span->block->mirrors[store->index].window;
            size_t most = bytes + bytes / 4 + 4 * PAGE;
            bool suits = range_size(window) <= most &&
                         (range_covers(window, wanted) ||
                          (lenient && range_size(range_meet(window, wanted)) >= bytes / 4));
            if (!frugal && placing) place_mirror(store, span->block, wanted);
            if (!frugal || suits) continue;
            if (!placing) block_evict(span->block, store);
            /* The margin serves a neighbouring loop whose halo is wider. */
            size_t margin = round_down(bytes / 32, PAGE);
            wanted = range_meet((struct range){wanted.lo - margin, wanted.hi + margin},
                                span->block->extent.range);
            if (placing && range_size(wanted) <= most) block_mirror(span->block, store, wanted);
        }
}

bool transfer_place(struct transfer *transfer) {
    struct store *store = transfer->store;
    find_blocks(store, transfer->spans);
    EACH (span, transfer->spans) {
        const struct mirror *mirror = span->block ? &span->block->mirrors[store->index] : NULL;
        struct range wanted = mirror ? hull_in(transfer->spans, span->block, NULL) : span->range;
        span->passes =
            mirror && transfer->passage->streams && !range_covers(mirror->window, wanted);
        if (mirror && !span->passes) {
            if (!place_mirror(store, span->block, wanted)) return false;
            span->at = mirror_at(mirror, span->range.lo);
        } else if ((mirror ||
                    (!place_in_staging(transfer, span) && !place_remembered(store, span))) &&
                   !store_allocate(store, range_size(span->range), span->range.lo, &span->at)) {
            return false;
        }
    }
    return true;
}

size_t needs_conflict(const struct range_map *own, const struct range_map *others,
                      bool both_write) {
    size_t bytes = 0;
    EACH (need, own->runs)
        EACH_RUN (other, others, need->range)
            if (other.value &&
                (both_write ? need->value & other.value : need->value | other.value) & NEED_WRITE)
                bytes += range_size(other.range);
    return bytes;
}

/* Pages that must stay open on the host during this launch. */
static void find_loose(struct transfer *transfer, struct block *block, struct range_map *loose) {
    struct range whole = block->extent.range;
    block_hot_pages(block, loose);
    holds_collect(loose, block->pages);
    range_map_set(loose, (struct range){whole.lo, block->pages.lo}, 1);
    range_map_set(loose, (struct range){block->pages.hi, whole.hi}, 1);
    EACH_RUN (host, &transfer->passage->others, whole)
        EACH (span, transfer->spans) {
            struct range pages =
                host.value && span->block == block ? pages_around(host.range) : (struct range){0};
            EACH_RUN (own, &span->needs, pages)
                if (own.value && (own.value | host.value) & NEED_WRITE)
                    range_map_set(loose, pages_around(own.range), 1);
        }
}

static bool send(struct transfer *transfer, struct copy copy, enum direction direction) {
    traffic.bytes[direction] += copy.size;
    return transfer->store->device->backend->copy_aside(transfer->store->device, copy, direction);
}

/* Returns whether the copies read only pinned pages. */
static bool upload(struct transfer *transfer, struct block *block, struct range pages) {
    struct store *store = transfer->store;
    bool pinned = true;
    EACH_RUN (run, &block->states, pages) {
        if (run.value & state_bit(store)) continue;
        block_to_host(block, run.range, false);
        block_set(block, run.range, (run.value & ~(unsigned)STATE_STALE) | state_bit(store));
        pinned &= block_copy(block, store, run.range, TO_DEVICE, transfer->passage->streams);
    }
    return pinned;
}

static bool prepare_tight(struct transfer *transfer, struct block *block, struct range bytes,
                          unsigned needs) {
    struct range pages = pages_around(bytes),
                 skipped = needs_upload(needs) ? (struct range){0} : pages_within(bytes);
    if (needs & NEED_WRITE) {
        block_settle(block);
        arrput(transfer->tight_writes, pages);
    }
    if (range_empty(skipped)) return upload(transfer, block, pages);
    bool pinned = upload(transfer, block, (struct range){pages.lo, skipped.lo});
    return upload(transfer, block, (struct range){skipped.hi, pages.hi}) && pinned;
}

/* Closes the pages, and what nobody else is using of their huge pages, which would otherwise be
 * broken up. */
static void start_transit(const struct passage *passage, struct block *block, struct range pages) {
    struct range wide = {round_down(pages.lo, HUGE_PAGE), round_up(pages.hi, HUGE_PAGE)};
    wide = range_meet(wide, block_segment(block, pages.lo));
    wide = range_meet(wide, range_map_at(&passage->loose, pages.lo).range);
    wide = range_meet(wide, pages_within(range_map_at(&passage->others, pages.lo).range));
    EACH_RUN (run, &block->states, range_hull(pages, wide))
        if (run.value == STATE_HOST) block_set(block, run.range, STATE_TRANSIT);
}

/* Bytes go straight between pinned pages and the device. Written ones are in transit meanwhile, so
 * that no thread's store is lost under the download. */
static enum prepared pass(struct transfer *transfer, const struct span *span, struct run need) {
    struct block *block = span->block;
    struct range_map *loose = &transfer->passage->loose;
    bool writes = need.value & NEED_WRITE;
    EACH_RUN (run, &block->states, pages_around(need.range))
        if (run.value != STATE_TRANSIT) block_to_host(block, run.range, writes);
    for (struct range rest = need.range; !range_empty(rest);) {
        struct run part = block_first_copy(block, transfer->store, rest);
        struct copy copy = {(void *)rest.lo, span_at(span, rest.lo), range_size(part.range)};
        rest.lo = part.range.hi;
        if (!part.value) {
            block_to_host(block, part.range, writes);
            range_map_set(loose, pages_around(part.range), 1);
            if (!add_piece(transfer, span, part.range, need.value, true)) return NO_ROOM;
            continue;
        }
        if (writes) {
            start_transit(transfer->passage, block, pages_around(part.range));
            arrput(transfer->passing_writes, copy);
        }
        if (needs_upload(need.value) && !send(transfer, copy, TO_DEVICE)) return DEVICE_FAILED;
    }
    return PREPARED;
}

static enum prepared prepare_need(struct transfer *transfer, const struct span *span,
                                  struct run need, bool *pinned) {
    enum prepared result = PREPARED;
    EACH_RUN (part, &transfer->passage->loose, need.range) {
        if (part.value) {
            block_to_host(span->block, part.range, true);
            if (!add_piece(transfer, span, part.range, need.value, false)) result = NO_ROOM;
        } else if (span->passes) {
            result = pass(transfer, span, (struct run){part.range, need.value});
        } else {
            *pinned &= prepare_tight(transfer, span->block, part.range, need.value);
        }
        if (result != PREPARED) break;
    }
    return result;
}

/* Fetching from a device that cannot pin unpins the pages around, so it must not come between
 * putting pages in transit and queueing their download. */
static void fetch_unpinnable(struct block *block, struct range range) {
    EACH_RUN (run, &block->states, pages_around(range))
        if (run.value > STATE_STALE && run.value & STATE_STALE && !store_of_state(run.value)->pins)
            block_to_host(block, run.range, false);
}

static enum prepared prepare_block(struct transfer *transfer, struct block *block, bool *pinned) {
    enum prepared result = PREPARED;
    block->payer = transfer->passage->payer;
    find_loose(transfer, block, &transfer->passage->loose);
    EACH (span, transfer->spans)
        if (span->block == block && transfer->passage->streams && transfer->store->pins)
            EACH (need, span->needs.runs) fetch_unpinnable(block, need->range);
    EACH (span, transfer->spans)
        if (span->block == block)
            EACH (need, span->needs.runs)
                block_pin(block, transfer->store,
                          range_meet(pages_around(need->range), block->pages));
    EACH (span, transfer->spans)
        if (span->block == block)
            EACH (need, span->needs.runs)
                if (result == PREPARED) result = prepare_need(transfer, span, *need, pinned);
    return result;
}

enum prepared transfer_prepare(struct transfer *transfer) {
    enum prepared result = PREPARED;
    uint64_t before = traffic.bytes[TO_DEVICE];
    bool pinned = true;
    EACH (span, transfer->spans)
        if (result == PREPARED && !span->block) result = prepare_passing(transfer, span);
    /* Spans are sorted, so those of one block are neighbours among the lasting ones. */
    struct block *previous = NULL;
    EACH (span, transfer->spans)
        if (result == PREPARED && span->block && span->block != previous)
            result = prepare_block(transfer, previous = span->block, &pinned);
    if (result == PREPARED && !queue_pieces(transfer, TO_DEVICE)) result = DEVICE_FAILED;
    transfer->uploaded = traffic.bytes[TO_DEVICE] - before;
    /* The driver reads unpinned pages as any thread would, so it must finish before they close. */
    if (!pinned || result != PREPARED) store_drain(transfer->store);
    return transfer->store->failed ? DEVICE_FAILED : result;
}

/* Launches that read one stretch of a block after another are a scan. The device's cache can load
 * the next stretch while the host works between them. */
static void read_ahead(struct store *store, const struct span *span) {
    struct mirror *mirror = &span->block->mirrors[store->index];
    struct range next = range_meet(range_of((void *)span->range.hi, MAX_WARMED), mirror->window);
    if (mirror->read_up_to == span->range.lo && store->device->backend->warm &&
        range_size(span->range) >= MIB)
        store->device->backend->warm(store->device, mirror_at(mirror, next.lo), range_size(next));
    mirror->read_up_to = span->range.hi;
}

/* The kernel is running by now, so this copy takes none of the loop's time. */
static void remember(const struct piece *piece) {
    struct remembered *entry = piece->remembered;
    if (!entry->bytes) entry->bytes = checked(malloc(range_size(piece->range) + 1));
    memcpy(entry->bytes, piece->before, range_size(piece->range));
    entry->holds = true;
}

bool transfer_commit(struct transfer *transfer) {
    EACH (pages, transfer->tight_writes)
        block_set(block_in(*pages), *pages, state_bit(transfer->store) | STATE_STALE);
    bool queued = queue_pieces(transfer, TO_HOST);
    EACH (copy, transfer->passing_writes) queued = queued && send(transfer, *copy, TO_HOST);
    transfer->irreversible |= transfer->tight_writes || transfer->passing_writes;
    transfer->store->owes_pages |= transfer->passing_writes != NULL;
    EACH (span, transfer->spans) {
        const struct run *only = only_need(span);
        if (queued && !transfer->passage->streams && span->block && only &&
            !(only->value & NEED_WRITE))
            read_ahead(transfer->store, span);
    }
    EACH (piece, transfer->pieces)
        if (piece->remembered) remember(piece);
    return queued;
}

void transfer_release(struct transfer *transfer) {
    EACH (span, transfer->spans)
        if ((!span->block || span->passes) && !span->remembered && span->at.buffer)
            store_free(transfer->store, span->at, range_size(span->range));
    arrfree(transfer->tight_writes);
    arrfree(transfer->passing_writes);
}

void store_changes(volatile char *to, const char *before, const char *after, size_t size) {
    enum { STRETCH = 256 };
    for (size_t at = 0; at < size; at += STRETCH) {
        size_t end = MIN(at + STRETCH, size);
        if (!memcmp(before + at, after + at, end - at)) continue;
        for (size_t i = at; i < end; i++)
            if (before[i] != after[i]) to[i] = after[i];
    }
}

void transfer_finish(struct transfer *transfer, bool store) {
    EACH (piece, transfer->pieces) {
        char *host = (char *)piece->range.lo;
        if (store && piece->needs & NEED_DIVERTED)
            transfer->passage->divert(piece->range, piece->before, piece->after);
        else if (store && piece->after && !(piece->needs & NEED_FULL))
            store_changes(host, piece->before, piece->after, range_size(piece->range));
        else if (store && piece->after && piece->after != host)
            memcpy(host, piece->after, range_size(piece->range));
        if (!piece->staged && piece->before != host) free(piece->before);
        if (!piece->staged && piece->after != host) free(piece->after);
    }
    arrfree(transfer->pieces);
}

static void add_cost(struct transfer_cost *cost, const struct store *store,
                     const struct block *block, struct run need) {
    static const struct range_map nothing;
    EACH_RUN (run, block ? &block->states : &nothing, need.range) {
        double size = (double)range_size(run.range);
        bool present = store && run.value & state_bit(store);
        if (run.value & STATE_STALE) cost->stale += size;
        if (!present && needs_upload(need.value)) cost->missing += size;
        if (need.value & NEED_WRITE && !(present && run.value & STATE_STALE)) cost->written += size;
    }
    EACH_RUN (run, block ? &block->pins : &nothing, need.range)
        if (!run.value && store && store->pins) cost->unpinned += (double)range_size(run.range);
}

struct transfer_cost transfer_cost(const struct store *store, const struct span *spans) {
    struct transfer_cost cost = {0};
    memory_lock();
    for (const struct span *span = spans; span < spans + LENGTH(spans); span++) {
        const struct block *block = block_in(span->range);
        EACH (need, span->needs.runs) {
            if (span->extent.lasting && (memory_is_lazy || !store))
                add_cost(&cost, store, block, *need);
            else
                cost.copied += (double)range_size(need->range) *
                               (needs_upload(need->value) + !!(need->value & NEED_WRITE));
        }
    }
    memory_unlock();
    return cost;
}
