/* One launch of a kernel, with its transfers. */
#include "codegen/defer.h"
#include "memory/inside.h"
#include "runtime/bounds.h"
#include "runtime/model.h"

#define MAX_SCRATCH (1024 * MIB)
/* Stands for the call that queues a kernel, which is far slower the first time. */
#define LAUNCH_CALL_SECONDS 3e-6

/* One launch being put together. */
struct chunk_launch {
    struct job *job;
    struct flight *flight;
    const struct plan *plan;
    const int *root_spans;
    int own_spans; /* the program's. Those for BUFFER_RESULTS and so on follow, if they are needed
                    */
    int extra_spans[BUFFER_WINDOWS];
    struct table_entry *table;
    void **buffers;
    int64_t *values;
};

static void add_span(struct chunk_launch *launch, int buffer, const void *start, size_t size,
                     unsigned needs) {
    struct transfer *transfer = &launch->flight->transfer;
    struct span span = {.range = range_of(start, size)};
    if (needs) range_map_set(&span.needs, span.range, needs | NEED_VALID);
    launch->extra_spans[buffer] = size ? LENGTH(transfer->spans) : -1;
    if (size) arrput(transfer->spans, span);
}

static unsigned block_count(const struct plan *plan, const struct store *store, int64_t tiles,
                            size_t *scratch) {
    size_t each =
        (size_t)(plan_groups(plan) * plan->group_bytes + plan->block * plan->thread_bytes);
    bool merges_arrays = ir_count(plan->program->body->kid[IR_EPILOGUE], IR_ATOMIC, IR_ANY_VALUE);
    int64_t most = (int64_t)plan->traits->units * (merges_arrays ? 512 : 2048) / plan->block;
    if (each) most = MIN(most, MAX((int64_t)(MIN(store->limit / 4, MAX_SCRATCH) / each), 1));
    unsigned blocks = (unsigned)(plan->persistent ? MIN(tiles, most) : tiles);
    *scratch = each * blocks;
    return blocks;
}

static void bind(struct chunk_launch *launch, int buffer, const struct span *span,
                 uintptr_t origin) {
    launch->buffers[buffer] = span->at.buffer;
    launch->values[VALUE_OFFSETS + buffer] = (int64_t)(span->at.offset - origin);
}

/* Returns false if the spans lie in more buffers than the kernel takes. */
static bool fill_table(struct chunk_launch *launch) {
    const struct plan *plan = launch->plan;
    const struct span *spans = launch->flight->transfer.spans;
    void **buffers = launch->buffers + BUFFER_WINDOWS + plan->windows;
    for (int i = 0; plan->table_buffers && i < launch->own_spans; i++) {
        bool flat = launch->flight->transfer.store->device->backend->flat;
        int slot = 0;
        while (!flat && slot < plan->table_buffers && buffers[slot] &&
               buffers[slot] != spans[i].at.buffer)
            slot++;
        if (slot == plan->table_buffers) return false;
        if (!buffers[slot]) buffers[slot] = spans[i].at.buffer;
        uintptr_t offset = (uintptr_t)spans[i].at.buffer - (uintptr_t)buffers[slot] +
                           spans[i].at.offset - spans[i].range.lo;
        launch->table[i] = (struct table_entry){spans[i].range.hi, slot, (int64_t)offset};
    }
    return true;
}

static bool bind_all(struct chunk_launch *launch, struct part part) {
    const struct plan *plan = launch->plan;
    const struct span *spans = launch->flight->transfer.spans;
    int64_t *values = launch->values;
    for (int i = 0; i < BUFFER_WINDOWS; i++)
        if (launch->extra_spans[i] >= 0) bind(launch, i, &spans[launch->extra_spans[i]], 0);
    for (int root = 0; root < LENGTH(plan->program->roots); root++)
        if (plan->root_windows[root] >= 0)
            bind(launch, BUFFER_WINDOWS + plan->root_windows[root],
                 &spans[launch->root_spans[root]], spans[launch->root_spans[root]].range.lo);
    values[VALUE_BEGIN] = part.begin;
    values[VALUE_TILES] = plan_tiles(plan, part.end - part.begin);
    values[VALUE_SHIFT] = plan->shift;
    values[VALUE_ENTRIES] = launch->own_spans;
    for (int i = 0; i < plan->depth; i++)
        values[VALUE_COUNTS + i] = plan_count(plan, i, part.end - part.begin);
    memcpy(values + VALUE_OFFSETS + plan_buffers(plan), launch->job->inputs,
           arrlenu(launch->job->inputs) * sizeof *values);
    return fill_table(launch);
}

