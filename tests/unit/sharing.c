/* Sharing a loop, against simulated processors. */
#include "unit.h"

#include "runtime/sharing.h"

static int random_processors(struct processor *processors) {
    int count = between(2, MAX_PROCESSORS);
    for (int i = 0; i < count; i++)
        processors[i] = (struct processor){1e-4 * between(0, 30), 1e-3 * between(5, 100)};
    return count;
}

TEST(members_finish_together) {
    for (int round = 0; round < 2000; round++) {
        struct processor processors[MAX_PROCESSORS];
        int count = random_processors(processors);
        struct cut cut = cut_balance(processors, count);
        double total = 0, seconds = cut_seconds(&cut, processors, count);
        for (int i = 0; i < count; i++) {
            total += cut.shares[i];
            assert_true(seconds <= 1.05 * (processors[i].fixed + processors[i].whole));
            if (cut.shares[i] > 0)
                assert_float_equal(processors[i].fixed + cut.shares[i] * processors[i].whole,
                                   seconds, 1e-7);
        }
        assert_float_equal(total, 1, 1e-6);
    }
}

/* Handing out small slices, each to whoever would end it first, is as good as any cut. */
TEST(a_cut_is_near_the_best) {
    enum { SLICES = 2000 };
    for (int round = 0; round < 200; round++) {
        struct processor processors[MAX_PROCESSORS];
        int count = random_processors(processors);
        struct cut best = {0}, cut = cut_balance(processors, count);
        for (int slice = 0; slice < SLICES; slice++) {
            int taker = 0;
            double ends[MAX_PROCESSORS];
            for (int i = 0; i < count; i++) {
                ends[i] =
                    processors[i].fixed + (best.shares[i] + 1.0 / SLICES) * processors[i].whole;
                if (ends[i] < ends[taker]) taker = i;
            }
            best.shares[taker] += 1.0 / SLICES;
        }
        assert_true(cut_seconds(&cut, processors, count) <=
                    1.15 * cut_seconds(&best, processors, count));
    }
}

TEST(eight_equal_devices_leave_out_a_slow_cpu) {
    struct processor processors[MAX_PROCESSORS] = {{0, 3}};
    for (int i = 1; i < MAX_PROCESSORS; i++) processors[i] = (struct processor){1e-4, 0.1};
    struct cut cut = cut_balance(processors, MAX_PROCESSORS);
    assert_int_equal(cut_members(&cut), 8);
    for (int i = 1; i < MAX_PROCESSORS; i++) assert_float_equal(cut.shares[i], 0.125, 1e-6);
}

TEST(every_iteration_has_one_owner) {
    for (int round = 0; round < 2000; round++) {
        struct processor processors[MAX_PROCESSORS];
        struct cut cut = cut_balance(processors, random_processors(processors));
        int64_t bounds[MAX_PROCESSORS][2], at = between(0, 9),
                                           end = at + ((int64_t)between(1, 99) << between(0, 54));
        bool cpu_last = between(0, 1);
        cut_apply(&cut, cpu_last, at, end, bounds);
        for (int n = 0; n < MAX_PROCESSORS; n++) {
            int i = (n + cpu_last) % MAX_PROCESSORS;
            assert_int_equal(bounds[i][0], at);
            assert_true(bounds[i][1] >= at && (cut.shares[i] > 0 || bounds[i][1] == at));
            at = bounds[i][1];
        }
        assert_int_equal(at, end);
    }
}

/* The mean time of a loop's later calls. The model takes every processor to need one second. In
 * truth they need `speeds`, and iteration X of the range from 0 to 1 costs 1 + slope * (2X - 1). */
static double simulate(const double *speeds, int count, double slope, double cpu_stall) {
    enum { CALLS = 400, WARM = 20, ITERATIONS = 1 << 20 };
    struct sharing sharing = {0};
    double total = 0, speed = 0;
    for (int i = 1; i < count; i++) speed += 1 / speeds[i];
    for (int call = 0; call < CALLS; call++) {
        struct processor processors[MAX_PROCESSORS];
        for (int i = 0; i < count; i++)
            processors[i] =
                (struct processor){0, sharing.factors[i] > 0 ? sharing.factors[i] : speeds[i]};
        if (!sharing_admits_cpu(&sharing)) processors[CPU].whole = 0;
        struct cut cut = cut_balance(processors, count);
        int64_t bounds[MAX_PROCESSORS][2];
        double measured[MAX_PROCESSORS] = {0}, seconds = 0;
        cut_apply(&cut, sharing.cpu_last, 0, ITERATIONS, bounds);
        for (int i = 0; i < count; i++) {
            double lo = (double)bounds[i][0] / ITERATIONS, hi = (double)bounds[i][1] / ITERATIONS;
            measured[i] = speeds[i] * (hi - lo) * (1 + slope * (hi + lo - 1));
            seconds = MAX(seconds, measured[i]);
        }
        if (cut.shares[CPU] > 0) seconds += cpu_stall;
        sharing_learn(&sharing, measured, cut.shares, seconds, 1 / speed);
        if (call >= WARM) total += seconds;
    }
    return total / (CALLS - WARM);
}

TEST(the_cut_settles_on_a_ramp) {
    for (int count = 2; count <= MAX_PROCESSORS; count++)
        for (int slope = -9; slope <= 9; slope += 3) {
            double speeds[MAX_PROCESSORS] = {2}, speed = 0.5;
            for (int i = 1; i < count; i++) speed += 1 / (speeds[i] = 1 + 0.1 * i);
            assert_true(simulate(speeds, count, 0.1 * slope, 0) < 1.1 / speed);
        }
}

TEST(a_cpu_that_does_not_help_is_soon_left_out) {
    assert_true(simulate((double[]){2, 1}, 2, 0, 0.7) < 1.02);
}

TEST(the_tops_of_peaks_come_first) {
    int64_t iterations[] = {52, 99, 7, 50, 54, 98, 51, 0, 53, 1, 97, 96},
            sorted[] = {99, 52, 98, 0, 51, 53, 97, 1, 7, 50, 54, 96};
    sort_peaks_first(iterations, COUNT_OF(iterations), 100);
    assert_memory_equal(iterations, sorted, sizeof sorted);
}

RUN(CASE(the_tops_of_peaks_come_first), CASE(members_finish_together), CASE(a_cut_is_near_the_best),
    CASE(eight_equal_devices_leave_out_a_slow_cpu), CASE(every_iteration_has_one_owner),
    CASE(the_cut_settles_on_a_ramp), CASE(a_cpu_that_does_not_help_is_soon_left_out))
