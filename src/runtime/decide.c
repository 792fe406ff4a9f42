#include "runtime/decide.h"

#include "memory/inside.h"
#include "runtime/cores.h"
#include "runtime/lesson.h"
#include "runtime/model.h"
#include "runtime/prepare.h"

#include <math.h>

/* While a device gets ready, the CPU looks up from a loop this often. */
#define PIECE_SECONDS 20e-3
/* A loop that one device runs faster than this is not shared out. */
#define SHARED_SECONDS 1e-3
/* What a loop must have taken before a closer look at it is cheap. */
#define SKETCH_SECONDS 10e-3
/* Another cut must be this much better to replace one. */
#define BETTER 0.95

/* A pause in the loops that leaves a core spare, and the time from there to a device's first
 * launch. */
#define SPARE_SECONDS 20e-3
#define START_SECONDS 0.25

/* A first run also starts threads and touches fresh pages. */
enum { TRUSTED_SAMPLES = 2 };

static struct account account;
/* The latest cut among devices alone. Loops that use the same find their data in place. */
static struct cut common;
/* For the launch that is under way. */
static struct forecast expected, expected_alone;
static double unsettled; /* what launches have saved since the account was last settled */
static struct {
    double first, last; /* decisions */
    double loop_ended;
    double idle;      /* in all, outside the loops that are thought about */
    double reopening; /* as far as it is in the account */
    double retreat_ends;
    double soonest; /* that a device could have been ready, without taking a busy core */
} times;

bool job_can_split(const struct job *job) {
    return !job->program->has_atomics && !job->program->can_fail &&
           !(job->site->source->form & FORM_WHOLE);
}

static bool kernel_is_ready(struct job *job, const struct store *store) {
    inside_enter();
    const struct known_plan *known = job_plan(job, store, job->root_spans);
    inside_leave();
    const struct kernel *kernel = best_kernel(job, known), *special = known->kernels[true];
    /* The two compile side by side, and the program may end soon after its loop has moved. */
    if (!job->site->history.launches && special && !special->errand.done) return false;
    if (kernel->errand.done && !kernel->handle) job->site->refusal = kernel->error;
    return kernel->errand.done && kernel->handle;
}

/* A piece of about this share of what is left, in which every thread has a fair number of trips. */
static int64_t piece_end(const struct job *job, int64_t begin, double share) {
    int64_t threads = cpu_threads(),
            size = MAX((int64_t)(share * (double)(job->trips - begin)), 8 * threads);
    size += (threads - size % threads) % threads;
    return job->trips - begin < 2 * size ? job->trips : begin + size;
}

static void consider(struct job *job, int64_t begin, const struct cut *other, struct cut *best) {
    const struct history *history = &job->site->history;
    if (!cut_members(other) || other->shares[CPU] == 1) return;
    for (int i = 1; i < device_count; i++)
        if (other->shares[1 + i] > 0 && !kernel_is_ready(job, &stores[i])) return;
    struct forecast forecast = model_cut(job, other, begin);
    if (policy_cost(history, forecast) >= BETTER * policy_cost(history, expected)) return;
    *best = *other;
    expected = forecast;
    if (best->shares[CPU] == 0) expected_alone = forecast;
}

/* The first device alone, unless sharing is clearly better. */
static struct cut choose_cut(struct job *job, int64_t begin, struct forecast alone) {
    struct history *history = &job->site->history;
    struct cut best = {.shares[1] = 1};
    expected = expected_alone = alone;
    if (!job_can_split(job)) return best;
    consider(job, begin, &common, &best);
    if (policy_cost(history, expected) < SHARED_SECONDS && cut_members(&history->sharing.last) < 2)
        return best;
    struct processor processors[MAX_PROCESSORS];
    model_processors(job, begin, processors);
    /* The CPU cannot help twice, with a share and with deferred iterations. */
    bool uneven = arrlast(job->known->plans)->plan.defers && job->defers;
    bool cpu_helps = history->launches && !uneven && history->cpu_factor > 0 &&
                     sharing_admits_cpu(&history->sharing) &&
                     spans_bytes(job->spans) < stores[0].limit;
    if (!cpu_helps) processors[CPU].whole = 0;
    if (cpu_helps || history->sharing.last.shares[CPU] == 0)
        consider(job, begin, &history->sharing.last, &best);
    struct cut balanced = cut_balance(processors, 1 + device_count);
    consider(job, begin, &balanced, &best);
    return best;
}

