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

/* A launch that has been queued. */
struct flight {
    struct part part;
    struct transfer transfer;
    int borrowed; /* its first spans, whose needs are the job's */
    int mark;     /* see struct launch */
    double started;
    uint64_t *partials;
    unsigned blocks;
    struct failure_record failure;
    int allowance;
    struct deferrals *deferrals;
    uint64_t *guards; /* see bounds.h */
};

/* A device's share. It goes in a stream of launches if that overlaps uploads, or it does not fit.
 */
struct share {
    struct part part;
    struct part rest; /* not yet queued */
    bool beside;      /* others run meanwhile, so the device must time it */
    struct passage passage;
    struct flight flights[MAX_MARKS]; /* a ring */
    int queued, finished;
    double kernel_seconds;
};

struct job {
    struct site *site;
    const struct program *program;
    struct known_shape *known;
    bool thrifty; /* describing it must cost much less than running it */
    bool untied;  /* a root may have several spans, which kernels then look up */
    int64_t trips, *inputs;
    struct reach *reaches; /* by root */
    struct span *spans;    /* of the whole loop */
    int *root_spans;
    struct share shares[MAX_DEVICES];
    int64_t *totals; /* by result */
    struct failure_record failure;
    int64_t moved; /* iterations that devices have finished */
    bool defers;   /* launches may leave long iterations to the CPU */
    int64_t *deferred;
};

/* describe.c. Call outside. Returns NULL, or why this instance cannot move. */
const char *job_describe(struct job *job, struct site *site, const struct __yoke_call *call,
                         int64_t first, int64_t trips);
/* The size of the object that an input points to the start of, or 0. */
size_t job_object_size(const struct job *job, int input);
/* The spans of a part, and each root's span: an index, WINDOW_NONE or WINDOW_TABLE. */
struct span *job_spans(const struct job *job, struct part part, int *root_spans);
void spans_free(struct span *spans);
size_t spans_bytes(const struct span *spans);
/* Adds what a part reads and writes to a map. */
void job_add_needs(const struct job *job, struct part part, struct range_map *needs);
/* Bytes at these offsets from a pointer, as far as they are addresses. */
struct range range_from(uintptr_t pointer, struct interval offsets);

/* plans.c. The plan for a layout, with its kernel requested. Call inside. */
struct known_plan *job_plan(struct job *job, const struct store *store, const int *root_spans);
struct kernel *best_kernel(const struct job *job, const struct known_plan *known);

/* launch.c. The flight has its part, mark and transfer, whose spans it takes. */
enum prepared flight_start(struct job *job, struct flight *flight, const int *root_spans);
/* Waits for it. Returns false if the device has failed. */
bool flight_finish(struct job *job, struct flight *flight, double *kernel_seconds);

/* results.c */
void job_add_results(struct job *job, const struct flight *flight);

/* share.c. Queues `rest`. What it could not queue stays there, and the site's obstacle says why. */
void share_start(struct job *job, struct share *share);
/* Waits for what is in flight. If the device has failed, that goes back to `rest`. */
bool share_finish(struct job *job, struct share *share);

#endif
