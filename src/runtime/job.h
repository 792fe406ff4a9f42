/* A job is one instance of a loop, described well enough to be run on devices. There is one at a
 * time, under the launch lock. */
#ifndef YOKE_RUNTIME_JOB_H
#define YOKE_RUNTIME_JOB_H

#include "memory/transfer.h"
#include "runtime/site.h"

/* Memory that a root may touch. With no needs, it only ties the root's other claims to one span. */
struct claim {
    struct range range;
    struct extent extent;
    int root;
    unsigned needs;
};

/* Where an input root may validly point. */
struct reach {
    struct extent extent;
    struct range range;
};

/* A device's share. It goes in chunks if it does not fit, and only the last can be in flight. */
struct share {
    struct store *store;
    struct part rest;   /* not yet queued */
    struct part flying; /* queued and not finished */
    struct transfer transfer;
    struct range_map others; /* what the CPU and the other devices need meanwhile */
    uint64_t *partials;
    unsigned blocks;
    double started;
    struct failure_record failure;
};

struct job {
    struct site *site;
    const struct program *program;
    struct known_shape *known;
    bool thrifty; /* describing it must cost much less than running it */
    int64_t trips, *inputs;
    struct reach *reaches; /* by root */
    struct span *spans;    /* of the whole loop */
    int *root_spans;
    struct share shares[MAX_DEVICES];
    int share_count;
    int64_t *totals; /* by result */
    struct failure_record failure;
    int64_t moved; /* iterations that devices have finished */
    double kernel_seconds;
};

/* describe.c. Call outside. Returns NULL, or why this instance cannot move. */
const char *job_describe(struct job *job, struct site *site, const struct __yoke_call *call,
                         int64_t first, int64_t trips);
/* The spans of a part, and each root's span: an index, WINDOW_NONE or WINDOW_TABLE. */
struct span *job_spans(const struct job *job, struct part part, int *root_spans);
void spans_free(struct span *spans);
/* Bytes at these offsets from a pointer, as far as they are addresses. */
struct range range_from(uintptr_t pointer, struct interval offsets);

/* launch.c */
/* The plan for a layout, with its kernel requested. Call inside. */
struct known_plan *job_plan(struct job *job, const struct store *store, const int *root_spans);
struct kernel *best_kernel(const struct known_plan *known);
/* Queues a share. What it could not queue stays in `rest`, and the site's obstacle says why. */
void share_start(struct job *job, struct share *share);
/* Waits for what is in flight. If the device has failed, that goes back to `rest`. */
bool share_finish(struct job *job, struct share *share);

#endif
