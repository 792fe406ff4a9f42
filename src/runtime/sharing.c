#include "runtime/sharing.h"

/* A smaller share is not worth the risk that it ends last. */
#define LEAST_SHARE 0.04

struct cut cut_balance(const struct processor *processors, int count) {
    struct cut cut = {0};
    bool member[MAX_PROCESSORS];
    for (int i = 0; i < count; i++) member[i] = processors[i].whole > 0;
    for (;;) {
        double speed = 0, work = 1;
        for (int i = 0; i < count; i++) {
            speed += member[i] ? 1 / processors[i].whole : 0;
            work += member[i] ? processors[i].fixed / processors[i].whole : 0;
        }
        int least = -1;
        for (int i = 0; i < count; i++) {
            cut.shares[i] =
                member[i] ? (work / speed - processors[i].fixed) / processors[i].whole : 0;
            if (member[i] && (least < 0 || cut.shares[i] < cut.shares[least])) least = i;
        }
        if (least < 0 || cut.shares[least] >= LEAST_SHARE) return cut;
        member[least] = false;
    }
}

double cut_seconds(const struct cut *cut, const struct processor *processors, int count) {
    double seconds = 0;
    for (int i = 0; i < count; i++)
        if (cut->shares[i] > 0)
            seconds = MAX(seconds, processors[i].fixed + cut->shares[i] * processors[i].whole);
    return seconds;
}

int cut_members(const struct cut *cut) {
    int members = 0;
    for (int i = 0; i < MAX_PROCESSORS; i++) members += cut->shares[i] > 0;
    return members;
}

void cut_apply(const struct cut *cut, bool cpu_last, int64_t begin, int64_t end,
               int64_t bounds[][2]) {
    double taken = 0;
    int64_t at = begin, count = end - begin;
    for (int n = 0, left = cut_members(cut); n < MAX_PROCESSORS; n++) {
        int i = (n + cpu_last) % MAX_PROCESSORS;
        bounds[i][0] = at;
        if (cut->shares[i] > 0) {
            taken += cut->shares[i];
            int64_t next = MIN((int64_t)(taken * (double)count + 1e-6), count);
            at = --left ? MAX(begin + next, at) : end;
        }
        bounds[i][1] = at;
    }
}

struct ranked {
    int64_t depth, number;
};

static int by_rank(const void *left, const void *right) {
    const struct ranked *a = left, *b = right;
    int order = (a->depth < b->depth) - (a->depth > b->depth);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

void sort_peaks_first(int64_t *iterations, int count, int64_t trips) {
    struct ranked *all = checked(calloc((size_t)count + 1, sizeof *all));
    for (int i = 0; i < count; i++) all[i].number = iterations[i];
    qsort(all, (size_t)count, sizeof *all, by_rank);
    for (int first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && all[last + 1].number == all[last].number + 1) last++;
        for (int i = first; i <= last; i++)
            all[i].depth = MIN(all[first].number > 0 ? i - first : count,
                               all[last].number < trips - 1 ? last - i : count);
    }
    qsort(all, (size_t)count, sizeof *all, by_rank);
    for (int i = 0; i < count; i++) iterations[i] = all[i].number;
    free(all);
}

bool sharing_admits_cpu(struct sharing *sharing) { return !sharing->pause || !--sharing->pause; }

void sharing_learn(struct sharing *sharing, const double *measured, const double *modelled,
                   double seconds, double alone) {
    enum { TRIES = 4 };
    bool informed = sharing->factors[CPU] > 0 && sharing->losses % TRIES != 1;
    for (int i = 0; i < MAX_PROCESSORS; i++) {
        if (modelled[i] <= 0 || measured[i] <= 0) continue;
        double latest = measured[i] / modelled[i], *factor = &sharing->factors[i];
        *factor = *factor > 0 ? 0.5 * (*factor + latest) : latest;
    }
    if (modelled[CPU] <= 0) return;
    if (seconds < 0.98 * alone) {
        sharing->losses = 0;
        return;
    }
    /* After a few losses, or a great one that learning has not mended, the other end gets its turn.
     */
    int round = sharing->losses / TRIES;
    sharing->losses = MIN(
        informed && seconds > 1.3 * alone ? (round + 1) * TRIES : sharing->losses + 1, 8 * TRIES);
    if (sharing->losses / TRIES == round && round < 8) return;
    *sharing = (struct sharing){.cpu_last = !sharing->cpu_last,
                                .losses = sharing->losses,
                                .pause = round ? 16 << round : 0};
}
