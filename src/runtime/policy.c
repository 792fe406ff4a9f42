#include "runtime/policy.h"

/* What a started device adds to the process's exit. */
#define START_COST 0.1
/* The same, and the time for which starting and compiling take a core that the program needs. */
#define BUSY_START_COST 0.5
#define MAX_CREDIT 0.5
/* A device must promise to save this part of the program's time, unless that has been so long that
 * a start hardly shows. */
#define LEAST_SAVING 0.2
#define LONG_RUN 12
#define MOST_LOSS 0.03
/* Until all loops have moved, data goes to and fro. */
#define MOST_FIRST_LOSS 0.12
enum { LONGEST = 1 << 20, WARY_LAUNCHES = 4, WARY_AFTER_MISS = 64 };

double policy_gain(struct forecast forecast) {
    return forecast.cpu - forecast.device - forecast.copying;
}

bool policy_is_tempted(struct forecast forecast) {
    return policy_gain(forecast) > 0.1 * forecast.cpu || forecast.fetching > 0;
}

/* Host code can touch data about twice as fast as the link carries it there and back. */
static double sure_gain(struct forecast forecast, double gap) {
    return MAX(policy_gain(forecast) - MIN(forecast.moving, 2 * gap), 0);
}

void policy_note_cpu(struct account *account, struct forecast forecast, double gap, double part,
                     double reached) {
    double gain = part * sure_gain(forecast, gap);
    account->promise += gain;
    account->worth += gain;
    account->reach += reached * gain;
    account->hope += part * MAX(policy_gain(forecast), 0);
}

void policy_note_time(struct account *account, double seconds) {
    account->promise = MAX(account->promise - LEAST_SAVING * seconds, 0);
}

enum start policy_starts(const struct account *account, struct forecast forecast, double gap,
                         double elapsed) {
    double ahead = sure_gain(forecast, gap);
    if (MAX(account->promise, ahead) >= BUSY_START_COST ||
        (elapsed > LONG_RUN && account->hope > 0.05 * elapsed))
        return START_NOW;
    return account->promise + ahead >= START_COST ? START_WHEN_SPARE : START_NOT;
}

struct lesson policy_lesson(const struct account *account, struct lesson last) {
    enum { RUNS_OF_REST = 8 };
    if (account->retreats) return (struct lesson){.rest = RUNS_OF_REST};
    if (account->worth >= BUSY_START_COST) return (struct lesson){true, true, 0};
    if (last.rest) return (struct lesson){.rest = last.rest - 1};
    bool pays = account->reach >= START_COST;
    return (struct lesson){.early = pays, .rest = last.early && !pays ? RUNS_OF_REST : 0};
}

/* Forecasts miss what loops cost each other. So when the whole loses, every loop stays on the CPU
 * until that loss is a small part of the time. */
double policy_settle(struct account *account, double saved) {
    account->balance = MIN(account->balance + saved, MAX_CREDIT);
    account->worth += saved;
    account->reach += saved;
    if (account->balance == MAX_CREDIT) account->retreats = 0;
    if (account->balance > -(account->retreats ? MOST_LOSS : MOST_FIRST_LOSS)) return 0;
    double pause = -account->balance * (30 << MIN(account->retreats, 5));
    account->retreats++;
    account->balance = account->credit = 0;
    return pause;
}

bool policy_moves(struct account *account, struct history *history, struct forecast forecast) {
    double saved = policy_gain(forecast), net = saved - forecast.moving;
    if (net >= 0) {
        account->credit = MIN(account->credit + net, MAX_CREDIT);
        history->regret = history->bets_lost = 0;
        return true;
    }
    /* The data is on the device. It stays until that has cost as much as a round trip would. */
    if (history->regret - net < 2 * forecast.fetching) {
        history->regret -= net;
        return true;
    }
    history->regret = 0;
    if (saved <= 0) return false;
    /* Each bet that is lost in a row makes the next one wait four times as long. */
    double patience = (double)(1 << 2 * MIN(history->bets_lost, 3));
    if (account->credit >= -net * patience) {
        account->credit -= -net * patience;
        history->bets_lost++;
        return true;
    }
    account->credit += saved;
    return false;
}

void policy_learn(double *factor, double measured, double modelled) {
    double latest = measured / modelled;
    /* Noise and first touches only ever slow a run down, so a faster one counts at once. */
    *factor = *factor > 0 && latest > *factor ? 0.7 * *factor + 0.3 * latest : latest;
}

void policy_learn_device(struct history *history, int device, double measured, double modelled) {
    double *factor = &history->device_factors[device], usual = *factor * modelled;
    /* One slow launch may only mean that the thread that waited for it lost its core. */
    bool surprising = usual > 0 && measured > 2 * usual;
    policy_learn(factor, surprising && !history->surprised ? 2 * usual : measured, modelled);
    history->surprised = surprising;
    if (!device && (history->best_factor == 0 || *factor < history->best_factor))
        history->best_factor = *factor;
}

void policy_doubt(struct history *history) {
    enum { TRUSTED_LAUNCHES = 4 };
    bool trusted = history->launches >= TRUSTED_LAUNCHES;
    for (int i = 0; i < MAX_DEVICES; i++)
        if (history->device_factors[i] > (trusted ? history->best_factor : 1))
            history->device_factors[i] *= trusted ? 0.98 : 0.7;
}

void policy_note_launch(struct history *history, double uploaded) {
    history->launches += history->launches < LONGEST;
    history->streak = uploaded > 0.6    ? MAX(MIN(history->streak, 0) - 1, -LONGEST)
                      : uploaded > 0.05 ? 0
                                        : MIN(MAX(history->streak, 0) + 1, LONGEST);
}

/* Iterations that were nearly done are not worth starting again. If they may have been, one launch
 * goes without deferring, and the later ones too unless it is slower. */
void policy_note_deferring(struct history *history, struct deferring outcome) {
    double before = history->latest,
           tolerated =
               1e-3 + (history->on_trial ? 1.05 * before : 1.3 * MAX(outcome.expected, before));
    history->latest = outcome.kernel_seconds + outcome.cpu_seconds;
    history->on_trial = false;
    if (outcome.expected > 0 && outcome.kernel_seconds > tolerated) {
        history->calm = -WARY_AFTER_MISS;
        return;
    }
    if (!outcome.count) {
        history->calm = MIN(history->calm + 1, LONGEST);
        return;
    }
    double without = outcome.cpu_seconds * outcome.capacity / MAX(outcome.count, outcome.threads);
    history->on_trial = history->calm == -WARY_AFTER_MISS
                            ? history->latest > before
                            : history->calm >= 0 && history->latest > without;
    history->calm = history->on_trial ? WARY_LAUNCHES : MIN(history->calm + 1, 0);
}

bool policy_expects_uploads(const struct history *history) { return history->streak <= -2; }

bool policy_expects_long_iterations(const struct history *history) {
    return history->calm < WARY_LAUNCHES;
}

double policy_cost(const struct history *history, struct forecast forecast) {
    return forecast.device + forecast.copying + forecast.moving / (1 + MAX(history->streak, 0));
}
