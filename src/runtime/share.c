/* A device's share of a loop, as one launch or as a stream of them. */
#include "runtime/job.h"

/* Of the device's memory, a stream that does not fit keeps this much for good. The rest is for the
 * launches in flight. */
#define RESIDENT_PART 0.55
#define CHUNK_PART 0.075
#define LARGE_CHUNK (32 * MIB)
#define SMALL_CHUNK (256 * KIB)
/* An upload is overlapped with its kernel in chunks of at least this size. */
#define OVERLAPPED_CHUNK (8 * MIB)
enum { PASSING_FLIGHTS = 4, MAX_SMALL_CHUNKS = 4096, FILLING_ITERATIONS = 1 << 20 };

struct stream {
    int64_t size; /* of a chunk, in iterations */
    int depth;    /* launches in flight at once */
    bool passes;  /* not all of the data has mirrors */
};

static size_t part_bytes(const struct job *job, int64_t begin, int64_t count) {
    int root_spans[LENGTH(job->program->roots) + 1];
    struct span *spans = job_spans(job, (struct part){begin, begin + count}, root_spans);
    size_t bytes = spans_bytes(spans);
    spans_free(spans);
    return bytes;
}

/* A launch must see the atomics of the one before, and none may follow a failure. */
static bool must_take_turns(const struct job *job) {
    return job->program->has_atomics || job->program->can_fail;
}

static bool finish_oldest(struct job *job, struct share *share) {
    struct flight *flight = &share->flights[share->finished++ % MAX_MARKS];
    double seconds = 0;
    bool finished = flight_finish(job, flight, &seconds);
    share->kernel_seconds += seconds;
    if (!finished) share->rest.begin = MIN(share->rest.begin, flight->part.begin);
    return finished;
}

static bool finish_all(struct job *job, struct share *share) {
    bool finished = true;
    while (share->finished < share->queued) finished &= finish_oldest(job, share);
    return finished;
}

/* A download that passes through covers all that its launch may write, so two must not meet. */
static bool meets_earlier_writes(const struct share *share, const struct span *spans) {
    for (int i = share->finished; i < share->queued; i++)
        EACH (earlier, share->flights[i % MAX_MARKS].transfer.spans)
            for (int k = 0; k < LENGTH(spans); k++)
                if (range_overlaps(earlier->range, spans[k].range) &&
                    needs_conflict(&spans[k].needs, &earlier->needs, true))
                    return true;
    return false;
}

/* Most launches are of a whole loop, whose spans are known. */
static struct span *borrow_spans(const struct job *job, int *root_spans) {
    struct span *spans = NULL;
    arrsetcap(spans, arrlenu(job->spans) + BUFFER_WINDOWS);
    EACH (span, job->spans) arrput(spans, *span);
    memcpy(root_spans, job->root_spans, arrlenu(job->program->roots) * sizeof *root_spans);
    return spans;
}

static enum prepared start_next(struct job *job, struct share *share, struct stream stream) {
    int root_spans[LENGTH(job->program->roots) + 1], slot = share->queued % MAX_MARKS;
    struct part part = {share->rest.begin, MIN(share->rest.begin + stream.size, share->rest.end)};
    bool whole = part.end - part.begin == job->trips && !stream.passes && !job->untied &&
                 !share->passage.divert;
    struct span *spans = whole ? borrow_spans(job, root_spans) : job_spans(job, part, root_spans);
    if (stream.passes && meets_earlier_writes(share, spans) && !finish_all(job, share)) {
        spans_free(spans);
        return DEVICE_FAILED;
    }
    for (int i = 0; share->passage.divert && i < LENGTH(spans); i++)
        EACH (need, spans[i].needs.runs) need->value |= NEED_DIVERTED;
    struct flight *flight = &share->flights[slot];
    size_t room = stream.depth > 1 ? STAGING_BYTES / MAX_MARKS : STAGING_BYTES,
           start = (size_t)slot * room % STAGING_BYTES;
    flight->part = part;
    flight->borrowed = whole ? LENGTH(spans) : 0;
    flight->mark = share->beside || share->passage.streams ? slot + 1 : 0;
    flight->transfer = (struct transfer){.passage = &share->passage,
                                         .store = share->passage.store,
                                         .spans = spans,
                                         .staging = {start, start + room}};
    enum prepared result = flight_start(job, flight, root_spans);
    if (result != PREPARED) return result;
    share->queued++;
    share->rest.begin = part.end;
    return PREPARED;
}

static enum prepared run_stream(struct job *job, struct share *share, struct stream stream) {
    enum prepared result = PREPARED;
    while (share->rest.begin < share->rest.end) {
        int flying = share->queued - share->finished;
        if (result != PREPARED && (result != NO_ROOM || !flying)) return result;
        if ((flying == stream.depth || result == NO_ROOM) && !finish_oldest(job, share))
            return DEVICE_FAILED;
        if (job->failure.function) break;
        result = start_next(job, share, stream);
    }
    return PREPARED;
}

