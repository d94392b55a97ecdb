#include <math.h>
#include <stdlib.h>

#include "lib/base/random.h"
#include "lib/stats/nnls.h"
#include "lib/stats/stats.h"
#include "tests/unit/runner.h"

static double p_of(const double *a, size_t a_count, const double *b,
                   size_t b_count)
{
    struct ta_control reference;
    double p = -1;

    ck_assert(!ta_control_init(&reference, a, a_count, NULL));
    ck_assert(!ta_stats_rank_test(&reference, b, b_count, &p, NULL));
    free(reference.sorted);
    return p;
}

START_TEST(quartiles_interpolate)
{
    struct ta_summary s;

    ck_assert(!ta_stats_summarise((double[]){8, 2, 4, 1}, 4, &s, NULL));
    ck_assert(s.min == 1 && s.q1 == 1.75 && s.median == 3 && s.q3 == 5 &&
              s.max == 8);
}
END_TEST

START_TEST(the_rank_test_counts_arrangements)
{
    const double low[] = {1, 2, 3, 4, 5};

    /* Of the 252 ways to choose five of ten, two are this far apart... */
    ck_assert_double_eq_tol(p_of(low, 5, (double[]){6, 7, 8, 9, 10}, 5),
                            2.0 / 252, 1e-12);
    /* ...and two more are one exchange from that. */
    ck_assert_double_eq_tol(p_of(low, 5, (double[]){4.5, 7, 8, 9, 10}, 5),
                            4.0 / 252, 1e-12);
    ck_assert_double_eq_tol(
        p_of((double[]){1, 1, 1}, 3, (double[]){2, 2, 2}, 3), 0.1, 1e-12);
    ck_assert_double_eq(p_of(low, 5, low, 5), 1);
}
END_TEST

START_TEST(noise_passes_for_a_difference_one_time_in_twenty)
{
    struct ta_random random = {1};

    /* Both the exact test and the approximation. */
    for (size_t rounds = 10; rounds <= 30; rounds += 20) {
        unsigned alarms = 0;

        for (int trial = 0; trial < 1000; trial++) {
            double times[60];

            for (size_t i = 0; i < 2 * rounds; i++)
                times[i] = -log(1 - ta_random_unit(&random));
            alarms += p_of(times, rounds, times + rounds, rounds) < 0.05;
        }
        ck_assert_msg(alarms >= 25 && alarms <= 70, "%u in 1000", alarms);
    }
}
END_TEST

START_TEST(holm_raises_the_smallest_most)
{
    double p[] = {0.04, 0.01, 0.03, 0.6};

    ck_assert(!ta_stats_holm(p, 4, NULL));
    ck_assert_double_eq_tol(p[1], 0.04, 1e-12);
    ck_assert_double_eq_tol(p[2], 0.09, 1e-12);
    ck_assert_double_eq_tol(p[0], 0.09, 1e-12);
    ck_assert_double_eq_tol(p[3], 0.6, 1e-12);
}
END_TEST

START_TEST(spearman_looks_only_at_order)
{
    const double x[] = {1, 2, 3, 4, 5};
    double rho;

    ck_assert(
        !ta_stats_spearman(x, (double[]){1, 8, 27, 125, 64}, 5, &rho, NULL));
    ck_assert_double_eq_tol(rho, 0.9, 1e-12);
    ck_assert(!ta_stats_spearman(x, (double[]){7, 7, 7, 7, 7}, 5, &rho, NULL));
    ck_assert_double_eq(rho, 0);
}
END_TEST

#define COLUMNS 8
#define MAX_ROWS 24

/* At the optimum, no column can lower the error by growing, nor by shrinking
 * if it is in use. */
static void check_optimal(const double *a, const double *b, size_t rows,
                          const double *x)
{
    for (size_t j = 0; j < COLUMNS; j++) {
        double slope = 0;

        for (size_t i = 0; i < rows; i++) {
            double residual = b[i];

            for (size_t k = 0; k < COLUMNS; k++)
                residual -= a[i * COLUMNS + k] * x[k];
            slope += a[i * COLUMNS + j] * residual;
        }
        ck_assert_double_ge(x[j], 0);
        ck_assert_double_lt(x[j] > 0 ? fabs(slope) : slope, 1e-6);
    }
}

START_TEST(nnls_is_optimal_even_with_few_rows_and_equal_columns)
{
    struct ta_random random = {2};

    for (int trial = 0; trial < 300; trial++) {
        size_t rows = 2 + ta_random_below(&random, MAX_ROWS - 1);
        double a[MAX_ROWS * COLUMNS];
        double b[MAX_ROWS];
        double x[COLUMNS];

        for (size_t i = 0; i < rows; i++) {
            double *row = &a[i * COLUMNS];

            for (size_t j = 0; j < COLUMNS; j++)
                row[j] = ta_random_unit(&random) - 0.4;
            row[5] = row[0];
            row[6] = row[1] + row[2];
            row[7] = 0;
            b[i] = ta_random_unit(&random) - 0.3;
        }
        ta_nnls_solve(a, b, rows, COLUMNS, x);
        check_optimal(a, b, rows, x);
    }
}
END_TEST

START_TEST(large_samples_allow_for_ties)
{
    double a[30];
    double b[20];

    for (int i = 0; i < 30; i++)
        a[i] = i % 7;
    for (int i = 0; i < 20; i++)
        b[i] = 2 + i % 6;
    /* From the variance of the 50 mean ranks themselves. */
    ck_assert_double_eq_tol(p_of(a, 30, b, 20), 0.0188557253, 1e-9);
    ck_assert_double_eq_tol(p_of(b, 20, a, 30), 0.0188557253, 1e-9);
}
END_TEST

TEST_CASE(statistics, quartiles_interpolate, the_rank_test_counts_arrangements,
          large_samples_allow_for_ties,
          noise_passes_for_a_difference_one_time_in_twenty,
          holm_raises_the_smallest_most, spearman_looks_only_at_order,
          nnls_is_optimal_even_with_few_rows_and_equal_columns)
