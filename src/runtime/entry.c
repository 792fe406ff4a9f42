/* The functions that generated code calls around a loop. */
#include "runtime/cores.h"
#include "runtime/schedule.h"
#include "runtime/settings.h"
#include "runtime/trace.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>

enum { MAX_MISSED_MEETINGS = 3, QUIET_SAMPLE = 64, QUIET_TRIPS = 100000, FAR_LONGER = 8 };

/* One thread's progress through an instance of a loop. It lives in the call. */
struct progress {
    struct site *site; /* NULL if the CPU has the last piece, and nothing follows it */
    int64_t first, bound, trips;
    int64_t next; /* the next iteration, or with `pieces` the next piece */
    const struct pieces *pieces;
    double entered; /* when the instance began, if anything is timed */
    float started;  /* seconds from then to the CPU's piece, or negative if that is not timed */
    float modelled;
};
_Static_assert(sizeof(struct progress) <= sizeof((struct __yoke_call *)0)->own,
               "generated code makes the room");

int __yoke_counting;
static long process;
static _Thread_local unsigned quiet_calls;
/* The call whose launch this thread must finish. */
static _Thread_local const struct __yoke_call *leading;
/* traffic.reopening, when this thread last began to time a piece. */
static _Thread_local double reopening;

unsigned long __yoke_trips(long first, long bound, long step, int form) {
    bool down = form & FORM_UNEQUAL ? step < 0 : form & FORM_DOWN;
    __int128 distance = form & FORM_UNSIGNED ? (__int128)(unsigned long)bound - (unsigned long)first
                                             : (__int128)bound - first;
    distance = (down ? -distance : distance) + !!(form & FORM_INCLUSIVE);
    if (distance <= 0 || (down ? step >= 0 : step <= 0)) return 0;
    unsigned long size = down ? -(unsigned long)step : (unsigned long)step,
                  span = (unsigned long)(distance - 1);
    return (size == 1 ? span : span / size) + 1;
}

unsigned long __yoke_allocated(const volatile void *memory) {
    return malloc_usable_size((void *)memory);
}

static bool counts(const struct __yoke_site *source) {
    return __yoke_counting && (!(source->form & FORM_TEAM) || team_is_first_thread());
}

double __yoke_reached(struct __yoke_site *source, unsigned long iterations) {
    if (!counts(source)) return 0;
    struct site *site = site_of(source);
    site->calls++;
    site->iterations[false] += iterations;
    return now();
}

static void count_time(struct site *site, double entered) {
    site->seconds = site->seconds + (now() - entered);
    trace_since(EVENT_LOOP, entered, site->source);
}

void __yoke_left(struct __yoke_site *source, double reached) {
    count_time(site_of(source), reached);
}

static void count_piece(struct site *site, uint64_t iterations) {
    if (!counts(site->source)) return;
    site->iterations[false] += iterations;
    trace_share_begin(iterations);
}

static int give_cpu(struct __yoke_call *call, const struct progress *progress, struct part part) {
    const struct __yoke_site *source = progress->site->source;
    int64_t last = part.end - !!(source->form & FORM_INCLUSIVE);
    call->first = (long)((uint64_t)progress->first + (uint64_t)part.begin * (uint64_t)call->step);
    call->bound = part.end == progress->trips
                      ? progress->bound
                      : (long)((uint64_t)progress->first + (uint64_t)last * (uint64_t)call->step);
    long *list = progress->pieces ? progress->pieces->list : NULL;
    if (source->form & FORM_LISTED) call->list = list;
    count_piece(progress->site, list ? (uint64_t)(list[1] - LIST_HEAD)
                                     : (uint64_t)(part.end - part.begin) * call->inner);
    return true;
}

static int advance(struct __yoke_call *call, struct progress *progress, struct team *team);

static void start_timing(struct progress *progress, double modelled) {
    double time = now();
    if (progress->entered == 0) progress->entered = time;
    progress->started = (float)(time - progress->entered);
    progress->modelled = (float)modelled;
    reopening = traffic.reopening;
}

