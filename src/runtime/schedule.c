#include "runtime/schedule.h"

#include "memory/stack.h"
#include "runtime/check.h"
#include "runtime/model.h"
#include "runtime/prepare.h"
#include "runtime/settings.h"
#include "runtime/trace.h"

#include <pthread.h>

/* After a decision for the CPU, a loop goes unexamined for this many times what that cost. */
#define REST_FACTOR 50
#define MEETING_SECONDS 20e-6

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct job job;
static struct pieces pieces;
static atomic_bool in_pieces; /* a loop will ask again, and must not find the lock taken */
static long *list;            /* see struct __yoke_call */
/* The launch that is under way. */
static struct {
    struct cut cut;
    struct outcome outcome;
    double started, round_started;
    uint64_t bytes[2];
    bool waited, spoiled; /* for the devices; one of them left work undone */
} run;
static double first_thought, thinking; /* time spent on loops that then stayed on the CPU */
static atomic_bool devices_in_use;

void launch_lock(bool locked) { (locked ? pthread_mutex_lock : pthread_mutex_unlock)(&lock); }

bool launch_try_lock(void) { return !pthread_mutex_trylock(&lock); }

static void add_piece(struct part part) {
    if (part.begin < part.end) pieces.parts[pieces.count++] = part;
}

/* One large copy is quicker than the faults of many threads. Guessed ranges are left to fault. */
static void fetch_for_cpu(const struct span *spans) {
    for (const struct span *span = spans; devices_in_use && span < spans + LENGTH(spans); span++)
        EACH (need, span->needs.runs)
            if (need->value & NEED_VALID) memory_to_host(need->range, need->value & NEED_WRITE);
}

/* A fault in the CPU's share would wait for all that the devices have been given by then. */
static void fetch_share(struct part part) {
    int root_spans[LENGTH(job.program->roots) + 1];
    if (part.begin == part.end) return;
    struct span *spans = job_spans(&job, part, root_spans);
    launching = true;
    fetch_for_cpu(spans);
    launching = false;
    spans_free(spans);
}

static void note_traffic(struct site *site, const uint64_t *before) {
    for (int i = 0; __yoke_counting && i < 2; i++) site->bytes[i] += traffic.bytes[i] - before[i];
}

static void start_share(struct share *share, struct part all) {
    share->passage = (struct passage){.store = &stores[share - job.shares],
                                      .payer = &job.site->aftermath,
                                      .divert = settings.check ? check_keep : NULL};
    share->rest = share->part;
    share->beside = cut_members(&run.cut) > 1;
    share->queued = share->finished = 0;
    share->kernel_seconds = 0;
    if (share->part.begin == share->part.end) return;
    job_add_needs(&job, (struct part){all.begin, share->part.begin}, &share->passage.others);
    job_add_needs(&job, (struct part){share->part.end, all.end}, &share->passage.others);
    launching = true;
    share_start(&job, share);
    launching = false;
    run.spoiled |= share->rest.begin < share->rest.end;
    if (!job.failure.function) add_piece(share->rest);
    share->rest.end = share->rest.begin;
}

static void launch(int64_t begin, struct cut cut, double started) {
    int64_t bounds[MAX_PROCESSORS][2];
    run = (typeof(run)){
        .cut = cut, .started = started, .bytes = {traffic.bytes[0], traffic.bytes[1]}};
    cut_apply(&cut, job.site->history.sharing.cpu_last, begin, job.trips, bounds);
    pieces = (struct pieces){.launched = true, .resumes = cut.shares[CPU] > 0};
    add_piece((struct part){bounds[CPU][0], bounds[CPU][1]});
    job.moved = 0;
    job.failure = (struct failure_record){0};
    CLEAR(job.totals);
    CLEAR(job.deferred);
    devices_in_use = true;
    watched_site = job.site->source;
    devices_check_neighbours();
    fetch_share((struct part){bounds[CPU][0], bounds[CPU][1]});
    for (int i = 0; i < device_count; i++) {
        struct share *share = &job.shares[i];
        share->part = (struct part){bounds[1 + i][0], bounds[1 + i][1]};
        start_share(share, (struct part){begin, job.trips});
        for (int k = share->finished; k < share->queued; k++)
            pieces.resumes |= share->flights[k % MAX_MARKS].allowance > 0;
    }
    pieces.resumes |= LENGTH(job.deferred) > 0;
    run.round_started = pieces.count ? now() : 0;
}

