#include "runtime/schedule.h"

#include "memory/inside.h"
#include "runtime/model.h"
#include "runtime/settings.h"

#include <pthread.h>

/* A loop shorter than this is not thought about. */
#define QUIET_SECONDS 100e-6
/* While a device gets ready, the CPU looks up from a loop this often. */
#define PIECE_SECONDS 20e-3

/* After a decision for the CPU, a loop goes unexamined for this many times what that cost. */
#define REST_FACTOR 50
#define MEETING_SECONDS 20e-6

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct job job;
static struct pieces pieces;
static struct account account;
static double first_thought, thinking; /* time spent on loops that then stayed on the CPU */
static atomic_bool devices_in_use;

void launch_lock(bool locked) { (locked ? pthread_mutex_lock : pthread_mutex_unlock)(&lock); }

bool launch_try_lock(void) { return !pthread_mutex_trylock(&lock); }

static void add_piece(struct part part) {
    if (part.begin < part.end) pieces.parts[pieces.count++] = part;
}

static void add_needs(struct range_map *needs, struct part part) {
    int root_spans[LENGTH(job.program->roots) + 1];
    struct span *spans = part.begin < part.end ? job_spans(&job, part, root_spans) : NULL;
    EACH (span, spans)
        EACH (need, span->needs.runs)
            range_map_or(needs, need->range, need->value & (NEED_READ | NEED_WRITE));
    spans_free(spans);
}

/* One large copy is quicker than the faults of many threads. Guessed ranges are left to fault. */
static void fetch_for_cpu(const struct span *spans) {
    for (const struct span *span = spans; devices_in_use && span < spans + LENGTH(spans); span++)
        EACH (need, span->needs.runs)
            if (need->value & NEED_VALID) memory_to_host(need->range, need->value & NEED_WRITE);
}

/* Each of the CPU and the devices takes the iterations from its cut to the next. */
static void launch(const int64_t *cuts, int devices) {
    pieces.count = 0;
    add_piece((struct part){cuts[0], cuts[1]});
    job.share_count = devices;
    job.moved = 0;
    job.kernel_seconds = 0;
    job.failure = (struct failure_record){0};
    CLEAR(job.totals);
    devices_in_use = true;
    devices_check_neighbours();
    for (int i = 0; i < devices; i++) {
        struct share *share = &job.shares[i];
        share->store = &stores[i];
        share->rest = (struct part){cuts[i + 1], cuts[i + 2]};
        add_needs(&share->others, (struct part){cuts[0], share->rest.begin});
        add_needs(&share->others, (struct part){share->rest.end, cuts[devices + 1]});
        share_start(&job, share);
        if (!job.failure.function) add_piece(share->rest);
        share->rest.end = share->rest.begin;
        range_map_free(&share->others);
    }
}

static bool can_split(void) {
    return !job.program->has_atomics && !job.program->can_fail &&
           !(job.site->source->form & FORM_WHOLE);
}

static void launch_forced(int64_t begin) {
    int64_t cuts[MAX_DEVICES + 2] = {begin, begin, job.trips};
    bool splits = settings.policy == POLICY_SPLIT && can_split();
    for (int i = 1; splits && i <= device_count + 1; i++)
        cuts[i] = begin + (int64_t)((__int128)(job.trips - begin) * i / (device_count + 1));
    launch(cuts, splits ? device_count : 1);
}

static bool kernel_is_ready(void) {
    inside_enter();
    const struct kernel *kernel = best_kernel(job_plan(&job, &stores[0], job.root_spans));
    inside_leave();
    if (kernel->errand.done && !kernel->handle) job.site->refusal = kernel->error;
    return kernel->errand.done && kernel->handle;
}

/* A piece of about this share of what is left, in which every thread has a fair number of trips. */
static int64_t piece_end(int64_t begin, double share) {
    int64_t threads = cpu_threads(),
            size = MAX((int64_t)(share * (double)(job.trips - begin)), 8 * threads);
    size += (threads - size % threads) % threads;
    return job.trips - begin < 2 * size ? job.trips : begin + size;
}