static enum prepared queue(struct chunk_launch *launch, void *kernel) {
    const struct plan *plan = launch->plan;
    struct flight *flight = launch->flight;
    struct transfer *transfer = &flight->transfer;
    struct device *device = transfer->store->device;
    struct launch call = {.blocks = flight->blocks,
                          .threads = (unsigned)plan->block,
                          .shared_bytes = (unsigned)plan_shared_bytes(plan),
                          .buffer_count = plan_buffers(plan),
                          .value_count = plan_values(plan),
                          .buffers = launch->buffers,
                          .values = launch->values,
                          .mark = flight->mark};
    memory_lock();
    enum prepared result = transfer_place(transfer) && bind_all(launch, flight->part)
                               ? transfer_prepare(transfer)
                               : NO_ROOM;
    /* With no mark, uploads are waited for here, so that the kernel can be timed alone. */
    if (result == PREPARED && !flight->mark && transfer->uploaded > 4 * MIB &&
        !store_drain(transfer->store))
        result = DEVICE_FAILED;
    if (result == PREPARED && !device->backend->launch(device, kernel, &call))
        result = DEVICE_FAILED;
    flight->started = now() - LAUNCH_CALL_SECONDS;
    if (result == PREPARED && (!transfer_commit(transfer) ||
                               (flight->mark && !device->backend->mark(device, flight->mark))))
        transfer->store->failed = true;
    if (result != PREPARED) store_drain(transfer->store);
    if (result != PREPARED || !transfer->passage->streams) transfer_release(transfer);
    memory_unlock();
    return result;
}

static void drop_transfer(struct flight *flight, bool store) {
    transfer_finish(&flight->transfer, store);
    for (int i = 0; i < flight->borrowed; i++)
        flight->transfer.spans[i].needs = (struct range_map){0};
    spans_free(flight->transfer.spans);
    flight->transfer = (struct transfer){0};
}

/* The buffer through which a kernel tells of a failure, or of iterations that it has deferred. */
static void add_messages(struct chunk_launch *launch, bool defers) {
    struct flight *flight = launch->flight;
    flight->failure = (struct failure_record){.order = UINT64_MAX};
    flight->allowance = defers && launch->job->defers ? model_allowance(launch->plan) : 0;
    launch->values[VALUE_ALLOWANCE] = flight->allowance;
    size_t size = offsetof(struct deferrals, iterations) +
                  (size_t)flight->allowance * sizeof *flight->deferrals->iterations;
    if (launch->plan->guards) {
        arrfree(flight->guards);
        flight->guards =
            bounds_make(launch->job, launch->plan, flight->transfer.spans, launch->root_spans);
        ((struct guards *)flight->guards)->failure = flight->failure;
        add_span(launch, BUFFER_FAILURE, flight->guards, 8 * arrlenu(flight->guards),
                 NEED_READ | NEED_WRITE);
        return;
    }
    if (!flight->allowance) {
        add_span(launch, BUFFER_FAILURE, &flight->failure,
                 launch->job->program->can_fail ? sizeof flight->failure : 0,
                 NEED_READ | NEED_WRITE);
        return;
    }
    if (!flight->deferrals) flight->deferrals = checked(malloc(sizeof *flight->deferrals));
    add_span(launch, BUFFER_FAILURE, memset(flight->deferrals, 0, size), size,
             NEED_READ | NEED_WRITE | NEED_FULL);
}

