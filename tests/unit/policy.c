/* The policy, against simulated loops. */
#include "unit.h"

#include "runtime/policy.h"

/* The time of many calls over the CPU's alone. The host touches the data after every `period`. */
static double simulate(double device, double moving, int period) {
    enum { CALLS = 2000 };
    struct account account = {0};
    struct history history = {0};
    double total = 0, cpu = 1e-3;
    bool on_device = false;
    for (int call = 1; call <= CALLS; call++) {
        struct forecast forecast = {
            cpu, device * cpu, 0, on_device ? 0 : moving * cpu, on_device ? moving * cpu / 2 : 0,
            0};
        on_device = policy_moves(&account, &history, forecast);
        total += on_device ? forecast.device + forecast.moving : forecast.cpu + forecast.fetching;
        on_device &= call % period != 0;
    }
    return total / (CALLS * cpu);
}

TEST(a_time_loop_repays_its_upload) { assert_true(simulate(0.05, 5, 100000) < 0.06); }

TEST(later_jobs_upload_at_once) { assert_true(simulate(0.05, 5, 100) < 0.11); }

TEST(touched_data_stays_near_the_cpus_time) {
    for (int moving = 2; moving < 20; moving++) assert_true(simulate(0.05, moving, 1) < 1.05);
}

TEST(a_slower_device_is_not_used) { assert_true(simulate(1.5, 1, 100000) < 1.001); }

/* The time of many calls over the CPU's, on a device that is ten times faster, but `slow` times
 * slower than the CPU for `stalls` launches. */
static double after_stalls(int stalls, double slow) {
    enum { CALLS = 10000, FIRST_STALL = 10 };
    struct history history = {0};
    double total = 0;
    for (int call = 0; call < CALLS; call++) {
        int stall = history.launches - FIRST_STALL;
        double seconds = stall >= 0 && stall < stalls ? slow : 0.1;
        if (history.device_factors[0] * 0.1 >= 1) {
            policy_doubt(&history);
            seconds = 1;
        } else {
            policy_learn_device(&history, 0, seconds, 0.1);
            policy_note_launch(&history, 0);
        }
        total += seconds;
    }
    return total / CALLS;
}

TEST(a_stall_does_not_cost_a_loop_its_device) {
    assert_true(after_stalls(1, 20) < 0.103);
    assert_true(after_stalls(5, 20) < 0.15);
    for (int slow = 2; slow < 100; slow *= 3) assert_true(after_stalls(INT_MAX, slow) < 1.4);
}

/* When a device starts, for a loop that alternates with host code. 0 if not within 10 s. */
static double start_time(struct forecast forecast, double gap, enum start urge) {
    struct account account = {0};
    for (int call = 0; call * (forecast.cpu + gap) < 10; call++) {
        double time = call * (forecast.cpu + gap);
        if (policy_starts(&account, forecast, gap, time) >= urge) return time + 1e-9;
        policy_note_cpu(&account, forecast, gap, 1, 0);
        policy_note_time(&account, forecast.cpu + gap);
    }
    return 0;
}

TEST(a_device_starts_once_it_promises_to_repay_that) {
    struct forecast light = {.cpu = 3e-3, .device = 1e-4, .moving = 10e-3};
    assert_in_range(1000 * start_time(light, 0, START_WHEN_SPARE), 100, 150);
    assert_in_range(1000 * start_time(light, 0, START_NOW), 500, 700);
    assert_true(start_time((struct forecast){.cpu = 2, .device = 0.1}, 5, START_NOW) == 1e-9);
    assert_true(start_time(light, 3e-3, START_WHEN_SPARE) == 0);
    assert_true(start_time((struct forecast){.cpu = 1e-3}, 20e-3, START_WHEN_SPARE) == 0);
}

