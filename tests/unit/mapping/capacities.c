/* auto overloads no node, and still finds what an expert would. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/graph/builder.h"
#include "lib/machine/time_model.h"
#include "lib/mapping/pmi_limit.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

#define MAX_FLOWS 6000

static struct fixture fixture;
static struct ta_capacities capacities;
static struct ta_flow flows[MAX_FLOWS];
static size_t flow_count;

static void limit(double (*load_of)(uint32_t rank))
{
    uint32_t ranks = fixture.traffic->ranks;
    double *load = ta_alloc(ranks, sizeof(*load), NULL);

    for (uint32_t r = 0; r < ranks; r++)
        load[r] = load_of(r);
    ck_assert(!ta_capacities_add(&capacities, "role", load, ranks,
                                 fixture.problem.initial,
                                 fixture.allocation->nodes, NULL));
    fixture.problem.capacities = &capacities;
}

static void clear(void)
{
    ta_capacities_clear(&capacities);
    fixture_clear(&fixture);
    flow_count = 0;
}

static void check(void *context, const uint32_t *node_of,
                  const struct ta_score *score)
{
    const struct ta_problem *problem = &fixture.problem;

    (void)context;
    (void)score;
    for (unsigned c = 0; c < capacities.count; c++) {
        double sum[64] = {0};

        for (uint32_t r = 0; r < fixture.traffic->ranks; r++)
            sum[node_of[r]] += capacities.at[c].load[r];
        for (size_t n = 0; n < TA_COUNT(sum); n++)
            ck_assert(sum[n] <= capacities.at[c].limit);
    }
    for (uint32_t r = 0; problem->pinned && r < fixture.traffic->ranks; r++)
        ck_assert(!problem->pinned[r] || node_of[r] == problem->initial[r]);
}

/* Check all that is offered, and the answer. */
static struct ta_map_result map(struct ta_map_options options, size_t map_bytes)
{
    struct ta_map_result result;
    struct ta_pmi_limit pmi_limit;

    options.better = check;
    ck_assert(!ta_map_pmi_limited(&fixture.problem, &options,
                                  (struct ta_pmi_budget){map_bytes, false},
                                  fixture.node_of, &result, &pmi_limit, NULL));
    check(NULL, fixture.node_of, NULL);
    return result;
}

static void link_ranks(uint32_t a, uint32_t b, double bytes)
{
    flows[flow_count++] = (struct ta_flow){a, b, bytes, 1};
    flows[flow_count++] = (struct ta_flow){b, a, bytes, 1};
}

/* On eight nodes under one switch. */
static void init_from_flows(void)
{
    fixture_init(&fixture, ta_traffic_from_flows(64, flows, flow_count, NULL),
                 NULL, "n[0-7]", NULL);
}

static void expect_as_good_as(uint32_t (*by_hand)(uint32_t rank))
{
    struct ta_map_options options = ta_map_defaults();
    struct ta_score best;

    for (uint32_t r = 0; r < fixture.traffic->ranks; r++)
        fixture.node_of[r] = by_hand(r);
    check(NULL, fixture.node_of, NULL);
    ta_score_placement(fixture.traffic, fixture.allocation, fixture.node_of,
                       &best, NULL);
    options.objective = TA_OBJECTIVE_HOPS;
    struct ta_map_result result = map(options, 0);

    ck_assert_double_lt(best.hop_bytes, result.before.hop_bytes);
    ck_assert_double_le(result.after.hop_bytes, best.hop_bytes);
    clear();
}

static double dense_middle(uint32_t rank)
{
    for (uint32_t stride = 1; stride < 64; stride *= 4)
        if (rank / stride % 4 % 3 == 0)
            return 1;
    return 4;
}

static uint32_t boxes(uint32_t rank)
{
    return rank / 2 % 2 + rank / 8 % 2 * 2 + rank / 32 * 4;
}

START_TEST(heavy_ranks_that_talk_most_stay_apart)
{
    for (uint32_t r = 0; r < 64; r++)
        for (uint32_t stride = 1; stride < 64; stride *= 4)
            if (r / stride % 4 < 3)
                link_ranks(r, r + stride,
                           dense_middle(r) + dense_middle(r + stride));
    init_from_flows();
    limit(dense_middle);
    expect_as_good_as(boxes);
}
END_TEST

static double is_server(uint32_t rank)
{
    return rank % 8 == 7;
}

