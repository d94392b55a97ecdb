#include "lib/history/trials.h"

#include <math.h>

#include "lib/base/random.h"
#include "tests/unit/runner.h"

#define TRIES 1000

static struct ta_journal_entry judged(const uint32_t *times_ms, uint32_t count)
{
    struct ta_journal_entry trial = {.times_ms = {times_ms, count}};
    struct ta_timings timings = {0};

    ck_assert(!ta_trial_timings(&trial, &timings, NULL));
    ta_trial_conclude(&timings, &trial);
    ta_timings_clear(&timings);
    ck_assert(trial.ratio_low <= trial.ratio &&
              trial.ratio <= trial.ratio_high);
    return trial;
}

/* A machine with a trend, a random walk and a cold start, each times drift,
 * and with delays of Pareto's law that have no finite variance. */
static unsigned count_verdicts(double ratio, double drift,
                               enum ta_trial_verdict verdict)
{
    struct ta_random random = {0};
    uint32_t times_ms[2 * TA_TRIAL_ROUNDS];
    unsigned count = 0;

    for (unsigned try = 0; try < TRIES; try++) {
        double trend = drift * (2 * ta_random_unit(&random) - 1);
        double pace = 1;

        for (unsigned run = 0; run < 2 * TA_TRIAL_ROUNDS; run++) {
            double delay = 0.01 * pow(1 - ta_random_unit(&random), -1 / 1.5) +
                           (run ? 0 : 5 * drift);

            pace *= 1 + trend + drift * (2 * ta_random_unit(&random) - 1);
            times_ms[run] = (uint32_t)(1e5 * pace * (1 + delay) *
                                       (ta_trial_reorders(run) ? ratio : 1));
        }
        count += judged(times_ms, 2 * TA_TRIAL_ROUNDS).verdict == verdict;
    }
    return count;
}

START_TEST(equal_orders_are_noise_in_49_of_50_trials)
{
    ck_assert_uint_ge(count_verdicts(1, 0, TA_TRIAL_NOISE), 980);
    ck_assert_uint_ge(count_verdicts(1, 0.002, TA_TRIAL_NOISE), 980);
    ck_assert_uint_ge(count_verdicts(1, 0.03, TA_TRIAL_NOISE), 980);
}
END_TEST

START_TEST(a_fifth_gained_or_lost_is_found_in_that_noise)
{
    ck_assert_uint_ge(count_verdicts(0.8, 0.005, TA_TRIAL_GAIN), 900);
    ck_assert_uint_ge(count_verdicts(1.25, 0.005, TA_TRIAL_LOSS), 900);
    ck_assert_uint_eq(count_verdicts(0.8, 0.03, TA_TRIAL_LOSS), 0);
}
END_TEST

START_TEST(the_orders_take_turns_to_go_first)
{
    static const uint32_t times_ms[] = {50,  100, 200, 60, 90,
                                        100, 100, 40,  55, 110};
    struct ta_journal_entry trial = judged(times_ms, 10);

    ck_assert_double_eq_tol(trial.ratio, 0.55, 1e-9);
    ck_assert_double_eq_tol(trial.ratio_low, 0.3, 1e-9);
    ck_assert_double_eq_tol(trial.ratio_high, 0.9, 1e-9);
    ck_assert_uint_eq(trial.verdict, TA_TRIAL_GAIN);
    ck_assert_uint_eq(judged(times_ms, 8).verdict, TA_NO_TRIAL);
}
END_TEST

TEST_CASE(trials, equal_orders_are_noise_in_49_of_50_trials,
          a_fifth_gained_or_lost_is_found_in_that_noise,
          the_orders_take_turns_to_go_first)
