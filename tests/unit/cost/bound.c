/* The lower bounds, against every placement of small problems. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/buffer.h"
#include "lib/base/random.h"
#include "lib/cost/bound.h"
#include "lib/cost/score.h"
#include "tests/unit/fixture.h"

#define SWITCHES                                                               \
    "network: graph\nswitches:\n- {name: a, nodes: 'n[0-1]'}\n"                \
    "- {name: b, nodes: 'n[2-4]'}\n- {name: c, nodes: 'n[5-7]'}\n"             \
    "- {name: 't[0-1]'}\nlinks:\n"

static const char *const machines[] = {
    NULL,
    TORUS,
    RING,
    TREE,
    DRAGONFLY("direct"),
    DRAGONFLY("indirect"),
    DRAGONFLY("adaptive"),
    MATRIX,                               /* which lacks half of the nodes */
    SWITCHES "- {from: 'a,b', to: t0}\n", /* c is an island */
    SWITCHES "- {from: 'a,b,c', to: 't[0-1]'}\n",
    SWITCHES "- {from: 'a,b', to: t0}\n- {node: n2, to: c, bandwidth: 3}\n",
};

static struct ta_bound bound_of(const struct fixture *fixture)
{
    struct ta_bound bound;

    ck_assert_int_eq(ta_bound_find(fixture->traffic, NULL, fixture->allocation,
                                   fixture->node_of, &bound, NULL),
                     0);
    return bound;
}

/* Lower `least` by each way to fill the nodes from this rank on. */
static void try_all(struct fixture *fixture, uint32_t rank, uint32_t *room,
                    struct ta_bound *least)
{
    struct ta_score score;

    if (rank == fixture->traffic->ranks) {
        ta_score_placement(fixture->traffic, fixture->allocation,
                           fixture->node_of, &score, NULL);
        least->hop_bytes = fmin(least->hop_bytes, score.hop_bytes);
        least->max_congestion =
            fmin(least->max_congestion, score.max_congestion);
        return;
    }
    for (uint32_t n = 0; n < fixture->allocation->nodes; n++) {
        if (!room[n])
            continue;
        room[n]--;
        fixture->node_of[rank] = n;
        try_all(fixture, rank + 1, room, least);
        room[n]++;
    }
}

static struct ta_bound optimum_of(struct fixture *fixture)
{
    struct ta_bound least = {INFINITY, INFINITY};
    uint32_t room[8] = {0};

    for (uint32_t r = 0; r < fixture->traffic->ranks; r++)
        room[fixture->node_of[r]]++;
    try_all(fixture, 0, room, &least);
    return least;
}

/* Sparse, dense, a grid, or sparse with a clique. */
static struct ta_traffic *any_traffic(uint32_t ranks, unsigned kind,
                                      struct ta_random *random)
{
    static const uint32_t members[] = {0, 2, 3, 4, 5};
    char pattern[80];

    if (kind == 2) {
        snprintf(
            pattern, sizeof(pattern), "stencil:2x%u,periodic=%s,weights=%ux%u",
            ranks / 2, ta_random_below(random, 2) ? "yes" : "no",
            1 + ta_random_below(random, 5), 1 + ta_random_below(random, 5));
        return pattern_traffic(pattern);
    }
    struct ta_traffic *traffic =
        random_traffic(ranks, kind == 1 ? 150 : 12, ta_random_next(random));

    if (kind == 3) {
        ta_cliques_init(&traffic->cliques, 1, TA_COUNT(members), NULL);
        ta_cliques_add(&traffic->cliques,
                       (struct ta_clique){members, TA_COUNT(members), 9e4, 0});
    }
    return traffic;
}

