/* How one loop is shared among processors. It deals only in numbers. */
#ifndef YOKE_RUNTIME_SHARING_H
#define YOKE_RUNTIME_SHARING_H

#include "device/device.h"

/* Device N is processor 1 + N. */
enum { CPU = 0, MAX_PROCESSORS = 1 + MAX_DEVICES };

/* Seconds: for having a share at all, and then for the whole loop. With no `whole`, it has none. */
struct processor {
    double fixed, whole;
};

/* Each processor's fraction of the iterations. */
struct cut {
    double shares[MAX_PROCESSORS];
};

/* What a loop has learned from being shared. */
struct sharing {
    struct cut last;
    /* Measured over modelled time for each one's share, or 0. Iterations may differ in cost, so
     * these say nothing of the whole loop. */
    double factors[MAX_PROCESSORS];
    bool cpu_last; /* the CPU takes the end of the range, and not its start */
    int losses;    /* cuts in a row that gained nothing by having the CPU */
    int pause;     /* launches until the next is tried */
};

/* The cut with which all finish together, leaving out those who would hardly help. */
struct cut cut_balance(const struct processor *processors, int count);
double cut_seconds(const struct cut *cut, const struct processor *processors, int count);
int cut_members(const struct cut *cut);
/* Sets `bounds` so that processor P has the iterations from bounds[P][0] up to bounds[P][1]. */
void cut_apply(const struct cut *cut, bool cpu_last, int64_t begin, int64_t end,
               int64_t bounds[][2]);

/* Sorts long iterations so that those likely to be longest come first. A run of neighbours is a
 * peak in the cost, which is highest far from where it ends within the loop's `trips`. */
void sort_peaks_first(int64_t *iterations, int count, int64_t trips);

/* Call once for each launch that might have the CPU in its cut. */
bool sharing_admits_cpu(struct sharing *sharing);
/* After a launch that was shared. Each processor took `measured` where the model said
 * `modelled`. The whole took `seconds`, against `alone` without the CPU. */
void sharing_learn(struct sharing *sharing, const double *measured, const double *modelled,
                   double seconds, double alone);

#endif
