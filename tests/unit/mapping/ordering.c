#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/random.h"
#include "lib/graph/builder.h"
#include "lib/mapping/papers/fiedler.h"
#include "lib/mapping/papers/join.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

#define LEAVES 12

static const char *const methods[] = {"spectral0", "spectral1", "rcm",
                                      "njtree0", "njtree1"};

static struct ta_graph *graph_of(struct ta_traffic *traffic)
{
    struct ta_graph *graph = ta_graph_from_traffic(traffic, NULL);

    ta_traffic_destroy(traffic);
    return graph;
}

/* Along an axis of n points with edges of weight w, a grid's slowest mode is
 * cos(pi (i + 1/2) / n), and its eigenvalue 2 w (1 - cos(pi / n)). */
static void check_fiedler(const char *pattern, uint32_t stride, uint32_t n,
                          double weight)
{
    struct ta_graph *graph = graph_of(pattern_traffic(pattern));
    double *vector = ta_alloc(graph->vertices, sizeof(*vector), NULL);
    double scale = sqrt(2.0 / graph->vertices);
    double eigenvalue;
    double error = 0;

    ck_assert(!ta_fiedler(
        graph, (struct ta_fiedler_limits){1e-8, 2000, TA_NO_DEADLINE}, vector,
        &eigenvalue, NULL));
    ck_assert_double_eq_tol(eigenvalue / (2 * weight * (1 - cos(M_PI / n))), 1,
                            1e-7);
    for (uint32_t v = 0; v < graph->vertices; v++)
        error = fmax(error, fabs(vector[v] -
                                 copysign(scale, vector[0]) *
                                     cos(M_PI * (v / stride % n + 0.5) / n)));
    ck_assert_double_lt(error, 1e-6);
    free(vector);
    ta_graph_destroy(graph);
}

START_TEST(the_fiedler_vector_is_the_known_one)
{
    check_fiedler("stencil:2,periodic=no,bytes=1", 1, 2, 2);
    check_fiedler("stencil:300,periodic=no,bytes=1", 1, 300, 2);
    check_fiedler("stencil:20x31,periodic=no,bytes=5", 1, 31, 10);
    /* Heavy edges along the longer axis turn the cut. */
    check_fiedler("stencil:20x31,periodic=no,bytes=5,weights=1x9", 31, 20, 10);
}
END_TEST

/* The paper's own way: search the whole matrix for each merge. */
static void join_by_brute_force(double cost[LEAVES][LEAVES], uint32_t *order)
{
    uint32_t leaves[LEAVES][LEAVES];
    uint32_t size[LEAVES];

    for (uint32_t i = 0; i < LEAVES; i++) {
        leaves[i][0] = i;
        size[i] = 1;
    }
    while (size[0] < LEAVES) {
        uint32_t x = 0;
        uint32_t y = 0;

        for (uint32_t i = 0; i < LEAVES; i++) {
            for (uint32_t j = i + 1; size[i] && j < LEAVES; j++) {
                if (size[j] && (x == y || cost[i][j] < cost[x][y])) {
                    x = i;
                    y = j;
                }
            }
        }
        for (uint32_t z = 0; z < LEAVES; z++)
            cost[x][z] = cost[z][x] = fmax(cost[x][z], cost[y][z]);
        for (uint32_t i = 0; i < size[y]; i++)
            leaves[x][size[x]++] = leaves[y][i];
        size[y] = 0;
    }
    for (uint32_t i = 0; i < LEAVES; i++)
        order[i] = leaves[0][i];
}

START_TEST(the_join_tree_is_that_of_brute_force)
{
    struct ta_map_options options = ta_map_defaults();
    struct ta_run run = {.options = &options};

    for (uint64_t seed = 0; seed < 20; seed++) {
        struct ta_random random = {seed};
        struct ta_flow flows[LEAVES * LEAVES];
        double cost[LEAVES][LEAVES] = {{0}};
        uint32_t expected[LEAVES];
        uint32_t order[LEAVES];
        size_t count = 0;

        for (uint32_t i = 0; i < LEAVES; i++) {
            for (uint32_t j = 0; j < i; j++) {
                cost[i][j] = cost[j][i] =
                    -1.0 - ta_random_below(&random, 1 << 24);
                flows[count++] = (struct ta_flow){i, j, -cost[i][j], 1};
            }
        }
        struct ta_graph *graph =
            graph_of(ta_traffic_from_flows(LEAVES, flows, count, NULL));

        ck_assert(!ta_join_order_graph(&run, graph, NULL, order, NULL));
        join_by_brute_force(cost, expected);
        ck_assert_mem_eq(order, expected, sizeof(order));
        ta_graph_destroy(graph);
    }
}
END_TEST