/* The leader's part, once the CPU has run a launch's pieces. `team` is set if it is waiting. */
static bool finish_round(struct __yoke_call *call, struct team *team) {
    /* A failure's report may leave by longjmp. */
    leading = NULL;
    bool over = schedule_finish(call);
    if (!over && call->met && !team)
        fatal("a device failed while a team was running its loop; set YOKE_DEVICES=cpu to run "
              "without it");
    if (!over) leading = call;
    if (team) team_release(team, over ? &(struct pieces){0} : schedule_pieces());
    return over;
}

static int next_piece(struct __yoke_call *call, struct progress *progress) {
    while (progress->next == progress->pieces->count) {
        struct team *team = NULL;
        bool leads = leading == call, meets = call->met && progress->pieces->resumes;
        if (!leads && !meets) return false;
        if (meets && team_meet_again(&team, leads) == MEETING_LEAD && !leads) {
            schedule_measured(progress->site, now() - progress->pieces->started,
                              progress->pieces->modelled,
                              traffic.reopening - progress->pieces->reopening);
            progress->next = progress->pieces->parts[0].end;
            return advance(call, progress, team);
        }
        if (leads && finish_round(call, team)) return false;
        progress->next = 0;
    }
    return give_cpu(call, progress, progress->pieces->parts[progress->next++]);
}

/* Decides about the iterations from `next` on, for this thread or as the leader of a team. */
static int advance(struct __yoke_call *call, struct progress *progress, struct team *team) {
    struct decision decision =
        schedule((struct request){progress->site, call, progress->first, progress->trips,
                                  progress->next, team && !progress->next ? team_waited(team) : 0});
    struct part part = {progress->next, decision.end};
    if (!decision.launched && (!team || (!part.begin && part.end == progress->trips))) {
        if (team) team_release(team, NULL);
        progress->next = decision.end;
        start_timing(progress, decision.modelled);
        if (decision.lends_core) core_lend();
        return give_cpu(call, progress, part);
    }
    struct pieces piece = {.count = 1,
                           .parts = {part},
                           .resumes = part.end < progress->trips,
                           .started = now(),
                           .modelled = decision.modelled,
                           .reopening = traffic.reopening};
    if (team) team_release(team, decision.launched ? schedule_pieces() : &piece);
    progress->pieces = team ? team_pieces(team) : schedule_pieces();
    progress->next = 0;
    if (decision.launched) leading = call;
    call->met = team != NULL;
    return next_piece(call, progress);
}

/* Whether this instance is worth a decision. All threads of a team normally give one answer. */
static bool is_worth_thought(struct site *site, const struct __yoke_call *call,
                             unsigned long trips) {
    if (site->refusal || call->odd || !trips || trips > (uint64_t)UNBOUNDED ||
        site->missed_meetings >= MAX_MISSED_MEETINGS)
        return false;
    return settings.policy != POLICY_AUTO ||
           !atomic_load_explicit(&site->quiet, memory_order_relaxed);
}

static int begin(struct __yoke_site *source, struct __yoke_call *call, struct progress *progress) {
    static pthread_once_t checked = PTHREAD_ONCE_INIT;
    pthread_once(&checked, devices_check_names);
    struct site *site = site_of(source);
    unsigned long trips = __yoke_trips(call->first, call->bound, call->step, source->form);
    *progress = (struct progress){.site = site,
                                  .first = call->first,
                                  .bound = call->bound,
                                  .trips = (int64_t)trips,
                                  .started = -1};
    if (counts(source)) {
        site->calls++;
        progress->entered = now();
    }
    /* One loop may serve both a grid's edges and its interior. */
    if ((int64_t)(trips / FAR_LONGER) > site->judged_trips &&
        (site->quiet || site->rests_until > 0)) {
        site->quiet = false;
        site->rests_until = 0;
    }
    bool thinks = devices_state != DEVICES_NONE && is_worth_thought(site, call, trips);
    bool rests = thinks && site->rests_until > 0 && now() < site->rests_until;
    thinks &= !rests;
    struct team *team = NULL;
    /* Waiting costs little, since a loop ends with its last thread anyway. */
    double patience = rests || (site->quiet && schedule_uses_devices()) ? TEAM_DECLINE
                      : !thinks                                         ? TEAM_PASS
                      : settings.policy != POLICY_AUTO                  ? 0.5
                                                                        : 0.02 + site->longest;
    enum meeting meeting =
        source->form & FORM_TEAM ? team_meet(site, call, patience, &team) : MEETING_ALONE;
    if (meeting == MEETING_FOLLOW) {
        call->met = true;
        progress->pieces = team_pieces(team);
        return next_piece(call, progress);
    }
    if (thinks && meeting != MEETING_MISSED) return advance(call, progress, team);
    /* A quiet loop is timed now and then, and always once it may be pulling data from a device. */
    bool sampled = ++quiet_calls % QUIET_SAMPLE == 0 || trips > QUIET_TRIPS;
    if ((site->quiet || (rests && schedule_uses_devices())) && (!team || team_is_first_thread()) &&
        (schedule_uses_devices() || sampled))
        start_timing(progress, 0);
    progress->next = progress->trips;
    count_piece(site, trips * call->inner);
    return true;
}

