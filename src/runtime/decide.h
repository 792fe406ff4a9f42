/* The `auto` policy, applied to a job. Everything here needs the launch lock. */
#ifndef YOKE_RUNTIME_DECIDE_H
#define YOKE_RUNTIME_DECIDE_H

#include "runtime/job.h"

/* A loop shorter than this is not thought about. */
#define QUIET_SECONDS 100e-6

struct decision {
    bool launched;   /* devices have shares, and schedule_finish() must follow the CPU's pieces */
    int64_t end;     /* if not, the CPU runs up to here, and then asks again */
    bool hopeless;   /* no device would be faster */
    bool fetches;    /* some of its data is only on a device */
    bool lends_core; /* the CPU's piece leaves a core to a start or a compile */
    double modelled; /* the model's seconds for that, or 0 */
    double rests_until;
};

/* What a launch came to. */
struct outcome {
    double seconds;          /* in all */
    double cpu_seconds;      /* for the CPU's share */
    double deferred_seconds; /* for iterations that devices left to it */
    double uploaded;         /* bytes */
};

/* For the iterations from `begin` on. If it says `launched`, it has set the cut to launch. */
struct decision decide(struct job *job, int64_t begin, struct cut *cut);
/* Call once what it decided to launch is done. */
void decide_learn(const struct job *job, const struct cut *cut, struct outcome outcome);
/* After the CPU has run a loop, of whose time it lost `pulled` to closed pages. */
void decide_note_cpu(struct site *site, double seconds, double modelled, double pulled);
/* Before main, and at exit. */
void decide_begin(void);
void decide_end(void);
bool job_can_split(const struct job *job);

#endif
