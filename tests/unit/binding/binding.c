#include "tests/unit/runner.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/binding/crossing.h"
#include "lib/binding/hardware.h"
#include "lib/binding/match.h"
#include "lib/binding/order.h"
#include "lib/binding/plan.h"
#include "lib/graph/builder.h"

#define NODES 3
#define MOST_RANKS (NODES * 36)

static const struct ta_rank_loads no_loads;

static const struct {
    const char *node;
    uint32_t domains[TA_LEVELS];
    uint32_t threads;
} shapes[] = {
    {"synthetic:package:2 numa:2 l3:2 core:4 pu:2", {2, 4, 8, 32}, 64},
    {"synthetic:package:2 numa:3 core:6 pu:1", {2, 6, 6, 36}, 36},
    {"synthetic:package:1 numa:2 l3:2 l2:2 core:3 pu:1", {1, 2, 4, 24}, 24},
    {"synthetic:package:2 l3:1 numa:2 core:5 pu:1", {2, 4, 2, 20}, 20},
    {"synthetic:pu:4", {1, 1, 1, 4}, 4},
};

static struct ta_hardware *load(const char *node)
{
    struct ta_error err = {0};
    struct ta_hardware *hardware = ta_hardware_load(node, &err);

    ck_assert_msg(hardware != NULL, "%s", err.message);
    return hardware;
}

/* Each rank has a core of some node hidden in it, and sends ten times as much
 * for every level that it shares with another's. Seat the ranks like that, and
 * the bytes in best cross. */
static struct ta_traffic *plant(const struct ta_hardware *hardware,
                                uint64_t seed, uint32_t *node_of,
                                double best[TA_LEVELS])
{
    static struct ta_flow flows[MOST_RANKS * MOST_RANKS];
    uint32_t cores = hardware->domains[TA_LEVEL_CORE];
    uint32_t threads = hardware->count / cores;
    struct ta_random random = {seed};
    uint32_t rank_at[MOST_RANKS];
    size_t count = 0;

    for (uint32_t a = 0; a < NODES * cores; a++)
        rank_at[a] = a;
    ta_random_shuffle(&random, rank_at, NODES * cores);
    for (uint32_t a = 0; a < NODES * cores; a++) {
        const uint32_t *own = hardware->cpus[a % cores * threads].domain;

        node_of[rank_at[a]] = a / cores;
        for (uint32_t b = 0; b < cores; b++) {
            const uint32_t *other = hardware->cpus[b * threads].domain;
            double bytes = 1;

            for (unsigned level = 0; level < TA_LEVELS; level++)
                bytes *= own[level] == other[level] ? 10 : 1;
            for (unsigned level = 0; level < TA_LEVELS; level++)
                best[level] += own[level] == other[level] ? 0 : bytes;
            flows[count++] = (struct ta_flow){
                rank_at[a], rank_at[a - a % cores + b], bytes, 0};
        }
    }
    return ta_traffic_from_flows(NODES * cores, flows, count, NULL);
}

START_TEST(each_level_is_counted)
{
    for (size_t i = 0; i < TA_COUNT(shapes); i++) {
        struct ta_hardware *hardware = load(shapes[i].node);

        ck_assert_uint_eq(hardware->count, shapes[i].threads);
        for (unsigned level = 0; level < TA_LEVELS; level++)
            ck_assert_msg(hardware->domains[level] == shapes[i].domains[level],
                          "%s has %u at level %u", shapes[i].node,
                          hardware->domains[level], level);
        ta_hardware_destroy(hardware);
    }
}
END_TEST

START_TEST(a_hidden_best_seating_is_found)
{
    for (size_t seed = 0; seed < 2 * TA_COUNT(shapes); seed++) {
        struct ta_hardware *hardware = load(shapes[seed / 2].node);
        uint32_t node_of[MOST_RANKS];
        double best[TA_LEVELS] = {0};
        struct ta_traffic *traffic = plant(hardware, seed, node_of, best);
        struct ta_crossing got;

        ck_assert(!ta_crossing_count(traffic, &no_loads, node_of, NODES,
                                     hardware, 1, &got, NULL));
        for (unsigned level = 0; level < TA_LEVELS; level++)
            ck_assert_msg(got.bytes[TA_BINDING_LOCALITY][level] == best[level],
                          "%s, level %u: %g bytes, not %g",
                          shapes[seed / 2].node, level,
                          got.bytes[TA_BINDING_LOCALITY][level], best[level]);
        ta_traffic_destroy(traffic);
        ta_hardware_destroy(hardware);
    }
}
END_TEST