/* The lesson of a run whose loops would save `worth`, and do save `saved` after an early start. */
static struct lesson teach(struct lesson last, double worth, double reached, double saved) {
    struct account account = {0};
    if (last.early)
        policy_settle(&account, saved);
    else
        policy_note_cpu(&account, (struct forecast){.cpu = worth}, 0, 1, reached);
    return policy_lesson(&account, last);
}

TEST(a_run_tells_the_next_when_to_start) {
    struct lesson none = {0}, late = teach(none, 0.3, 0.1, 0), early = teach(none, 0.3, 0.6, 0),
                  great = teach(none, 2, 0, 0);
    assert_true(!late.early && !late.hurried);
    assert_true(early.early && !early.hurried && teach(early, 0, 0, 0.2).early);
    assert_true(great.early && great.hurried && teach(great, 0, 0, 2).hurried);
}

TEST(an_early_start_that_does_not_pay_is_seldom_tried_again) {
    struct lesson lesson = {0};
    int tries = 0;
    for (int run = 0; run < 100; run++) tries += (lesson = teach(lesson, 0.3, 1, 0.01)).early;
    assert_in_range(tries, 5, 10);
}

/* Each launch saves or loses this part of the CPU's time. Returns the whole time over the CPU's. */
static double governed(double saving) {
    enum { CALLS = 20000 };
    struct account account = {0};
    double time = 0, resumes = 0, cpu = 1e-3;
    for (int call = 0; call < CALLS; call++) {
        bool launches = time >= resumes;
        time += launches ? cpu * (1 - saving) : cpu;
        if (launches) resumes = time + policy_settle(&account, cpu * saving);
    }
    return time / (CALLS * cpu);
}

TEST(a_losing_device_is_left_alone) {
    for (int loss = 1; loss < 100; loss += 7) assert_true(governed(-0.1 * loss) < 1.02);
    assert_true(governed(0.5) < 0.501);
}

TEST(deferring_stops_only_when_it_has_not_paid) {
    struct history history = {0};
    policy_note_deferring(&history, (struct deferring){100, 320, 16, 3e-3, 60e-3, 0});
    assert_true(policy_expects_long_iterations(&history));
    policy_note_deferring(&history, (struct deferring){14, 96, 16, 55e-3, 8e-3, 0});
    assert_false(policy_expects_long_iterations(&history));
    policy_note_deferring(&history, (struct deferring){.kernel_seconds = 45e-3, .expected = 20e-3});
    policy_note_deferring(&history, (struct deferring){.kernel_seconds = 52e-3, .expected = 28e-3});
    assert_false(policy_expects_long_iterations(&history));
    policy_note_deferring(&history, (struct deferring){.kernel_seconds = 90e-3, .expected = 47e-3});
    assert_true(policy_expects_long_iterations(&history));
    policy_note_deferring(&history, (struct deferring){14, 96, 16, 0.11, 16e-3, 0});
    assert_false(policy_expects_long_iterations(&history));
}

TEST(deferring_resumes_if_its_trial_shows_that_it_paid) {
    struct history history = {0};
    struct deferring with = {14, 96, 16, 100e-3, 5e-3, 0};
    policy_note_deferring(&history, with);
    policy_note_deferring(&history, (struct deferring){.kernel_seconds = 0.12, .expected = 0.105});
    for (int call = 0; call < 60; call++) {
        assert_true(policy_expects_long_iterations(&history));
        policy_note_deferring(&history, with);
    }
}

RUN(CASE(a_stall_does_not_cost_a_loop_its_device), CASE(a_run_tells_the_next_when_to_start),
    CASE(an_early_start_that_does_not_pay_is_seldom_tried_again),
    CASE(deferring_stops_only_when_it_has_not_paid),
    CASE(deferring_resumes_if_its_trial_shows_that_it_paid), CASE(a_time_loop_repays_its_upload),
    CASE(later_jobs_upload_at_once), CASE(touched_data_stays_near_the_cpus_time),
    CASE(a_slower_device_is_not_used), CASE(a_device_starts_once_it_promises_to_repay_that),
    CASE(a_losing_device_is_left_alone))
