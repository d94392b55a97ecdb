#include <string.h>

#include "lib/base/alloc.h"
#include "lib/graph/access.h"
#include "lib/graph/builder.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

static const uint32_t paper_order[21] = {0, 4, 1, 0, 4, 1, 5, 2, 3, 4, 1,
                                         3, 2, 5, 4, 2, 5, 4, 0, 4, 1};

START_TEST(setmatch_finds_the_optimum_of_the_papers_matrix)
{
    struct fixture fixture;

    fixture_init(&fixture, ta_access_from_order(6, paper_order, 21, 1, NULL),
                 NULL, "n[0-1]", NULL);
    double best = fixture_optimum(&fixture, TA_METRIC_BOB);

    ck_assert_double_eq(fixture_map(&fixture, "setmatch", NULL)[TA_METRIC_BOB],
                        best);
    ck_assert(fixture.node_of[0] == fixture.node_of[1] &&
              fixture.node_of[0] == fixture.node_of[4]);
    fixture_clear(&fixture);
}
END_TEST

START_TEST(setmatch_keeps_shuffled_rows_of_tiles_whole)
{
    struct fixture fixture;

    /* A row's boundaries weigh 14 or 15, and the one between two rows 1. */
    fixture_init(&fixture,
                 pattern_traffic("tileio:16x16,lines=15,bytes=15,shuffle=3"),
                 NULL, "n[0-7]", NULL);
    ck_assert_double_le(fixture_map(&fixture, "setmatch", NULL)[TA_METRIC_ICV],
                        2 * 15);
    ck_assert_double_gt(
        fixture_map(&fixture, "setmatch", "threshold=0.05")[TA_METRIC_ICV],
        2 * 15);
    fixture_clear(&fixture);
}
END_TEST

START_TEST(setmatch_gives_the_largest_set_the_largest_node)
{
    static const struct ta_flow flows[] = {
        {0, 5, 9, 1}, {1, 2, 9, 1}, {2, 4, 9, 1}, {4, 6, 9, 1}};
    static const uint32_t expected[] = {2, 1, 1, 0, 1, 2, 1};
    struct fixture fixture;

    fixture_init(&fixture,
                 ta_traffic_from_flows(7, flows, TA_COUNT(flows), NULL), NULL,
                 "n[0-2]", "1,4,2");
    fixture_map(&fixture, "setmatch", NULL);
    ck_assert_mem_eq(fixture.node_of, expected, sizeof(expected));
    fixture_clear(&fixture);
}
END_TEST

START_TEST(the_cost_is_bytes_over_measured_bandwidth)
{
    static const struct ta_flow flows[] = {
        {0, 1, 8e9, 1}, {1, 2, 3e9, 1}, {3, 0, 20e9, 1}};
    struct fixture fixture;

    fixture_init(&fixture,
                 ta_traffic_from_flows(4, flows, TA_COUNT(flows), NULL), MATRIX,
                 "n[0-2]", "2,1,1");
    ck_assert_double_eq_tol(fixture_measure(&fixture)[TA_METRIC_BOB],
                            8.0 / 8 + 3.0 / 1 + 20.0 / 4, 1e-9);
    fixture_clear(&fixture);
}
END_TEST

START_TEST(mpipp_ends_where_no_swap_gains)
{
    unsigned optimal = 0;

    for (unsigned seed = 0; seed < 6; seed++) {
        struct fixture fixture;

        fixture_init(&fixture, random_traffic(8, 20, seed), MATRIX, "n[0-3]",
                     NULL);
        double best = fixture_optimum(&fixture, TA_METRIC_BOB);
        double start = fixture_map(&fixture, "random", NULL)[TA_METRIC_BOB];
        double once = fixture_map(&fixture, "mpipp", "passes=1")[TA_METRIC_BOB];
        double found = fixture_map(&fixture, "mpipp", NULL)[TA_METRIC_BOB];

        ck_assert(best <= found && found <= once && once <= start);
        ck_assert_double_ge(fixture_best_swap(&fixture, TA_METRIC_BOB),
                            found * (1 - 1e-5));
        optimal += found <= best * (1 + 1e-9);
        fixture_clear(&fixture);
    }
    ck_assert_uint_ge(optimal, 3);
}
END_TEST

TEST_CASE(io, setmatch_finds_the_optimum_of_the_papers_matrix,
          setmatch_keeps_shuffled_rows_of_tiles_whole,
          setmatch_gives_the_largest_set_the_largest_node,
          the_cost_is_bytes_over_measured_bandwidth,
          mpipp_ends_where_no_swap_gains)