/* Leaves the whole loop to the CPU after all. Returns whether the two are to be compared. */
static bool launch_checked(int64_t begin, struct cut cut, double started) {
    check_begin(&job);
    job.defers = false;
    launch(begin, cut, started);
    bool whole = share_finish(&job, &job.shares[0]) && !run.spoiled && !job.failure.function;
    run.waited = true;
    CLEAR(job.totals);
    pieces = (struct pieces){.launched = true, .resumes = true};
    add_piece((struct part){begin, job.trips});
    return check_continues(whole);
}

static struct cut forced_cut(void) {
    struct cut cut = {.shares[1] = 1};
    for (int i = 0; settings.policy == POLICY_SPLIT && job_can_split(&job) && i <= device_count;
         i++)
        cut.shares[i] = 1.0 / (1 + device_count);
    return cut;
}

/* A request that is being answered. */
struct question {
    struct request request;
    double asked;
    struct decision decision;
};

static void leave_to_cpu(const struct question *question, bool in_vain) {
    struct request request = question->request;
    struct site *site = request.site;
    /* A longer pause was a device starting or a kernel compiling in the foreground. */
    double spent = now() - question->asked;
    spent = MIN(spent, 2e-3);
    thinking += spent;
    site->thinking += spent;
    site->judged_trips = request.trips;
    /* A meeting can drain a pipeline of threads, so that wait is repaid even if a device tempts. */
    double lost = request.waited + (in_vain ? spent + MEETING_SECONDS : 0);
    if (settings.policy == POLICY_AUTO && !request.begin)
        site->rests_until =
            MAX(question->decision.rests_until, question->asked + REST_FACTOR * lost);
    uint64_t before[2] = {traffic.bytes[0], traffic.bytes[1]};
    double reopening = traffic.reopening;
    if (question->decision.fetches) fetch_for_cpu(job.spans);
    site->fetched = traffic.reopening - reopening;
    note_traffic(site, before);
}

/* Only calls that are thought about count towards starting a device, so a loop that would gain by
 * one may take more. */
static bool can_afford_thought(const struct site *site, double time) {
    double part = site->tempted ? 0.03 : 0.01;
    return site->thinking < (devices_in_use ? 10e-3 : 1e-3) + MAX(part, 0.02) * site->cpu_seconds &&
           (devices_in_use || thinking < 2e-3 + part * (time - first_thought));
}

static void answer(void *argument) {
    struct question *question = argument;
    struct request request = question->request;
    struct decision *decision = &question->decision;
    struct site *site = request.site;
    bool forced = settings.policy != POLICY_AUTO;
    double start = question->asked;
    if (first_thought == 0) first_thought = start;
    bool affordable = forced || can_afford_thought(site, start);
    job.thrifty = !forced;
    if (affordable) prepare_forget(site);
    const char *obstacle =
        affordable ? job_describe(&job, site, request.call, request.first, request.trips) : NULL;
    if (obstacle) site->obstacle = obstacle;
    job.defers = policy_expects_long_iterations(&site->history);
    for (int i = 0; devices_in_use && i < device_count; i++) store_review_limit(&stores[i], start);
    struct cut cut = {0};
    if (affordable && !obstacle && forced) {
        devices_start(true);
        decision->launched = devices_state == DEVICES_READY;
        cut = forced_cut();
        site->verdict = "YOKE_POLICY says so";
    } else if (affordable && !obstacle) {
        *decision = decide(&job, request.begin, &cut);
    }
    in_pieces = !decision->launched && decision->end < request.trips;
    if (decision->launched && settings.check) {
        decision->launched = launch_checked(request.begin, cut, start);
    } else if (decision->launched) {
        site->aftermath = site->aftermath + request.waited;
        launch(request.begin, cut, start - request.waited);
    }
    if (!decision->launched) leave_to_cpu(question, decision->hopeless || obstacle || !affordable);
}