START_TEST(no_placement_beats_the_bounds_on_any_network)
{
    static const struct {
        uint32_t ranks;
        uint32_t nodes;
        const char *counts;
    } shapes[] = {{6, 6, "1,1,1,1,1,1"},
                  {6, 4, "2,1,2,1"},
                  {8, 3, "3,1,4"},
                  {8, 3, "3,3,2"},
                  {10, 2, "5,5"}};
    struct ta_random random = {11};
    double closeness = 0;
    int rounds = 0;

    for (; rounds < (int)TA_COUNT(machines) * 20; rounds++) {
        size_t machine = (size_t)rounds % TA_COUNT(machines);
        size_t turn = (size_t)rounds / TA_COUNT(machines);
        size_t shape = turn % TA_COUNT(shapes);
        uint32_t spread = machine >= 1 && machine <= 6 && turn % 3 ? 5 : 1;
        uint32_t order[] = {0, 1, 2, 3, 4, 5, 6, 7};
        struct ta_buffer nodes = {0};
        struct fixture fixture;

        ta_random_shuffle(&random, order, TA_COUNT(order));
        for (uint32_t n = 0; n < shapes[shape].nodes; n++)
            ta_buffer_printf(&nodes, "%sn%u", n ? "," : "", spread * order[n]);
        fixture_init(&fixture,
                     any_traffic(shapes[shape].ranks, turn % 4, &random),
                     machines[machine], nodes.data, shapes[shape].counts);
        struct ta_bound bound = bound_of(&fixture);
        struct ta_bound least = optimum_of(&fixture);

        ck_assert_double_le(bound.hop_bytes, least.hop_bytes);
        ck_assert_double_le(bound.max_congestion, least.max_congestion);
        closeness += least.hop_bytes ? bound.hop_bytes / least.hop_bytes : 1;
        ta_buffer_clear(&nodes);
        fixture_clear(&fixture);
    }
    /* A bound of 0 would pass the above. */
    ck_assert_double_gt(closeness / rounds, 0.6);
}
END_TEST

/* Too large for brute force, but the best order is known: boxes. */
START_TEST(the_bounds_are_met_by_cubes_and_by_whole_groups)
{
    static const struct {
        const char *pattern;
        const char *nodes;
        double hop_bytes;
    } cases[] = {
        /* 27 cubes, each with 6 faces of 16 ranks. */
        {"stencil:12x12x12,bytes=1000", "n[0-26]", 27 * 6 * 16 * 1000 * 2},
        /* 3 cuts of 12 pairs along each axis, both ways. */
        {"stencil:12x12,periodic=no,bytes=1000", "n[0-15]",
         2 * 3 * 12 * 2 * 1000 * 2},
        /* Each rank has 12 partners on other nodes. */
        {"alltoall:16,bytes=1000", "n[0-3]", 16 * 12 * 1000 * 2},
    };

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        struct fixture fixture;

        fixture_init(&fixture, pattern_traffic(cases[i].pattern), NULL,
                     cases[i].nodes, NULL);
        double bound = bound_of(&fixture).hop_bytes;

        ck_assert_double_le(bound, cases[i].hop_bytes);
        ck_assert_msg(ta_bound_is_met(cases[i].hop_bytes, bound), "%s: %f",
                      cases[i].pattern, bound);
        fixture_clear(&fixture);
    }
}
END_TEST

START_TEST(a_root_that_gathers_bounds_the_busiest_link)
{
    struct ta_flow flows[7];
    struct fixture fixture;

    for (uint32_t r = 0; r < TA_COUNT(flows); r++)
        flows[r] = (struct ta_flow){.from = r + 1, .bytes = 1e9 * (r + 1)};
    fixture_init(&fixture, ta_traffic_from_flows(8, flows, 7, NULL), TREE,
                 "n[0-3]", NULL);
    /* All but the heaviest come in at 4 GB/s. */
    ck_assert_double_eq_tol(bound_of(&fixture).max_congestion, 21.0 / 4, 1e-4);
    fixture_clear(&fixture);
}
END_TEST

START_TEST(many_nodes_are_bounded_by_the_room_on_each)
{
    struct fixture fixture;

    fixture_init(&fixture, pattern_traffic("stencil:2048,bytes=1000"),
                 "network: tree\nfanout: [32, 32]\nbandwidth: [8]\n"
                 "node_bandwidth: 4\nnodes: n[0-1023]\n",
                 "n[0-1023]", NULL);
    struct ta_bound bound = bound_of(&fixture);

    ck_assert_double_eq_tol(bound.hop_bytes, 1024 * 2 * 1000 * 2, 10);
    ck_assert_double_eq_tol(bound.max_congestion, 2000 / 4e9, 1e-12);
    fixture_clear(&fixture);
}
END_TEST

TEST_CASE(bound, no_placement_beats_the_bounds_on_any_network,
          the_bounds_are_met_by_cubes_and_by_whole_groups,
          a_root_that_gathers_bounds_the_busiest_link,
          many_nodes_are_bounded_by_the_room_on_each)
