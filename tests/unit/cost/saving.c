#include "lib/cost/saving.h"

#include "tests/unit/runner.h"

static const struct ta_score before = {
    .hop_bytes = 100,
    .max_congestion = 10,
    .forecast = {.seconds = 2, .exact_hop_bytes = 10, .exact_congestion = 1}};

static struct ta_score after_at(double ratio)
{
    return (struct ta_score){.hop_bytes = 8,
                             .max_congestion = 5,
                             .forecast = {.priced = true,
                                          .seconds = 2 * ratio,
                                          .long_run_ratio = ratio,
                                          .worst_ratio = ratio}};
}

static void assert_line(const struct ta_score *after, const char *expected)
{
    struct ta_words line = ta_saving_line(&before, after);

    ck_assert_str_eq(line.text, expected);
}

START_TEST(time_comes_first_where_there_is_a_forecast)
{
    struct ta_score after = after_at(0.75);

    assert_line(&after,
                "communication time -25%, hop-bytes -92%, busiest link -50%");
    after.forecast.run_s = 10;
    after.forecast.mpi_s = 5;
    after.forecast.long_run_ratio = 0.5;
    after.forecast.guesses_bandwidth = true;
    assert_line(&after, "communication time -25% (saves 500 ms, 5.0% of the "
                        "recorded run, -50% in a long run, by guessed "
                        "bandwidths), hop-bytes -92%, busiest link -50%");
    after.forecast = (struct ta_forecast){0};
    assert_line(&after, "hop-bytes -92%, busiest link -50%");
}
END_TEST

START_TEST(no_more_is_saved_than_the_run_spent_in_mpi)
{
    struct ta_score after = after_at(0.25);

    after.forecast.run_s = 1;
    after.forecast.mpi_s = 0.4;
    ck_assert_double_eq_tol(ta_saving_of(&before, &after).seconds, 0.3, 1e-9);
}
END_TEST

START_TEST(guessed_pairs_are_no_gain)
{
    struct ta_score after = after_at(0.9);

    after.forecast.guesses_pairs = true;
    after.forecast.exact_hop_bytes = 9;
    after.forecast.exact_congestion = 1;
    assert_line(&after, "communication time -10%, hop-bytes -10%, busiest link "
                        "0% outside collectives");
    after.hop_bytes = 120;
    after.max_congestion = 11;
    assert_line(&after,
                "communication time -10%, hop-bytes +20%, busiest link +10%");
}
END_TEST

START_TEST(each_drawback_is_named)
{
    struct ta_score after = after_at(0.9);

    ck_assert_int_eq(ta_saving_drawback(&before, &after), TA_DRAWBACK_NONE);
    after.forecast.worst_ratio = 1.2;
    ck_assert_int_eq(ta_saving_drawback(&before, &after), TA_DRAWBACK_MAY_LOSE);
    after = after_at(1.2);
    ck_assert_int_eq(ta_saving_drawback(&before, &after), TA_DRAWBACK_SLOWER);
    after.forecast.overloads = true;
    after.forecast.passed_over = ta_saving_drawback(&before, &after);

    struct ta_words why = ta_saving_why_none(&after);

    ck_assert_str_eq(why.text, "no better order was found: one with fewer "
                               "hop-bytes would overload a node");
}
END_TEST

TEST_CASE(saving, time_comes_first_where_there_is_a_forecast,
          no_more_is_saved_than_the_run_spent_in_mpi, guessed_pairs_are_no_gain,
          each_drawback_is_named)
