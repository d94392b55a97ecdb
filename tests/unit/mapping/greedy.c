#include <math.h>

#include "lib/base/alloc.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

#define SLACK (1 + 1e-9)

static const char *const machines[] = {TORUS, TREE, DRAGONFLY("direct"),
                                       DRAGONFLY("indirect")};

/* Returns whether the refinement gained. */
static bool check_refinement(struct fixture *fixture, const char *algorithm,
                             enum ta_metric own, enum ta_metric overall)
{
    const double *value = fixture_map(fixture, "greedy", NULL);
    double own_before = value[own];
    double overall_before = value[overall];
    double between_nodes = value[TA_METRIC_ICV];

    value = fixture_map(fixture, algorithm, NULL);
    ck_assert_double_le(value[own], own_before * SLACK);
    ck_assert_double_le(value[overall], overall_before * SLACK);
    ck_assert_double_eq(value[TA_METRIC_ICV], between_nodes);
    return value[own] * SLACK < own_before;
}

START_TEST(no_refinement_worsens_its_objective)
{
    unsigned gains[3] = {0};

    for (unsigned seed = 0; seed < 24; seed++) {
        struct fixture fixture;

        fixture_init(&fixture, random_traffic(60, 60 + 10 * seed, seed),
                     machines[seed % TA_COUNT(machines)],
                     "n[2-9,20-27,30,41,50-55]",
                     seed % 3 ? NULL : "1(x8),3(x14),5(x2)");
        gains[0] += check_refinement(&fixture, "greedy-wh", TA_METRIC_FWH,
                                     TA_METRIC_WH);
        gains[1] += check_refinement(&fixture, "greedy-mc", TA_METRIC_FMC,
                                     TA_METRIC_MC);
        gains[2] += check_refinement(&fixture, "greedy-mmc", TA_METRIC_FMMC,
                                     TA_METRIC_MMC);
        fixture_clear(&fixture);
    }
    for (size_t i = 0; i < TA_COUNT(gains); i++)
        ck_assert_uint_ge(gains[i], 18);
}
END_TEST

START_TEST(greedy_keeps_the_better_of_its_two_starts)
{
    unsigned differences = 0;

    for (unsigned seed = 0; seed < 8; seed++) {
        struct fixture fixture;

        fixture_init(&fixture, random_traffic(64, 200, seed), TORUS, "n[0-31]",
                     NULL);
        double none = fixture_map(&fixture, "greedy", "nbfs=0")[TA_METRIC_WH];
        double one = fixture_map(&fixture, "greedy", "nbfs=1")[TA_METRIC_WH];

        ck_assert_double_eq(fixture_map(&fixture, "greedy", NULL)[TA_METRIC_WH],
                            fmin(none, one));
        differences += none != one;
        fixture_clear(&fixture);
    }
    ck_assert_uint_gt(differences, 0);
}
END_TEST

START_TEST(greedy_unwinds_a_shuffled_ring)
{
    struct fixture fixture;

    fixture_init(&fixture, pattern_traffic("stencil:64,shuffle=5"), RING,
                 "n[0-63]", NULL);
    const double *value = fixture_map(&fixture, "greedy", NULL);

    ck_assert_double_eq(value[TA_METRIC_FWH], value[TA_METRIC_TV]);
    fixture_clear(&fixture);
}
END_TEST

START_TEST(without_its_limits_refinement_leaves_no_swap_that_gains)
{
    for (unsigned seed = 0; seed < 6; seed++) {
        struct fixture fixture;

        fixture_init(&fixture, random_traffic(16, 50, seed),
                     machines[seed % TA_COUNT(machines)],
                     "n[0-3,9,17-20,33,40-45]", NULL);
        double hops = fixture_map(&fixture, "greedy-wh",
                                  "candidates=16,min-gain=0")[TA_METRIC_WH];

        ck_assert_double_ge(fixture_best_swap(&fixture, TA_METRIC_WH),
                            hops * (1 - 1e-5));
        double busiest =
            fixture_map(&fixture, "greedy-mc", "candidates=16")[TA_METRIC_FMC];

        ck_assert_double_ge(fixture_best_swap(&fixture, TA_METRIC_FMC) * SLACK,
                            busiest);
        fixture_clear(&fixture);
    }
}
END_TEST

START_TEST(refinements_come_near_the_optimum_of_small_cases)
{
    static const struct {
        const char *algorithm;
        enum ta_metric metric;
    } methods[] = {{"greedy-wh", TA_METRIC_WH},
                   {"greedy-mc", TA_METRIC_FMC},
                   {"greedy-mmc", TA_METRIC_FMMC}};

    for (size_t m = 0; m < TA_COUNT(methods); m++) {
        unsigned optimal = 0;
        double excess = 0;

        for (unsigned seed = 0; seed < 10; seed++) {
            struct fixture fixture;

            fixture_init(&fixture, random_traffic(6, 14, seed), TORUS,
                         "n[0,2,7,21,38,60]", NULL);
            double best = fixture_optimum(&fixture, methods[m].metric);
            double found = fixture_map(&fixture, methods[m].algorithm,
                                       NULL)[methods[m].metric];

            ck_assert_double_ge(found * SLACK, best);
            excess += found / best - 1;
            optimal += found <= best * SLACK;
            fixture_clear(&fixture);
        }
        ck_assert_uint_ge(optimal, 4);
        ck_assert_double_lt(excess / 10, 0.2);
    }
}
END_TEST

TEST_CASE(greedy, no_refinement_worsens_its_objective,
          greedy_keeps_the_better_of_its_two_starts,
          greedy_unwinds_a_shuffled_ring,
          without_its_limits_refinement_leaves_no_swap_that_gains,
          refinements_come_near_the_optimum_of_small_cases)