static struct decision stay(struct job *job, int64_t begin, struct forecast forecast,
                            bool waiting) {
    struct site *site = job->site;
    bool measured = site->history.cpu_samples == TRUSTED_SAMPLES;
    /* What a launch led to long ago counts for less, so a device is tried again in time. */
    site->aftermath = (site->launches < 8 ? 0.8 : 0.99) * site->aftermath;
    policy_doubt(&site->history);
    struct decision decision = {.end = job->trips,
                                .hopeless = !policy_is_tempted(forecast),
                                .fetches = forecast.fetching > 0,
                                .lends_core = errands_at_work > 0 &&
                                              !(site->source->form & FORM_TEAM) &&
                                              core_can_be_lent()};
    waiting &= !(site->source->form & FORM_WHOLE);
    if (waiting && !measured && forecast.cpu > PIECE_SECONDS / 8)
        decision.end = piece_end(job, begin, 1.0 / 32);
    /* Iterations that have not been timed may cost far more. */
    double most =
        begin && !site->history.timed_whole ? (double)begin / (double)(job->trips - begin) : 1;
    if (waiting && measured && devices_are_coming())
        decision.end = piece_end(job, begin, MIN(PIECE_SECONDS / forecast.cpu, MIN(most, 1)));
    double part = (double)(decision.end - begin) / (double)(job->trips - begin);
    if (!begin) site->call = (struct cpu_call){0};
    site->call.ends = decision.end == job->trips;
    site->call.part = measured ? part : 0;
    site->call.forecast = forecast;
    if (measured && forecast.cpu < QUIET_SECONDS && forecast.fetching == 0 && !begin)
        site->quiet = true;
    decision.modelled = (double)(decision.end - begin) / (double)job->trips * model_cpu(job);
    return decision;
}

static void keep_time(struct site *site, int64_t begin) {
    double time = now();
    if (times.first == 0) times.first = times.last = time;
    policy_note_time(&account, time - times.last);
    times.last = time;
    if (begin) return;
    if (time - times.loop_ended > SPARE_SECONDS)
        times.soonest = MIN(times.soonest, times.loop_ended + START_SECONDS);
    times.idle += MAX(time - times.loop_ended, 0);
    times.loop_ended = time;
    site->gap = site->history.cpu_factor > 0 ? times.idle - site->idle : INFINITY;
    site->idle = times.idle;
}

/* Returns whether devices are to be left alone. */
static bool retreats(void) {
    /* What the host takes back tends to be uploaded again. */
    double reopening = traffic.reopening,
           pause = policy_settle(&account, unsettled - 2 * (reopening - times.reopening));
    unsettled = 0;
    times.reopening = reopening;
    if (pause > 0) {
        memory_lock();
        blocks_to_host(ALL_ADDRESSES, true);
        memory_unlock();
        times.reopening = traffic.reopening;
        times.retreat_ends = times.last + pause;
    }
    return times.last < times.retreat_ends;
}

/* Iterations may differ in cost, so pieces count singly only until a whole call has been timed. */
static void learn_cpu(struct site *site, double seconds, double modelled) {
    struct history *history = &site->history;
    struct cpu_call *call = &site->call;
    call->seconds += seconds;
    call->modelled += modelled;
    if (call->ends && !history->timed_whole) history->cpu_factor = 0;
    if (call->ends)
        policy_learn(&history->cpu_factor, call->seconds, call->modelled);
    else if (!history->timed_whole)
        policy_learn(&history->cpu_factor, seconds, modelled);
    history->timed_whole |= call->ends;
    history->cpu_samples += history->cpu_samples < TRUSTED_SAMPLES;
}

/* What a device would have saved goes by the time that the piece really took. */
static void note_promise(const struct site *site, double seconds) {
    struct forecast forecast = site->call.forecast;
    forecast.device *= MAX(seconds / site->call.part / forecast.cpu, 1);
    forecast.cpu = seconds / site->call.part;
    /* After an early start, only what it really saves counts. */
    double reached = lesson.early ? 0 : MIN(MAX((now() - times.soonest) / seconds, 0), 1);
    policy_note_cpu(&account, forecast, site->gap, site->call.part, reached);
}

void decide_note_cpu(struct site *site, double seconds, double modelled, double pulled) {
    if (modelled > 0) {
        /* Faults say nothing of the CPU's speed. */
        double own = MAX(seconds - pulled, 0.2 * seconds);
        if (site->call.part > 0) note_promise(site, own);
        if (pulled < 0.1 * seconds || site->history.cpu_factor == 0) learn_cpu(site, own, modelled);
        times.loop_ended = now();
    }
    pulled += site->fetched;
    site->fetched = 0;
    site->history.pulling = pulled > 0 ? 0.5 * (site->history.pulling + pulled) : 0;
}

static void consider_starting(const struct site *site, struct forecast forecast) {
    enum start start = site->history.cpu_samples < TRUSTED_SAMPLES
                           ? START_NOT
                           : policy_starts(&account, forecast, site->gap, times.last - times.first);
    if (forecast.cpu > QUIET_SECONDS && lesson.hurried) start = START_NOW;
    if (start == START_NOW ||
        (start == START_WHEN_SPARE && devices_state == DEVICES_UNTRIED && cores_left_free() > 0))
        devices_start(false);
    else if (start == START_WHEN_SPARE)
        devices_start_when_spare();
}

