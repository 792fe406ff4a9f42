/* The `auto` policy: where a loop runs. It deals only in numbers. */
#ifndef YOKE_RUNTIME_POLICY_H
#define YOKE_RUNTIME_POLICY_H

#include "runtime/sharing.h"

/* What has been measured of a loop. A factor is measured time over the model's, or 0. */
struct history {
    double cpu_factor, device_factors[MAX_DEVICES];
    double best_factor; /* of the first device */
    bool surprised;     /* its last launch was far slower than expected */
    double pulling;     /* seconds that a call on the CPU has lately lost to closed pages */
    double regret;      /* lost by staying on a device that is slower */
    int launches;       /* that device_factors rest on */
    int bets_lost;      /* uploads in a row that the next calls did not repay */
    int streak;    /* launches in a row that found their data in place. Negative: that found none */
    int calm;      /* launches since iterations were last deferred; negative after a miss */
    double latest; /* seconds for the last launch that might have deferred */
    bool on_trial; /* the next launch shows whether deferring has paid */
    int cpu_samples;
    bool timed_whole;
    struct sharing sharing;
};

/* Seconds, for what is left of one instance of a loop. */
struct forecast {
    double cpu, device; /* to compute, with the data in place */
    double copying;     /* around this launch, and what host code tends to fetch after it */
    double moving;      /* to bring data to the device, and its results back some day */
    double fetching;    /* to bring data back for the CPU */
    double returning;   /* the part of `moving` that is for results */
};

/* Seconds, for all loops together. */
struct account {
    double credit;  /* saved, or could have been. An upload is a bet that is paid from this */
    double promise; /* that a device would lately have saved, at the least */
    double hope;    /* that it would have saved so far, at the most */
    double balance; /* that devices have lately saved, as measured */
    double worth;   /* saved in all, or surely would have been */
    double reach;   /* the part of that which a start on a spare core would have been in time for */
    int retreats;
};

/* What one run of a program tells the next about starting a device. */
struct lesson {
    bool early;         /* as soon as the program has a core to spare */
    bool hurried;       /* at its first loop, if not before */
    unsigned char rest; /* runs until an early start, which did not pay, may be tried again */
};

/* The CPU has run `part` of a forecast, and an early start would have been in time for `reached` of
 * that. Host code that ran for `gap` since the loop's last call may have touched its data. */
void policy_note_cpu(struct account *account, struct forecast forecast, double gap, double part,
                     double reached);
void policy_note_time(struct account *account, double seconds);
/* Whether the loops so far, and the rest of this one, promise to repay a start. That costs less
 * while the program leaves a core free. */
enum start { START_NOT, START_WHEN_SPARE, START_NOW };
enum start policy_starts(const struct account *account, struct forecast forecast, double gap,
                         double elapsed);
/* Enters what was saved, or lost. Returns 0, or for how long devices must now be left alone. */
double policy_settle(struct account *account, double saved);
/* For the next run, at the end of one that followed `last`. */
struct lesson policy_lesson(const struct account *account, struct lesson last);
/* Whether a device could be the better place for the loop, now or after more calls. */
bool policy_is_tempted(struct forecast forecast);
bool policy_moves(struct account *account, struct history *history, struct forecast forecast);
/* Call on each decision for the CPU. A poor verdict on a device fades until it gets another try:
 * quickly if that rests on few launches, and otherwise as far as the best that it has done. */
void policy_doubt(struct history *history);
/* Updates a factor of measured over modelled time. */
void policy_learn(double *factor, double measured, double modelled);
void policy_learn_device(struct history *history, int device, double measured, double modelled);

/* After a launch that uploaded this fraction of its inputs. */
void policy_note_launch(struct history *history, double uploaded);

/* What became of a launch's long iterations. */
struct deferring {
    int count, capacity; /* deferred, and how many the CPU ends while a device runs one */
    int threads;
    double kernel_seconds, cpu_seconds;
    double expected; /* seconds for a launch that could not defer, or 0 for one that could */
};
void policy_note_deferring(struct history *history, struct deferring outcome);
/* Whether the data is new at each call, and whether iterations may need deferring. */
bool policy_expects_uploads(const struct history *history);
bool policy_expects_long_iterations(const struct history *history);

/* Seconds for a call on devices. The longer that data has stayed, the more calls share a move. */
double policy_cost(const struct history *history, struct forecast forecast);
/* Seconds that a device saves once the data is in place. Negative if it is slower. */
double policy_gain(struct forecast forecast);

#endif
