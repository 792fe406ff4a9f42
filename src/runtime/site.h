/* What the runtime knows of one loop in the source. */
#ifndef YOKE_RUNTIME_SITE_H
#define YOKE_RUNTIME_SITE_H

#include "codegen/plan.h"
#include "runtime/abi.h"
#include "runtime/kernels.h"
#include "runtime/policy.h"
#include "runtime/scratch_report.h"

/* Iterations from `begin` up to `end`, counted from 0. */
struct part {
    int64_t begin, end;
};

struct known_plan {
    uint64_t signature; /* of the device and the layout */
    struct plan plan;
    struct kernel *kernels[2]; /* general, and specialised */
};

/* A shape that the loop has had. */
struct known_shape {
    struct shape shape;
    struct known_plan **plans;
    struct inspection *inspections; /* by root */
    uint64_t tables; /* a hash of where the tables of pointers are, which the inspections are of */
    double seconds;  /* on devices */
    double threads;  /* that a typical GPU would give it, or 0 until that is asked */
};

/* The call that the CPU is running, piece by piece. */
struct cpu_call {
    double seconds, modelled; /* so far */
    struct forecast forecast; /* for the rest, as of the present piece */
    double part;              /* of that, which the piece is; 0 if the forecast is a guess */
    bool ends;
};

struct site {
    struct site *next;
    const struct __yoke_site *source;
    _Atomic uint64_t calls, iterations[2]; /* on the CPU, and on devices */
    _Atomic(const char *) refusal;         /* it can never move */
    const char *obstacle;                  /* why it last could not */
    atomic_bool quiet;                     /* too short to be worth a thought */
    _Atomic double rests_until;            /* it stays on the CPU without a thought until then */
    _Atomic int64_t judged_trips;          /* of the call that those two rest on */
    /* What this many launches have cost the host in page faults and in waiting for its team. */
    _Atomic double aftermath;
    double launches;
    atomic_int missed_meetings;
    _Atomic double longest; /* seconds that the CPU has taken for it */
    /* For the report. Times and bytes are kept only if there is one. */
    _Atomic double seconds;    /* from its start to its end, wherever it ran */
    _Atomic uint64_t bytes[2]; /* moved for it, by enum direction */
    const char *verdict;       /* why the policy last chose as it did, or NULL */
    struct scratch_report scratch;

    /* The rest needs the launch lock. */
    struct program *program;
    bool cautious;
    bool tempted;                /* by a device, when it was last thought about */
    struct known_shape **shapes; /* latest first */
    struct {
        uint64_t key;
        struct kernel *value;
    } *kernels;
    struct history history;
    struct cpu_call call;
    double fetched;   /* what fetching its data ahead of the CPU has just cost */
    double idle, gap; /* the time outside loops until its last call, and since the one before */
    double cpu_seconds, thinking; /* running it there, and deciding to */
};

extern _Atomic(struct site *) all_sites;

struct site *site_of(struct __yoke_site *source);
/* These need the launch lock. The program is NULL if the loop is refused. */
const struct program *site_program(struct site *site);
/* Builds the program again, cautiously. */
void site_be_cautious(struct site *site);
struct known_shape *site_shape(struct site *site, const int64_t *inputs, int64_t trips);

/* module.c. Registers a program's or library's large static objects, and reads a unit's IR. */
const struct linked_unit *module_unit(const struct __yoke_site *source, struct linkage **linkage);
/* The library that holds a loop, which then stays loaded. NULL if the program itself does. */
void *module_library(const struct __yoke_site *source);

/* Whether a module that has been read looks at floating-point exception flags. */
extern bool program_tests_flags;

/* report.c */
void report_write(void);

#endif