void decide_begin(void) {
    times.loop_ended = now();
    times.soonest = INFINITY;
    lesson_read();
    if (lesson.early && devices_start_beside()) devices_start_when_spare();
}

void decide_end(void) {
    policy_settle(&account, unsettled);
    if (devices_state == DEVICES_UNTRIED) lesson_note_setup();
    lesson_write(devices_state == DEVICES_NONE ? (struct lesson){0}
                                               : policy_lesson(&account, lesson));
}

struct decision decide(struct job *job, int64_t begin, struct cut *cut) {
    struct site *site = job->site;
    struct history *history = &site->history;
    struct store *store = devices_state == DEVICES_READY ? &stores[0] : NULL;
    keep_time(site, begin);
    if (store && retreats()) {
        site->verdict = "using a device had made the whole program slower";
        return (struct decision){
            .end = job->trips, .hopeless = true, .rests_until = times.retreat_ends};
    }
    struct forecast forecast = model_forecast(job, store, begin);
    if (!store && job->known->threads == 0 && history->cpu_factor > 0 &&
        policy_is_tempted(forecast) && site->cpu_seconds + forecast.cpu > SKETCH_SECONDS) {
        model_sketch(job);
        forecast = model_forecast(job, store, begin);
    }
    bool tempted = policy_is_tempted(forecast), ready = false, planned = job->known->plans;
    site->tempted = tempted;
    prepare_note(job, !begin);
    if (store) prepare_kernels();
    if (store && tempted && (ready = kernel_is_ready(job, store))) {
        /* A plan tells the model how many threads the loop has. */
        if (!planned) forecast = model_forecast(job, store, begin);
        *cut = choose_cut(job, begin, forecast);
        if (policy_moves(&account, history, expected)) {
            site->verdict = cut_members(cut) > 1 ? "sharing it was expected to be fastest"
                                                 : "the device was expected to be faster";
            return (struct decision){.launched = true};
        }
    }
    if (!store && tempted) consider_starting(site, forecast);
    site->verdict = !tempted ? "the CPU was expected to be faster"
                    : ready  ? "moving its data would have cost more than the device saves"
                    : store  ? "its kernel was not ready"
                    : devices_state == DEVICES_UNTRIED
                        ? "the loops so far would not have repaid starting a device"
                        : "the device was still starting";
    return stay(job, begin, forecast, tempted && !ready);
}

void decide_learn(const struct job *job, const struct cut *cut, struct outcome outcome) {
    struct site *site = job->site;
    struct history *history = &site->history;
    double measured[MAX_PROCESSORS] = {outcome.cpu_seconds}, modelled[MAX_PROCESSORS] = {0},
           moved = 0, kernel_seconds = 0;
    for (int i = 0; i < device_count; i++) {
        const struct share *share = &job->shares[i];
        double part = (double)(share->part.end - share->part.begin) / (double)job->trips;
        if (part == 0) continue;
        measured[1 + i] = share->kernel_seconds + outcome.deferred_seconds;
        modelled[1 + i] = model_device(job, &stores[i], part);
        if (cut_members(cut) == 1 || history->device_factors[i] == 0)
            policy_learn_device(history, i, measured[1 + i], modelled[1 + i]);
        moved += part;
        kernel_seconds = MAX(kernel_seconds, measured[1 + i]);
    }
    /* An upload is an investment, which is lost only if the data comes back. A first launch has
     * costs that no other will. */
    double saved = expected.cpu - outcome.seconds;
    if (saved < 0 && (outcome.uploaded > (double)MIB || !history->launches))
        saved = MIN(expected.cpu - kernel_seconds - expected.copying, 0);
    unsettled += saved;
    times.loop_ended = now();
    policy_note_launch(history, outcome.uploaded / MAX(moved * model_input_bytes(job), 1));
    const struct plan *plan = &arrlast(job->known->plans)->plan;
    if (plan->defers)
        policy_note_deferring(history, (struct deferring){LENGTH(job->deferred),
                                                          model_allowance(plan), cpu_threads(),
                                                          kernel_seconds - outcome.deferred_seconds,
                                                          outcome.deferred_seconds,
                                                          job->defers ? 0 : expected.device});
    site->launches = 0.98 * site->launches + 1;
    site->aftermath = 0.98 * site->aftermath;
    history->sharing.last = *cut;
    if (cut_members(cut) == 1) return;
    if (cut->shares[CPU] == 0) common = *cut;
    modelled[CPU] = moved / (1 - cut->shares[CPU]) * cut->shares[CPU] * model_cpu(job);
    sharing_learn(&history->sharing, measured, modelled, outcome.seconds,
                  expected_alone.device + expected_alone.copying + expected_alone.moving -
                      expected_alone.returning);
}