static uint32_t columns(uint32_t rank)
{
    uint32_t client = rank - rank / 8;

    return is_server(rank) > 0 ? rank / 8 : (client % 14 * 4 + client / 14) / 7;
}

START_TEST(each_node_keeps_one_server)
{
    for (uint32_t c = 0; c < 56; c++) {
        uint32_t rank = c + c / 7;

        if (c % 14 < 13)
            link_ranks(rank, c + 1 + (c + 1) / 7, 100);
        if (c + 14 < 56)
            link_ranks(rank, rank + 16, 100);
        link_ranks(rank, rank | 7, 2);
    }
    init_from_flows();
    limit(is_server);
    expect_as_good_as(columns);
}
END_TEST

static double is_odd(uint32_t rank)
{
    return rank % 2;
}

static double is_even(uint32_t rank)
{
    return 1 - rank % 2;
}

static uint32_t squares(uint32_t rank)
{
    return rank / 4 % 4 + rank / 32 * 4;
}

START_TEST(two_programs_share_every_node)
{
    for (uint32_t r = 0; r < 64; r++) {
        if (r / 2 % 8 < 7)
            link_ranks(r, r + 2, 10);
        if (r + 16 < 64)
            link_ranks(r, r + 16, 10);
    }
    init_from_flows();
    limit(is_odd);
    limit(is_even);
    expect_as_good_as(squares);
}
END_TEST

/* Two interleaved grids of 8 x 8 x 8, of which a node should get a box each. */
START_TEST(large_overloads_move_in_whole_pieces)
{
    struct ta_map_options options = ta_map_defaults();

    for (uint32_t r = 0; r < 1024; r++)
        for (uint32_t stride = 2; stride < 1024; stride *= 8)
            if (r / stride % 8 < 7)
                link_ranks(r, r + stride, 1);
    fixture_init(&fixture, ta_traffic_from_flows(1024, flows, flow_count, NULL),
                 NULL, "n[0-63]", NULL);
    limit(is_odd);
    limit(is_even);
    options.objective = TA_OBJECTIVE_HOPS;
    options.effort = TA_EFFORT_FAST;
    /* Boxes of 2 x 2 x 2 keep 12 edges each inside a node. */
    ck_assert_double_le(map(options, 0).after.internode_bytes,
                        1.05 * (double)(flow_count - 2UL * 128 * 12));
    clear();
}
END_TEST

static struct ta_random draws;

static double graded(uint32_t rank)
{
    (void)rank;
    return 1e9 * ta_random_unit(&draws);
}

static double rare(uint32_t rank)
{
    (void)rank;
    return ta_random_below(&draws, 6) == 0;
}

START_TEST(nothing_that_is_offered_overloads_a_node)
{
    static const char *const machines[] = {TORUS, TREE, DRAGONFLY("direct")};
    static double (*const kinds[])(uint32_t) = {graded, rare, is_odd, graded};
    static const struct ta_time_model model = {.weight[TA_METRIC_WH] = 1};
    int gains = 0;

    draws = (struct ta_random){1};
    for (unsigned round = 0; round < 60; round++) {
        struct ta_map_options options = ta_map_defaults();
        bool even = round % 3 == 0;
        bool pinned[48];

        fixture_init(&fixture, random_traffic(48, 20 + 4 * round, round),
                     machines[ta_random_below(&draws, TA_COUNT(machines))],
                     "n[0,3,9,17,18,40]", even ? NULL : "8,5,11,8,2,14");
        for (size_t r = 0; r < TA_COUNT(pinned); r++)
            pinned[r] = ta_random_below(&draws, 12) == 0;
        fixture.problem.pinned = round % 5 < 2 ? pinned : NULL;
        for (uint32_t c = 1 + ta_random_below(&draws, 4); c-- > 0;)
            limit(kinds[ta_random_below(&draws, TA_COUNT(kinds))]);
        options.objective = (enum ta_objective)(round % 4);
        options.time_model = &model;
        options.effort = round % 29 ? TA_EFFORT_FAST : TA_EFFORT_NORMAL;
        /* So short a PMI map needs a search of its own. */
        struct ta_map_result result = map(options, even ? 210 : 0);

        gains += !even && result.after.hop_bytes < result.before.hop_bytes;
        clear();
    }
    ck_assert_int_ge(gains, 38);
}
END_TEST

TEST_CASE(capacities, heavy_ranks_that_talk_most_stay_apart,
          each_node_keeps_one_server, two_programs_share_every_node,
          large_overloads_move_in_whole_pieces,
          nothing_that_is_offered_overloads_a_node)