struct decision schedule(struct request request) {
    static struct spare_stack stack;
    struct question question = {request, now(), {.end = request.trips}};
    if (settings.policy == POLICY_AUTO ? pthread_mutex_trylock(&lock) : pthread_mutex_lock(&lock))
        return question.decision;
    stack_call_with_room(&stack, answer, &question);
    if (!question.decision.launched) launch_lock(false);
    return question.decision;
}

const struct pieces *schedule_pieces(void) { return &pieces; }

/* The piece that runs the deferred iterations. */
static void list_deferred(const struct __yoke_call *call) {
    enum { TRIPS_PER_THREAD = 256 };
    int64_t first = job.inputs[IR_INPUT_FIRST];
    sort_peaks_first(job.deferred, LENGTH(job.deferred), job.trips);
    CLEAR(list);
    arrput(list, LIST_HEAD);
    arrput(list, LIST_HEAD + LENGTH(job.deferred));
    EACH (iteration, job.deferred)
        arrput(list, (long)((uint64_t)first + (uint64_t)*iteration * (uint64_t)call->step));
    pieces.list = list;
    add_piece((struct part){0, MIN(job.trips, (int64_t)TRIPS_PER_THREAD * MAX(cpu_threads(), 16))});
}

/* Returns whether the CPU has more to do. */
static bool next_round(const struct __yoke_call *call) {
    double seconds = run.round_started > 0 ? now() - run.round_started : 0;
    bool listed = pieces.list;
    *(listed ? &run.outcome.deferred_seconds : &run.outcome.cpu_seconds) = seconds;
    pieces = (struct pieces){.launched = true, .resumes = true};
    for (int i = 0; !run.waited && i < device_count; i++)
        if (!share_finish(&job, &job.shares[i])) add_piece(job.shares[i].rest);
    run.waited = true;
    run.spoiled |= pieces.count > 0;
    if (!pieces.count && !listed && LENGTH(job.deferred)) list_deferred(call);
    run.round_started = pieces.count ? now() : 0;
    return pieces.count;
}

bool schedule_finish(struct __yoke_call *call) {
    if (next_round(call)) return false;
    if (settings.check) check_end();
    struct site *site = job.site;
    for (int i = 0; i < LENGTH(job.totals); i++)
        call->values[job.program->results[i].slot - IR_INPUT_CAPTURES].i = job.totals[i];
    call->merge = LENGTH(job.totals) > 0;
    site->iterations[true] += (uint64_t)job.moved * call->inner;
    for (int i = 0; i < device_count; i++) job.known->seconds += job.shares[i].kernel_seconds;
    note_traffic(site, run.bytes);
    run.outcome.seconds = now() - run.started;
    run.outcome.uploaded = (double)(traffic.bytes[TO_DEVICE] - run.bytes[TO_DEVICE]);
    if (settings.policy == POLICY_AUTO && !run.spoiled) decide_learn(&job, &run.cut, run.outcome);
    struct failure_record failure = job.failure;
    launch_lock(false);
    if (failure.function) ((void (*)(const uint64_t *))failure.function)(failure.arguments);
    return true;
}

void schedule_measured(struct site *site, double seconds, double modelled, double pulled) {
    if (seconds > 2 * QUIET_SECONDS) site->quiet = false;
    if (modelled == 0 && seconds < QUIET_SECONDS && settings.policy == POLICY_AUTO)
        site->quiet = true;
    /* A loop that pulls data from a device deserves a thought. */
    if (pulled > 0) {
        site->quiet = false;
        site->rests_until = 0;
    }
    if (site->quiet || !launch_try_lock()) return;
    site->cpu_seconds += seconds;
    if (seconds > site->longest) site->longest = seconds;
    decide_note_cpu(site, seconds, modelled, pulled);
    launch_lock(false);
}

void schedule_prepare(void) {
    if (in_pieces || !launch_try_lock()) return;
    prepare_kernels();
    launch_lock(false);
}

void schedule_end(void) {
    if (!launch_try_lock()) return;
    decide_end();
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
