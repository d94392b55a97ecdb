/* Graphs and scores, against figures worked out by hand. */
#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/graph/builder.h"
#include "lib/graph/graph.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

static struct ta_traffic *four_flows(void)
{
    static const struct ta_flow flows[] = {{2, 0, 1e9, 0}, {0, 2, 3e9, 0},
                                           {0, 1, 5e9, 0}, {3, 3, 9e9, 0},
                                           {0, 2, 1e9, 0}, {1, 3, 2e9, 0}};

    return ta_traffic_from_flows(4, flows, TA_COUNT(flows), NULL);
}

/* Returns the norm of the links. */
static double expect_score(const char *machine, const char *nodes,
                           const double wanted[4])
{
    struct fixture fixture;
    struct ta_score score;

    fixture_init(&fixture, four_flows(), machine, nodes, NULL);
    ck_assert_int_eq(ta_score_placement(fixture.traffic, fixture.allocation,
                                        fixture.node_of, &score, NULL),
                     0);
    ck_assert_double_eq_tol(score.hop_bytes, wanted[0], 1);
    ck_assert_double_eq_tol(score.internode_bytes, wanted[1], 1);
    ck_assert_double_eq_tol(score.max_congestion, wanted[2], 1e-9);
    ck_assert_double_eq_tol(score.max_fabric_congestion, wanted[3], 1e-9);
    fixture_clear(&fixture);
    return score.congestion_norm;
}

/* On two nodes, 6 GB go one way and 1 GB comes back. */
START_TEST(scores_follow_the_routes)
{
    expect_score(TREE, "n0", (double[]){0, 0, 0, 0});
    double norm = expect_score(TREE, "n[0,1]", (double[]){14e9, 7e9, 1.5, 0});

    ck_assert_double_eq_tol(
        norm, pow(2 * pow(1.5, 8) + 2 * pow(0.25, 8), 0.125), 1e-12);
    expect_score(TREE, "n[0,4]", (double[]){28e9, 7e9, 3, 3});
    expect_score(RING, "n[0,61]", (double[]){35e9, 7e9, 6, 6});
    expect_score(NULL, "a,b", (double[]){14e9, 7e9, 0.48, 0});
}
END_TEST

START_TEST(a_node_that_the_machine_lacks_is_farthest)
{
    const char *const names[] = {"n0", "stranger"};
    struct ta_warnings warnings = {0};
    struct fixture fixture;

    expect_score(TREE, "n0,stranger", (double[]){42e9, 7e9, 1.5, 0});
    fixture_init(&fixture, four_flows(), TREE, "n0", NULL);
    ta_allocation_destroy(
        ta_allocation_create(fixture.machine, names, 2, &warnings, NULL));
    ck_assert_str_eq(warnings.lines[0],
                     "the machine lacks 1 of the 2 nodes, stranger first; they "
                     "count as farthest away");
    fixture_clear(&fixture);
}
END_TEST

START_TEST(a_graph_joins_both_directions)
{
    struct ta_traffic *traffic = four_flows();
    struct ta_graph *graph = ta_graph_from_traffic(traffic, NULL);
    struct ta_graph *folded =
        ta_graph_fold(graph, (uint32_t[]){0, 0, 1, 1}, 2, NULL);

    ck_assert_mem_eq(graph->first, ((size_t[]){0, 2, 4, 5, 6}),
                     5 * sizeof(size_t));
    ck_assert_mem_eq(graph->peer, ((uint32_t[]){1, 2, 0, 3, 0, 1}),
                     6 * sizeof(uint32_t));
    ck_assert(graph->weight[1] == 5e9F && graph->sent[1] == 4e9F &&
              graph->sent[2] == 0);
    ck_assert_uint_eq(folded->first[2], 2);
    ck_assert_float_eq_tol(folded->weight[0], 7e9F, 1e4F);
    ck_assert_float_eq_tol(folded->sent[1], 1e9F, 1e4F);

    ck_assert(!ta_graph_prune(graph, 0.1));
    ck_assert(ta_graph_prune(graph, 0.2));
    ck_assert_mem_eq(graph->first, ((size_t[]){0, 2, 3, 4, 4}),
                     5 * sizeof(size_t));
    ta_graph_destroy(folded);
    ta_graph_destroy(graph);
    ta_traffic_destroy(traffic);
}
END_TEST

TEST_CASE(model, scores_follow_the_routes,
          a_node_that_the_machine_lacks_is_farthest,
          a_graph_joins_both_directions)