/* Call with what the generated code is about to be told. */
static int leave(const struct progress *progress, int more) {
    if (!more && counts(progress->site->source)) count_time(progress->site, progress->entered);
    return more;
}

/* What begin() would come to for most calls of a tiny loop, at less cost. */
static bool passes_quietly(const struct __yoke_site *source, const struct __yoke_call *call) {
    struct site *site =
        atomic_load_explicit((_Atomic(struct site *) *)&source->state, memory_order_acquire);
    uint64_t distance =
        (uint64_t)MAX(call->first, call->bound) - (uint64_t)MIN(call->first, call->bound);
    if (!site || !atomic_load_explicit(&site->quiet, memory_order_relaxed) ||
        distance >= QUIET_TRIPS || (int64_t)(distance / FAR_LONGER) > site->judged_trips ||
        (quiet_calls + 1) % QUIET_SAMPLE == 0)
        return false;
    quiet_calls++;
    if (source->form & FORM_TEAM) team_pass();
    return true;
}

int __yoke_begin(struct __yoke_site *source, struct __yoke_call *call) {
    struct progress *progress = (struct progress *)call->own;
    progress->site = NULL;
    if (!__yoke_counting && !schedule_uses_devices() &&
        (atomic_load_explicit(&devices_state, memory_order_relaxed) == DEVICES_NONE ||
         passes_quietly(source, call)))
        return true;
    int error = errno, more = leave(progress, begin(source, call, progress));
    errno = error;
    return more;
}

int __yoke_next(struct __yoke_call *call) {
    struct progress *progress = (struct progress *)call->own;
    if (!progress->site) return false;
    core_take_back();
    if (__yoke_counting) trace_share_end(progress->site->source);
    if (progress->started >= 0 && !progress->pieces)
        schedule_measured(progress->site, now() - progress->entered - progress->started,
                          progress->modelled, traffic.reopening - reopening);
    if (!progress->pieces && progress->next == progress->trips) return leave(progress, false);
    int error = errno,
        more = progress->pieces ? next_piece(call, progress) : advance(call, progress, NULL);
    errno = error;
    return leave(progress, more);
}

static typeof(__yoke_trips) own_trips __attribute__((alias("__yoke_trips")));

/* A library has a runtime of its own, which stays idle if the program has one too. */
__attribute__((constructor(102))) static void start_runtime(void) {
    typeof(&__yoke_trips) volatile in_use = __yoke_trips;
    if (in_use != own_trips) return;
    int error = errno;
    char *complaint = settings_read(&settings, secure_getenv);
    if (complaint) fatal("%s", complaint);
    __yoke_counting = settings.report_table || settings.report_path || settings.trace_path;
    process = OS(getpid, 0);
    devices_survey();
    if (settings.policy == POLICY_AUTO && devices_state == DEVICES_UNTRIED) decide_begin();
    errno = error;
}

__attribute__((destructor(101))) static void stop_runtime(void) {
    devices_abandon();
    if (OS(getpid, 0) == process) schedule_end();
    if (__yoke_counting && OS(getpid, 0) == process) report_write();
}
