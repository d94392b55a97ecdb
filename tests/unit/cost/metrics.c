#include "lib/base/alloc.h"
#include "lib/graph/builder.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

START_TEST(every_metric_of_a_case_worked_by_hand)
{
    /* Ranks 0 and 1 are on n0, 2 on n1, and 3 on n3. Links in use: n0 up 40,
     * n1 down 10, n3 down 30, n3 up 5 and n0 down 5, at 4 GB/s; on the ring
     * 40, 30 and 30 going up and three times 5 coming back, at 1 GB/s. */
    static const struct ta_flow flows[] = {
        {0, 1, 100, 7}, {0, 2, 10, 1}, {1, 3, 30, 2}, {3, 0, 5, 4}};
    static const double expected[TA_METRICS] = {
        [TA_METRIC_WH] = 10 * 3 + 35 * 5,
        [TA_METRIC_TH] = 1 * 3 + 6 * 5,
        [TA_METRIC_MC] = 40e-9,
        [TA_METRIC_MMC] = 4,
        [TA_METRIC_AC] = (90e-9 / 4 + 115e-9) / 11,
        [TA_METRIC_AMC] = 33.0 / 11,
        [TA_METRIC_ICV] = 45,
        [TA_METRIC_ICM] = 7,
        [TA_METRIC_MNRV] = 30,
        [TA_METRIC_MNRM] = 4,
        [TA_METRIC_TV] = 145,
        [TA_METRIC_TM] = 14,
        [TA_METRIC_MSV] = 110,
        [TA_METRIC_MSM] = 8,
        [TA_METRIC_FWH] = 115,
        [TA_METRIC_FMC] = 40e-9,
        [TA_METRIC_FMMC] = 4,
        [TA_METRIC_BOB] = 45e-9,
    };
    struct fixture fixture;
    size_t counts[4];

    fixture_init(&fixture,
                 ta_traffic_from_flows(4, flows, TA_COUNT(flows), NULL), RING,
                 "n[0,1,3]", "2,1,1");
    const double *value = fixture_measure(&fixture);

    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        ck_assert_double_eq_tol(value[m], expected[m], expected[m] * 1e-12);
    const struct ta_class_load *ring = fixture_class(&fixture, "x");

    ck_assert_uint_eq(ring->links, 6);
    ck_assert(ring->min_bytes == 5 && ring->max_bytes == 40 &&
              ring->max_messages == 4);
    ck_assert_double_eq_tol(ring->mean_bytes, 115.0 / 6, 1e-12);
    ta_class_load_histogram(ring, 40, counts, 4);
    ck_assert_mem_eq(counts, ((size_t[]){3, 0, 2, 1}), sizeof(counts));
    ta_class_load_histogram(ring, 20, counts, 4);
    ck_assert_mem_eq(counts, ((size_t[]){3, 0, 0, 3}), sizeof(counts));
    fixture_clear(&fixture);
}
END_TEST

START_TEST(metrics_agree_with_the_score_and_the_links)
{
    static const char *const machines[] = {NULL, TORUS, TREE,
                                           DRAGONFLY("indirect")};

    for (size_t m = 0; m < TA_COUNT(machines); m++) {
        struct fixture fixture;
        struct ta_score score;
        double on_links = 0;

        fixture_init(&fixture, random_traffic(100, 600, m), machines[m],
                     "n[3-42]", NULL);
        const double *value = fixture_measure(&fixture);

        ck_assert(!ta_score_placement(fixture.traffic, fixture.allocation,
                                      fixture.node_of, &score, NULL));
        ck_assert_double_eq_tol(value[TA_METRIC_WH] / score.hop_bytes, 1,
                                1e-12);
        ck_assert_double_eq_tol(value[TA_METRIC_ICV], score.internode_bytes,
                                0.5);
        ck_assert_double_eq_tol(value[TA_METRIC_MC], score.max_congestion,
                                1e-15);
        ck_assert_double_eq_tol(value[TA_METRIC_FMC],
                                score.max_fabric_congestion, 1e-15);
        for (unsigned c = 0; c < fixture.metrics->classes; c++)
            on_links += fixture.metrics->class_load[c].mean_bytes *
                        (double)fixture.metrics->class_load[c].links;
        ck_assert_double_eq_tol(on_links / score.hop_bytes, 1, 1e-9);
        fixture_clear(&fixture);
    }
}
END_TEST

START_TEST(nodes_that_the_machine_lacks_have_their_own_class)
{
    struct fixture fixture;

    fixture_init(&fixture, pattern_traffic("stencil:4"), TREE, "n0,stranger",
                 NULL);
    fixture_measure(&fixture);
    ck_assert_uint_eq(fixture_class(&fixture, "unknown")->links, 4);
    ck_assert_uint_eq(fixture_class(&fixture, "node")->links, 0);
    fixture_clear(&fixture);
}
END_TEST

START_TEST(names_and_keys_find_their_metric)
{
    enum ta_metric found;

    for (enum ta_metric m = 0; m < TA_METRICS; m++) {
        ck_assert(!ta_metric_parse(ta_metric_info(m)->name, &found, NULL) &&
                  found == m);
        ck_assert(!ta_metric_parse(ta_metric_info(m)->key, &found, NULL) &&
                  found == m);
    }
    ck_assert(ta_metric_parse("hops", &found, NULL));
}
END_TEST

TEST_CASE(metrics, every_metric_of_a_case_worked_by_hand,
          metrics_agree_with_the_score_and_the_links,
          nodes_that_the_machine_lacks_have_their_own_class,
          names_and_keys_find_their_metric)