static struct decision decide(int64_t begin, bool whole) {
    struct site *site = job.site;
    struct store *store = devices_state == DEVICES_READY ? &stores[0] : NULL;
    double share = (double)(job.trips - begin) / (double)job.trips;
    struct forecast forecast = model_forecast(&job, store, share);
    bool measured = site->history.cpu_factor > 0, tempted = policy_is_tempted(forecast),
         waiting = tempted;
    if (store && tempted && kernel_is_ready()) {
        waiting = false;
        if (policy_moves(&account, &site->history, model_forecast(&job, store, share))) {
            launch((int64_t[]){begin, begin, job.trips}, 1);
            return (struct decision){.launched = true};
        }
    }
    if (!store && measured && policy_starts(&account, forecast)) devices_start(false);
    /* What a launch led to long ago counts for less, so a device is tried again in time. */
    site->aftermath = (site->launches < 8 ? 0.8 : 0.99) * site->aftermath;
    policy_doubt(&site->history);
    struct decision decision = {.end = job.trips, .hopeless = !tempted};
    if (!whole && waiting && !measured && forecast.cpu > PIECE_SECONDS / 8)
        decision.end = piece_end(begin, 1.0 / 16);
    if (!whole && waiting && measured && devices_state != DEVICES_UNTRIED)
        decision.end = piece_end(begin, MIN(PIECE_SECONDS / forecast.cpu, 1));
    double part = (double)(decision.end - begin) / (double)(job.trips - begin);
    if (measured) account.promise += part * MAX(policy_gain(forecast), 0);
    if (measured && forecast.cpu < QUIET_SECONDS && forecast.fetching == 0 && !begin)
        site->quiet = true;
    decision.fetches = forecast.fetching > 0;

    decision.modelled = part * share * model_cpu(&job);
    return decision;
}

struct decision schedule(struct site *site, struct __yoke_call *call, int64_t first, int64_t trips,
                         int64_t begin, double waited) {
    struct decision decision = {.end = trips};
    bool forced = settings.policy != POLICY_AUTO;
    double start = now();
    if (forced ? pthread_mutex_lock(&lock) : pthread_mutex_trylock(&lock)) return decision;
    if (first_thought == 0) first_thought = start;
    bool affordable =
        forced || (site->thinking < (devices_in_use ? 10e-3 : 1e-3) + 0.02 * site->cpu_seconds &&
                   (devices_in_use || thinking < 2e-3 + 0.01 * (start - first_thought)));
    job.thrifty = !forced;
    const char *obstacle = affordable ? job_describe(&job, site, call, first, trips) : NULL;
    if (obstacle) site->obstacle = obstacle;
    if (affordable && !obstacle && forced) {
        devices_start(true);
        if ((decision.launched = devices_state == DEVICES_READY)) launch_forced(begin);
    } else if (affordable && !obstacle) {
        decision = decide(begin, site->source->form & FORM_WHOLE);
    }
    if (decision.launched) {
        site->aftermath = site->aftermath + waited;
        return decision;
    }
    /* A longer pause was a device starting or a kernel compiling in the foreground. */
    double spent = now() - start;
    spent = MIN(spent, 2e-3);
    thinking += spent;
    site->thinking += spent;
    /* A meeting can drain a pipeline of threads, so that wait is repaid even if a device tempts. */
    bool in_vain = decision.hopeless || obstacle || !affordable;
    if (!forced && !begin)
        site->rests_until =
            start + REST_FACTOR * (waited + (in_vain ? spent + MEETING_SECONDS : 0));
    if (decision.fetches) fetch_for_cpu(job.spans);
    launch_lock(false);
    return decision;
}

const struct pieces *schedule_pieces(void) { return &pieces; }

bool schedule_finish(struct __yoke_call *call) {
    int count = pieces.count;
    for (int i = 0; i < job.share_count; i++)
        if (!share_finish(&job, &job.shares[i])) add_piece(job.shares[i].rest);
    if (pieces.count > count) return false;
    struct site *site = job.site;
    for (int i = 0; i < LENGTH(job.totals); i++)
        call->values[job.program->results[i].slot - IR_INPUT_CAPTURES].i = job.totals[i];
    call->merge = LENGTH(job.totals) > 0;
    site->iterations[true] += (uint64_t)job.moved * call->inner;
    job.known->seconds += job.kernel_seconds;
    site->history.launches += site->history.launches < INT_MAX;
    site->launches = 0.98 * site->launches + 1;
    site->aftermath = 0.98 * site->aftermath;
    if (job.moved && !pieces.count)
        policy_learn(&site->history.device_factor, job.kernel_seconds,
                     model_device(&job, &stores[0]) * (double)job.moved / (double)job.trips);
    struct failure_record failure = job.failure;
    launch_lock(false);
    if (failure.function) ((void (*)(const uint64_t *))failure.function)(failure.arguments);
    return true;
}

void schedule_measured(struct site *site, double seconds, double modelled) {
    if (seconds > 2 * QUIET_SECONDS) site->quiet = false;
    if (modelled == 0 && seconds < QUIET_SECONDS && settings.policy == POLICY_AUTO)
        site->quiet = true;
    if (site->quiet || !launch_try_lock()) return;
    site->cpu_seconds += seconds;
    if (seconds > site->longest) site->longest = seconds;
    if (modelled > 0) policy_learn(&site->history.cpu_factor, seconds, modelled);
    launch_lock(false);
}

bool schedule_uses_devices(void) { return devices_in_use; }

/* Another thread may have been describing a job. */
static void in_child(void) {
    if (pthread_mutex_trylock(&lock))
        devices_state = DEVICES_NONE;
    else
        launch_lock(false);
}

__attribute__((constructor(102))) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, in_child);
}