START_TEST(the_threshold_drops_the_lightest_edges)
{
    static const struct ta_flow flows[] = {
        {0, 1, 90, 1}, {1, 2, 4, 1}, {2, 3, 4, 1}, {3, 0, 2, 1}};
    static const struct {
        double share;
        size_t edges;
    } cases[] = {{1, 4}, {0.99, 4}, {0.95, 3}, {0.91, 3}, {0.9, 1}, {0, 0}};

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        struct ta_graph *graph =
            graph_of(ta_traffic_from_flows(4, flows, TA_COUNT(flows), NULL));

        ta_ordering_thin(graph, cases[i].share);
        ck_assert_uint_eq(graph->first[4], 2 * cases[i].edges);
        ta_graph_destroy(graph);
    }
}
END_TEST

START_TEST(a_shuffled_line_is_laid_along_shuffled_nodes)
{
    struct fixture fixture;

    fixture_init(&fixture,
                 pattern_traffic("stencil:64,periodic=no,bytes=1,shuffle=2"),
                 RING, "n[5,2,7,0,3,6,1,4]", NULL);
    for (size_t m = 0; m < 3; m++)
        ck_assert_double_eq(
            fixture_map(&fixture, methods[m], NULL)[TA_METRIC_FWH], 2 * 7);
    fixture_clear(&fixture);
}
END_TEST

START_TEST(cliques_stay_under_one_switch)
{
    struct fixture fixture;

    /* Four cliques of 8 ranks, on 4 leaves whose nodes are listed mixed up. */
    fixture_init(&fixture,
                 pattern_traffic("alltoall:4x8,weights=1x1000,shuffle=7"), TREE,
                 "n[0,20,4,40,1,21,5,41]", NULL);
    for (size_t m = 0; m < TA_COUNT(methods); m++) {
        const double *value = fixture_map(&fixture, methods[m], NULL);

        ck_assert_msg(value[TA_METRIC_FWH] < value[TA_METRIC_TV] / 100, "%s",
                      methods[m]);
    }
    fixture_clear(&fixture);
}
END_TEST

START_TEST(heavy_pairs_avoid_the_costlier_axis)
{
    /* A square of routers, whose links along y have half the bandwidth. */
    static const char nodes[] = "n[0,4,16,20]";
    static const char *const weighted[] = {"spectral1", "njtree0", "njtree1"};
    static const struct ta_flow flows[] = {{0, 3, 9, 1}, {1, 2, 9, 1}};
    struct fixture fixture;

    fixture_init(&fixture,
                 ta_traffic_from_flows(4, flows, TA_COUNT(flows), NULL), TORUS,
                 nodes, NULL);
    for (size_t m = 0; m < TA_COUNT(weighted); m++) {
        fixture_map(&fixture, weighted[m], NULL);
        ck_assert_uint_eq(fixture_class(&fixture, "y")->links, 0);
        fixture_map(&fixture, weighted[m], "x-cost=5");
        ck_assert_uint_eq(fixture_class(&fixture, "x")->links, 0);
    }
    fixture_clear(&fixture);
}
END_TEST

START_TEST(orders_follow_measured_bandwidths)
{
    static const struct ta_flow flows[] = {{0, 1, 4e9, 1}, {2, 3, 4e9, 1}};
    struct fixture fixture;

    fixture_init(&fixture,
                 ta_traffic_from_flows(4, flows, TA_COUNT(flows), NULL), MATRIX,
                 "n[0-3]", NULL);
    ck_assert_double_eq_tol(fixture_measure(&fixture)[TA_METRIC_BOB], 8, 1e-9);
    ck_assert_double_eq_tol(
        fixture_map(&fixture, "spectral1", NULL)[TA_METRIC_BOB], 2, 1e-9);
    ck_assert_double_eq_tol(
        fixture_map(&fixture, "njtree1", NULL)[TA_METRIC_BOB], 2, 1e-9);
    fixture_clear(&fixture);
}
END_TEST

TEST_CASE(ordering, the_fiedler_vector_is_the_known_one,
          the_join_tree_is_that_of_brute_force,
          the_threshold_drops_the_lightest_edges,
          a_shuffled_line_is_laid_along_shuffled_nodes,
          cliques_stay_under_one_switch, heavy_pairs_avoid_the_costlier_axis,
          orders_follow_measured_bandwidths)