static enum prepared start(struct job *job, struct flight *flight, const int *root_spans) {
    const struct store *store = flight->transfer.store;
    const struct known_plan *known = job_plan(job, store, root_spans);
    const struct plan *plan = &known->plan;
    struct kernel *kernel = best_kernel(job, known);
    errand_wait(&kernel->errand);
    if (!kernel->handle) {
        job->site->refusal = kernel->error;
        return DEVICE_FAILED;
    }
    int64_t tiles = plan_tiles(plan, flight->part.end - flight->part.begin),
            values[plan_values(plan)];
    if (tiles > INT32_MAX) return NO_ROOM;
    void *buffers[plan_buffers(plan)];
    size_t scratch = 0;
    struct chunk_launch launch = {.job = job,
                                  .flight = flight,
                                  .plan = plan,
                                  .root_spans = root_spans,
                                  .own_spans = LENGTH(flight->transfer.spans),
                                  .buffers = memset((void *)buffers, 0, sizeof buffers),
                                  .values = memset(values, 0, sizeof values)};
    flight->blocks = block_count(plan, store, tiles, &scratch);
    arrsetlen(flight->partials, arrlenu(job->program->results) * flight->blocks);
    if (plan->table_buffers) arrsetlen(launch.table, (size_t)launch.own_spans);
    add_span(&launch, BUFFER_RESULTS, flight->partials,
             arrlenu(flight->partials) * sizeof *flight->partials, NEED_WRITE | NEED_FULL);
    add_messages(&launch, plan->defers && kernel == known->kernels[false]);
    add_span(&launch, BUFFER_TABLE, launch.table, arrlenu(launch.table) * sizeof *launch.table,
             NEED_READ);
    add_span(&launch, BUFFER_SCRATCH, NULL, scratch, 0);
    enum prepared result = queue(&launch, kernel->handle);
    arrfree(launch.table);
    scratch_note(&job->site->scratch, plan);
    return result;
}

static void abandon_devices(struct job *job) {
    devices_missing = job->site->obstacle = "the device failed";
    devices_state = DEVICES_NONE;
}

enum prepared flight_start(struct job *job, struct flight *flight, const int *root_spans) {
    const struct store *store = flight->transfer.store;
    inside_enter();
    enum prepared result = start(job, flight, root_spans);
    if (result != PREPARED) drop_transfer(flight, false);
    if (result != PREPARED && store->failed) abandon_devices(job);
    inside_leave();
    return result;
}

static void take_messages(struct job *job, struct flight *flight) {
    const struct guards *guards = (const struct guards *)flight->guards;
    if (guards) {
        bounds_review(job, guards);
        flight->failure = guards->failure;
    }
    int deferred =
        flight->allowance ? (int)MIN(flight->deferrals->tickets, (unsigned)flight->allowance) : 0;
    for (int i = 0; i < deferred; i++) arrput(job->deferred, flight->deferrals->iterations[i]);
    job->moved += flight->part.end - flight->part.begin - deferred;
    if (flight->failure.function && !job->failure.function) job->failure = flight->failure;
}

bool flight_finish(struct job *job, struct flight *flight, double *kernel_seconds) {
    struct transfer *transfer = &flight->transfer;
    struct device *device = transfer->store->device;
    inside_enter();
    bool finished = flight->mark ? device->backend->reach(device, flight->mark, kernel_seconds)
                                 : device->backend->wait(device);
    inside_leave();
    if (!flight->mark) *kernel_seconds = now() - flight->started;
    if (!finished) transfer->store->failed = true;
    finished = !transfer->store->failed;
    if (!finished || transfer->passage->streams) {
        memory_lock();
        if (!finished && transfer->irreversible) store_lost(transfer->store);
        if (!finished) store_drain(transfer->store);
        if (transfer->passage->streams) transfer_release(transfer);
        memory_unlock();
    }
    drop_transfer(flight, finished);
    if (finished) {
        job_add_results(job, flight);
        take_messages(job, flight);
    } else {
        abandon_devices(job);
    }
    return finished;
}