/* Gives mirrors to the data of the next `count` iterations. */
static void reserve(struct job *job, struct share *share, int64_t count, bool frugal,
                    bool lenient) {
    int root_spans[LENGTH(job->program->roots) + 1];
    struct store *store = share->passage.store;
    struct span *spans =
        job_spans(job, (struct part){share->rest.begin, share->rest.begin + count}, root_spans);
    share->passage.streams = true;
    memory_lock();
    /* Uploads that go aside wait for nothing. */
    store_drain(store);
    store->clock++;
    transfer_reserve(store, spans, frugal, lenient);
    memory_unlock();
    spans_free(spans);
}

/* Into how many launches to cut a share that fits, so that uploads overlap kernels. */
static int overlapping_launches(struct job *job, const struct share *share, size_t bytes) {
    const struct store *store = share->passage.store;
    if (bytes < 4 * OVERLAPPED_CHUNK || !store->pins || must_take_turns(job) ||
        !LENGTH(job->known->plans))
        return 1;
    const struct plan *plan = &arrlast(job->known->plans)->plan;
    int64_t count = share->rest.end - share->rest.begin;
    struct transfer_cost cost = transfer_cost(store, job->spans);
    double missing = cost.missing * (double)count / (double)job->trips,
           waves = (double)plan_tiles(plan, count) * plan->block / (plan->traits->units * 4096.0);
    int launches = (int)MIN(MIN(missing / OVERLAPPED_CHUNK, waves), (double)MIN(count, MAX_MARKS));
    return launches > 1 && !plan->defers && cost.copied < SMALL_CHUNK &&
                   part_bytes(job, share->rest.begin, count / launches) < bytes / 4 * 3
               ? launches
               : 1;
}

static enum prepared run_fitting(struct job *job, struct share *share, size_t bytes) {
    int64_t count = share->rest.end - share->rest.begin;
    int launches = overlapping_launches(job, share, bytes);
    if (launches == 1) {
        share->passage.store->clock++;
        enum prepared result = start_next(job, share, (struct stream){count, 1, false});
        if (result != NO_ROOM) return result;
    }
    /* With no room for whole arrays, there may be some for the parts in use. */
    reserve(job, share, count, launches == 1, false);
    /* Whole warps and rows of memory, where chunks are large enough for that. */
    int64_t size = (count + launches - 1) / launches;
    if (size > 16384) size = (int64_t)round_up((uintptr_t)size, 1024);
    return run_stream(job, share, (struct stream){size, MAX_MARKS, true});
}

/* The limit may be far above what is free, so the plan shrinks until it works. */
static enum prepared run_passing(struct job *job, struct share *share, size_t room) {
    enum prepared result = NO_ROOM;
    int64_t size = INT64_MAX;
    /* An iteration may touch distant parts of one array. */
    job->untied |= part_bytes(job, share->rest.begin, 1) > room / 16;
    for (bool first = true; result == NO_ROOM; room /= 2, first = false) {
        int64_t count = share->rest.end - share->rest.begin;
        size_t fixed = part_bytes(job, share->rest.begin, 1),
               all = part_bytes(job, share->rest.begin, count);
        double each = MAX((double)(all - MIN(fixed, all)) / (double)count, 1e-6),
               free = (double)(room - MIN(fixed, room)) / each,
               least = MAX(MIN((double)count / MAX_SMALL_CHUNKS, SMALL_CHUNK / each), 1),
               most =
                   MIN(MAX(LARGE_CHUNK / each, FILLING_ITERATIONS), (double)MIN(size / 2, count));
        if (fixed > share->passage.store->limit || size <= (int64_t)least) break;
        size = (int64_t)MAX(MIN(CHUNK_PART * free, most), least);
        if (size > 16384) size = (int64_t)round_down((uintptr_t)size, 1024);
        int64_t kept = (int64_t)MIN(RESIDENT_PART * free, (double)count);
        reserve(job, share, MAX(kept < count ? kept - kept % size : kept, 1), true, first);
        result = run_stream(
            job, share, (struct stream){size, must_take_turns(job) ? 1 : PASSING_FLIGHTS, true});
    }
    return result;
}

void share_start(struct job *job, struct share *share) {
    static const char *const obstacles[] = {
        [NO_ROOM] = "its data does not fit in device memory, even in parts",
        [UNREADABLE] = "an array that it may touch runs into unreadable memory",
        [DEVICE_FAILED] = "the device failed"};
    int64_t count = share->rest.end - share->rest.begin;
    size_t limit = share->passage.store->limit,
           bytes = count == job->trips ? spans_bytes(job->spans)
                                       : part_bytes(job, share->rest.begin, count);
    enum prepared result = bytes < limit - limit / 8 ? run_fitting(job, share, bytes) : NO_ROOM;
    if (result == NO_ROOM) result = run_passing(job, share, MIN(bytes, limit));
    if (result == PREPARED) return;
    /* The CPU takes the rest, which no launch in flight has allowed for. */
    finish_all(job, share);
    job->site->obstacle = obstacles[result];
}

bool share_finish(struct job *job, struct share *share) {
    bool finished = finish_all(job, share);
    if (share->passage.streams) {
        memory_lock();
        EACH (span, job->spans) blocks_land(span->range);
        memory_unlock();
    }
    range_map_free(&share->passage.others);
    range_map_free(&share->passage.loose);
    return finished;
}