START_TEST(a_chain_keeps_its_order_and_is_cut_once)
{
    struct ta_hardware *hardware = load("synthetic:package:2 core:6 pu:2");
    struct ta_flow flows[5];
    uint32_t node_of[6] = {0};
    uint32_t place[6];
    struct ta_crossing got;
    struct ta_error err;

    for (uint32_t r = 0; r < 5; r++)
        flows[r] = (struct ta_flow){r, r + 1, 100, 0};
    struct ta_traffic *chain = ta_traffic_from_flows(6, flows, 5, NULL);

    ck_assert(!ta_binding_order(chain, node_of, 1, 1, place, NULL));
    for (uint32_t r = 0; r < 6; r++)
        ck_assert_uint_eq(place[r], r);
    ck_assert(!ta_crossing_count(chain, &no_loads, node_of, 1, hardware, 2,
                                 &got, NULL));
    ck_assert_double_eq(got.bytes[TA_BINDING_CYCLIC][TA_LEVEL_SOCKET], 500);
    ck_assert_double_eq(got.bytes[TA_BINDING_BLOCK][TA_LEVEL_SOCKET], 100);
    ck_assert_double_eq(got.bytes[TA_BINDING_LOCALITY][TA_LEVEL_SOCKET], 100);
    ck_assert(ta_crossing_count(chain, &no_loads, node_of, 1, hardware, 3, &got,
                                &err));
    ck_assert_str_eq(err.message,
                     "a node has 6 ranks, but its 12 cores hold only 4");
    ta_traffic_destroy(chain);
    ta_hardware_destroy(hardware);
}
END_TEST

START_TEST(sets_are_taken_in_the_order_of_the_hardware)
{
    static struct ta_cpu cpus[] = {{.number = 8},
                                   {.number = 70},
                                   {.number = 9},
                                   {.number = TA_MAX_CPUS - 1}};
    struct ta_hardware hardware = {.count = 4, .cpus = cpus};
    static const uint32_t held[] = {9, TA_MAX_CPUS - 1, 70, 9};
    static const uint32_t place[] = {3, 0, 2, 1};
    static struct ta_cpu_set sets[4];
    uint32_t donor[4];

    for (size_t t = 0; t < 4; t++)
        ta_cpu_set_add(&sets[t], held[t]);
    ck_assert(!ta_binding_match(sets, place, NULL, 4, &hardware, donor, NULL));
    for (size_t t = 0; t < 4; t++)
        ck_assert_uint_eq(donor[t], (t + 1) % 4);
    hardware.count = 3;
    ck_assert(ta_binding_match(sets, place, NULL, 4, &hardware, donor, NULL));
}
END_TEST

START_TEST(a_plan_of_version_1_is_written_and_read)
{
    static const uint32_t ranks[] = {5, 0, 7, 1, 2, 4, 3, 6};
    static const uint32_t counts[] = {3, 2, 3};
    static const char *const unfit[] = {"",
                                        "2;0;0,1,2",
                                        "1;1;0,1,2",
                                        "1;0;0,1",
                                        "1;0;0,1,1",
                                        "1;0;0,1,2,3",
                                        "1;0;0,1,3",
                                        "1;0;0,-1,2",
                                        "1;0;0:x,1,2",
                                        "1;0;0:1:1:1,1,2",
                                        "1;0;0:4294967296:0,1,2"};
    struct ta_buffer plan = {0};
    uint32_t place[3];
    uint32_t loads[3 * TA_LOADS_EACH];

    ck_assert(!ta_binding_plan_write(ranks, NULL, counts, 3, &plan, NULL));
    ck_assert_str_eq(plan.data, "1;0,1,0;1,0,2;0,1");
    ck_assert(
        !ta_binding_plan_read(ta_span_of(plan.data), 2, 3, place, loads, NULL));
    ck_assert(place[0] == 1 && place[1] == 0 && place[2] == 2);
    ck_assert(
        ta_binding_plan_read(ta_span_of(plan.data), 3, 3, place, loads, NULL));
    for (size_t i = 0; i < TA_COUNT(unfit); i++)
        ck_assert(ta_binding_plan_read(ta_span_of(unfit[i]), 0, 3, place, loads,
                                       NULL));
    ta_buffer_clear(&plan);
}
END_TEST

START_TEST(the_order_does_not_depend_on_threads)
{
    struct ta_hardware *hardware = load(shapes[0].node);
    uint32_t node_of[MOST_RANKS];
    uint32_t place[2][MOST_RANKS] = {{0}};
    double best[TA_LEVELS] = {0};
    struct ta_traffic *traffic = plant(hardware, 1, node_of, best);

    ck_assert(!ta_binding_order(traffic, node_of, NODES, 1, place[0], NULL));
    ck_assert(!ta_binding_order(traffic, node_of, NODES, 3, place[1], NULL));
    ck_assert_mem_eq(place[0], place[1], sizeof(place[0]));
    ta_traffic_destroy(traffic);
    ta_hardware_destroy(hardware);
}
END_TEST

TEST_CASE(choices, each_level_is_counted, a_hidden_best_seating_is_found,
          a_chain_keeps_its_order_and_is_cut_once,
          sets_are_taken_in_the_order_of_the_hardware,
          a_plan_of_version_1_is_written_and_read)

TEST_CASE(threads, the_order_does_not_depend_on_threads)
