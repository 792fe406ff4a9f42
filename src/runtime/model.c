#include "runtime/model.h"

#include "codegen/defer.h"
#include "runtime/inspect.h"
#include "util/openmp.h"

/* Operations are as shape.c counts them. Rates are for a second. */
#define CORE_OPERATIONS 4e9
#define CORE_BYTES 8e9
#define HOST_BYTES 100e9
#define REGION_SECONDS 2e-6
#define UNIT_OPERATIONS 50e9
#define UNIT_BYTES 18e9
#define THREAD_OPERATIONS 3e8
#define LAUNCH_SECONDS 12e-6
#define FETCH_SECONDS 20e-6
#define PINNED_BYTES 45e9
#define PAGEABLE_BYTES 6e9
#define PINNING_BYTES 40e9
/* Timing a share, waking threads, and the pages at its ends. */
#define SHARE_SECONDS 60e-6
enum { TYPICAL_UNITS = 80 };

int cpu_threads(void) {
    return omp_get_max_threads ? omp_get_max_threads()
           : omp_get_num_procs ? omp_get_num_procs()
                               : 1;
}

static double total_work(const struct job *job) {
    return (double)job->trips * job->known->shape.work;
}

static double total_bytes(const struct job *job) {
    double bytes = 0;
    EACH (span, job->spans)
        EACH (need, span->needs.runs) bytes += (double)range_size(need->range);
    return MIN(bytes, (double)job->trips * job->known->shape.bytes);
}

double model_cpu(const struct job *job) {
    double threads = cpu_threads();
    return REGION_SECONDS + MAX(total_work(job) / threads / CORE_OPERATIONS,
                                total_bytes(job) / MIN(threads * CORE_BYTES, HOST_BYTES));
}

static double busy_threads(const struct job *job, const struct plan *plan) {
    return (double)plan_tiles(plan, job->trips) *
           MIN(plan->block, (double)job->trips * plan->group * (plan->depth > 1 ? plan->block : 1));
}

void model_sketch(struct job *job) {
    static const struct traits typical = {.dialect = DIALECT_CUDA,
                                          .units = TYPICAL_UNITS,
                                          .warp = 32,
                                          .shared_bytes = 96 << 10,
                                          .is_gpu = true};
    if (job->known->threads > 0) return;
    struct plan plan;
    struct layout layout = {.root_windows = job->root_spans, .aliasing = inspect_aliasing(job)};
    plan_build(&plan, job->program, &job->known->shape, &typical, &layout, job->inputs);
    job->known->threads = busy_threads(job, &plan);
    plan_free(&plan);
}

double model_device(const struct job *job, const struct store *store, double share) {
    if (store && !store->device->traits.is_gpu)
        return 10 * LAUNCH_SECONDS + 2 * share * model_cpu(job);
    double units = store ? store->device->traits.units : TYPICAL_UNITS, threads = units * 2048;
    double given = LENGTH(job->known->plans) ? busy_threads(job, &arrlast(job->known->plans)->plan)
                                             : job->known->threads;
    if (given > 0) threads = MIN(threads, share * given);
    return LAUNCH_SECONDS +
           share * MAX(total_work(job) / MIN(units * UNIT_OPERATIONS, threads * THREAD_OPERATIONS),
                       total_bytes(job) / units / UNIT_BYTES);
}

double model_input_bytes(const struct job *job) {
    double bytes = 0;
    EACH (span, job->spans)
        EACH (need, span->needs.runs)
            if (needs_upload(need->value)) bytes += (double)range_size(need->range);
    return bytes;
}

/* A core runs a chain of operations about five times as fast as a device thread. It also overlaps
 * operations, of which a longer trip has more to offer. */
int model_allowance(const struct plan *plan) {
    int operations = 0;
    for (int i = 0; i < LENGTH(plan->program->loops); i++)
        operations = MAX(operations, plan->loops[i].watch);
    return MIN(cpu_threads() * MIN(4 + operations / 16, 20), MAX_DEFERRED);
}

static double factor_or(double factor, double otherwise) { return factor > 0 ? factor : otherwise; }

static double device_factor(const struct job *job, const struct store *store) {
    const struct history *history = &job->site->history;
    /* Trips that depend on data are a guess, and the CPU has shown how far off it is. */
    bool guessed = false;
    for (int i = 0; i < LENGTH(job->program->loops); i++)
        guessed |= !job->known->shape.loops[i].regular && job->known->shape.loops[i].most > 256;
    return factor_or(
        history->device_factors[store ? store->index : 0],
        factor_or(history->device_factors[0], guessed ? MAX(history->cpu_factor / 4, 1) : 1));
}

