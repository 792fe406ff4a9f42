#include "runtime/model.h"

#include "runtime/openmp.h"

/* Operations are as shape.c counts them. Rates are for a second. */
#define CORE_OPERATIONS 4e9
#define CORE_BYTES 8e9
#define HOST_BYTES 100e9
#define REGION_SECONDS 2e-6
#define UNIT_OPERATIONS 50e9
#define UNIT_BYTES 18e9
#define THREAD_OPERATIONS 3e8
#define LAUNCH_SECONDS 12e-6
#define PINNED_BYTES 45e9
#define PAGEABLE_BYTES 6e9
#define PINNING_BYTES 40e9
enum { TYPICAL_UNITS = 80 };

int cpu_threads(void) { return omp_get_max_threads ? omp_get_max_threads() : 1; }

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

double model_device(const struct job *job, const struct store *store) {
    if (store && !store->device->traits.is_gpu) return 10 * LAUNCH_SECONDS + 2 * model_cpu(job);
    double units = store ? store->device->traits.units : TYPICAL_UNITS, threads = units * 2048;
    if (LENGTH(job->known->plans)) {
        const struct plan *plan = &arrlast(job->known->plans)->plan;
        threads = MIN(threads, (double)plan_tiles(plan, job->trips) *
                                   MIN(plan->block, (double)job->trips * plan->group *
                                                        (plan->depth > 1 ? plan->block : 1)));
    }
    return LAUNCH_SECONDS +
           MAX(total_work(job) / MIN(units * UNIT_OPERATIONS, threads * THREAD_OPERATIONS),
               total_bytes(job) / units / UNIT_BYTES);
}

struct forecast model_forecast(const struct job *job, const struct store *store, double share) {
    const struct history *history = &job->site->history;
    struct transfer_cost cost = transfer_cost(store, job->spans);
    double link = !store || store->pins ? PINNED_BYTES : PAGEABLE_BYTES, needed = 0;
    EACH (span, job->spans) needed += (double)range_size(span->range);
    /* What does not fit goes through the device on every call. */
    if (store && needed > (double)store->limit)
        cost.copied += (cost.missing + cost.written) * PAGEABLE_BYTES / link;
    return (struct forecast){
        .cpu = share * model_cpu(job) * (history->cpu_factor > 0 ? history->cpu_factor : 1),
        .device = share * model_device(job, store) *
                  (history->device_factor > 0 ? history->device_factor : 1),
        .copying = share * (cost.copied / PAGEABLE_BYTES +
                            job->site->aftermath / (job->site->launches + 4)),
        .moving = share * ((cost.missing + cost.written) / link + cost.unpinned / PINNING_BYTES),
        .fetching = share * cost.stale / link,
    };
}