/* The spans are those of `spanned` of the job, and the forecast is for `share` of it. */
static struct forecast forecast_for(const struct job *job, const struct store *store,
                                    const struct span *spans, double spanned, double share) {
    struct transfer_cost cost = transfer_cost(store, spans);
    double link = !store || store->pins ? PINNED_BYTES : PAGEABLE_BYTES, part = share / spanned,
           needed = (double)spans_bytes(spans), passing = 0;
    /* What does not fit goes through the device on every call. */
    if (store && needed > (double)store->limit) {
        double kept = 0.5 * (double)store->limit / needed;
        passing = (1 - kept) * (model_input_bytes(job) * spanned + cost.written) / link;
        cost.missing = MAX(cost.missing - (1 - kept) * model_input_bytes(job) * spanned, 0);
        cost.written *= kept;
    }
    return (struct forecast){
        .cpu = share * model_cpu(job) * factor_or(job->site->history.cpu_factor, 1),
        .device = model_device(job, store, share) * device_factor(job, store),
        .copying = part * (cost.copied / PAGEABLE_BYTES + passing) +
                   share * job->site->aftermath / (job->site->launches + 4),
        .moving = part * ((cost.missing + cost.written) / link + cost.unpinned / PINNING_BYTES),
        .fetching =
            part * cost.stale / link +
            (cost.stale > 0 || job->site->history.pulling > 0
                 ? share * MAX(job->site->history.pulling - cost.stale / link, FETCH_SECONDS)
                 : 0),
        .returning = part * cost.written / link,
    };
}

static double share_of(const struct job *job, int64_t begin, int64_t end) {
    return (double)(end - begin) / (double)job->trips;
}

struct forecast model_forecast(const struct job *job, const struct store *store, int64_t begin) {
    return forecast_for(job, store, job->spans, 1, share_of(job, begin, job->trips));
}

/* Shares have corrections of their own. */
static void correct_for_sharing(const struct job *job, int processor, struct forecast *forecast) {
    const struct history *history = &job->site->history;
    double factor = history->sharing.factors[processor];
    if (factor > 0 && processor == CPU) forecast->cpu *= factor / factor_or(history->cpu_factor, 1);
    if (factor > 0 && processor != CPU)
        forecast->device *= factor / device_factor(job, &stores[processor - 1]);
}

void model_processors(const struct job *job, int64_t begin, struct processor *processors) {
    bool uploads = policy_expects_uploads(&job->site->history);
    for (int i = 0; i <= device_count; i++) {
        struct forecast own = model_forecast(job, &stores[MAX(i - 1, 0)], begin);
        correct_for_sharing(job, i, &own);
        /* What the CPU fetches is likely to go back for the next loop. */
        processors[i] = (struct processor){
            SHARE_SECONDS,
            i == CPU ? own.cpu + 3 * own.fetching
                     : own.device + own.copying + (uploads ? own.moving - own.returning : 0)};
    }
}

struct forecast model_cut(const struct job *job, const struct cut *cut, int64_t begin) {
    int64_t bounds[MAX_PROCESSORS][2];
    int root_spans[LENGTH(job->program->roots) + 1];
    struct forecast all = model_forecast(job, &stores[0], begin);
    struct range_map earlier = {0};
    double settled = 0, first = 0, conflicts = 0;
    all.returning = 0;
    cut_apply(cut, job->site->history.sharing.cpu_last, begin, job->trips, bounds);
    for (int i = 0; i <= device_count; i++) {
        struct part part = {bounds[i][0], bounds[i][1]};
        if (part.begin == part.end) continue;
        struct span *spans = job_spans(job, part, root_spans);
        double share = share_of(job, part.begin, part.end);
        struct forecast own = forecast_for(job, &stores[MAX(i - 1, 0)], spans, share, share);
        if (cut_members(cut) > 1) correct_for_sharing(job, i, &own);
        double seconds = i == CPU ? own.cpu + 3 * own.fetching : own.device + own.copying;
        settled = MAX(settled, seconds);
        first = MAX(first, seconds + (i == CPU ? 0 : own.moving - own.returning));
        all.returning += i == CPU ? 0 : own.returning;
        /* Bytes that two may touch go up and down with a twin. */
        EACH (span, spans) conflicts += (double)needs_conflict(&span->needs, &earlier, false);
        job_add_needs(job, part, &earlier);
        spans_free(spans);
    }
    range_map_free(&earlier);
    all.device = settled + SHARE_SECONDS * cut_members(cut) + 8 * conflicts / PAGEABLE_BYTES;
    all.copying = 0;
    all.moving = first - settled + all.returning;
    return all;
}
