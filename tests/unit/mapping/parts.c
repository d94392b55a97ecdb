/* The parts of auto, each alone. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/random.h"
#include "lib/mapping/initial/start.h"
#include "lib/mapping/initial/tile.h"
#include "lib/mapping/partition.h"
#include "lib/mapping/refine/anneal.h"
#include "lib/mapping/refine/balance.h"
#include "lib/mapping/refine/gains.h"
#include "lib/mapping/refine/scatter.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

#define SCATTERED "n[50,1-3,9,17-19,22,40-43,60,62-63]"

static const char *const machines[] = {TORUS, RING, TREE, DRAGONFLY("direct"),
                                       DRAGONFLY("indirect")};

struct bench {
    struct fixture fixture;
    struct ta_graph *graph;
    struct ta_target *target;
    uint32_t *node_of; /* on the target's nodes */
};

static void bench_init(struct bench *bench, struct ta_traffic *traffic,
                       const char *machine, const char *nodes,
                       size_t table_steps)
{
    uint32_t slots[64] = {0};

    fixture_init(&bench->fixture, traffic, machine, nodes, NULL);
    bench->node_of = bench->fixture.node_of;
    for (uint32_t r = 0; r < traffic->ranks; r++)
        slots[bench->node_of[r]]++;
    bench->graph = ta_graph_from_traffic(traffic, NULL);
    bench->target =
        ta_target_create(bench->fixture.allocation, slots, table_steps, NULL);
    for (uint32_t r = 0; r < traffic->ranks; r++)
        bench->node_of[r] = bench->target->number[bench->node_of[r]];
}

static void bench_clear(struct bench *bench)
{
    ta_target_destroy(bench->target);
    ta_graph_destroy(bench->graph);
    fixture_clear(&bench->fixture);
}

/* By the true model, after checking every node's count. */
static struct ta_score score_of(const struct bench *bench)
{
    uint32_t *placement =
        ta_alloc(bench->graph->vertices, sizeof(uint32_t), NULL);
    uint32_t counts[64] = {0};
    struct ta_score score;

    for (uint32_t r = 0; r < bench->graph->vertices; r++) {
        placement[r] = bench->target->deco.order[bench->node_of[r]];
        counts[bench->node_of[r]]++;
    }
    ck_assert_mem_eq(counts, bench->target->slots,
                     bench->target->nodes * sizeof(*counts));
    ta_score_placement(bench->fixture.traffic, bench->fixture.allocation,
                       placement, &score, NULL);
    free(placement);
    return score;
}

START_TEST(the_target_and_its_loads_agree_with_the_model)
{
    for (size_t m = 0; m < TA_COUNT(machines); m++) {
        struct bench bench;

        bench_init(&bench, random_traffic(70, 400, m), machines[m], SCATTERED,
                   SIZE_MAX);
        struct ta_congestion *loads = ta_congestion_create(bench.target, NULL);
        struct ta_score score = score_of(&bench);

        for (uint32_t a = 0; a < bench.target->nodes; a++)
            for (uint32_t b = 0; b < bench.target->nodes; b++)
                ck_assert_int_eq(ta_target_distance(bench.target, a, b),
                                 ta_target_measure(bench.target, a, b));
        ck_assert_double_eq_tol(
            ta_assignment_cost(bench.graph, bench.target, bench.node_of) /
                bench.target->hop / score.hop_bytes,
            1, 0.01);
        ck_assert_double_eq_tol(
            ta_congestion_measure(loads, bench.graph, bench.node_of, 2) /
                score.max_congestion,
            1, 1e-5);
        ta_congestion_destroy(loads);
        bench_clear(&bench);
    }
}
END_TEST

/* A ring, two ranks a node, of which each tries the next few nodes. */
static void expect_the_same_changes(const struct ta_target *fast,
                                    const struct ta_target *slow)
{
    struct ta_traffic *ring = pattern_traffic("stencil:300,bytes=1");
    struct ta_graph *graph = ta_graph_from_traffic(ring, NULL);
    uint32_t node_of[300];
    struct ta_assignment by_leaves = {graph, fast, .node_of = node_of};
    struct ta_assignment by_machine = {graph, slow, .node_of = node_of};

    for (uint32_t v = 0; v < 300; v++)
        node_of[v] = v / 2;
    for (uint32_t v = 0; v < 300; v++)
        for (uint32_t to = v / 2; to < v / 2 + 3; to++)
            ck_assert_float_eq(ta_assignment_change(&by_leaves, v, to),
                               ta_assignment_change(&by_machine, v, to));
    ta_graph_destroy(graph);
    ta_traffic_destroy(ring);
}

START_TEST(a_table_of_leaves_gives_the_machines_distances)
{
    static const char *const large[] = {
        "network: tree\nfanout: [16, 16, 32]\nbandwidth: [2, 4]\n"
        "node_bandwidth: 4\nnodes: n[0-8191]\n",
        "network: torus\ndims: [8, 8, 16]\nnodes_per_router: 8\n"
        "bandwidth: [1, 1, 1]\nnode_bandwidth: 4\nnodes: n[0-8191]\n",
        "network: dragonfly\ngroups: 32\nrouters_per_group: 16\n"
        "nodes_per_router: 16\nrouting: adaptive\nnode_bandwidth: 8\n"
        "bandwidth: {local: 1, global: 2}\nnodes: n[0-8191]\n"};
    enum {
        NODES = 4204
    };
    static uint32_t slots[NODES];
    struct ta_random random = {3};

    for (size_t m = 0; m < TA_COUNT(large); m++) {
        struct fixture fixture;

        fixture_init(&fixture, random_traffic(NODES, 0, 0), large[m],
                     "n[5-2004,3001,5000-7200],stranger[1-2]", NULL);
        struct ta_target *fast =
            ta_target_create(fixture.allocation, slots, SIZE_MAX, NULL);
        struct ta_target *slow =
            ta_target_create(fixture.allocation, slots, 0, NULL);
        int wrong = 0;

        ck_assert(fast->leaf_table && !slow->leaf_table);
        for (uint32_t i = 0; i < 8 * NODES; i++) {
            uint32_t a = i / 8;
            uint32_t b =
                (a + (i % 8 < 3 ? i % 8 : ta_random_below(&random, NODES))) %
                NODES;

            wrong += ta_target_distance(fast, a, b) !=
                     ta_target_distance(slow, a, b);
        }
        ck_assert_int_eq(wrong, 0);
        expect_the_same_changes(fast, slow);
        ta_target_destroy(fast);
        ta_target_destroy(slow);
        fixture_clear(&fixture);
    }
}
END_TEST

START_TEST(a_wide_split_is_as_good_and_the_same_on_any_threads)
{
    enum {
        RANKS = 960
    };
    uint32_t alone[RANKS];
    struct bench bench;

    bench_init(&bench, pattern_traffic("stencil:32x30,shuffle=1"), TREE,
               "n[1-22,30-50,63]", SIZE_MAX);
    struct ta_start start = {.graph = bench.graph,
                             .target = bench.target,
                             .tries = 4,
                             .deadline_s = TA_NO_DEADLINE};

    ck_assert_int_eq(ta_start_bipartition(&start, bench.node_of, NULL), 1);
    double in_turn = score_of(&bench).hop_bytes;

    start.threads = 1;
    ck_assert_int_eq(ta_start_bipartition(&start, alone, NULL), 1);
    start.threads = 5;
    ck_assert_int_eq(ta_start_bipartition(&start, bench.node_of, NULL), 1);
    ck_assert_mem_eq(bench.node_of, alone, sizeof(alone));
    ck_assert_double_lt(score_of(&bench).hop_bytes, 1.1 * in_turn);
    bench_clear(&bench);
}
END_TEST

/* A vertex's gradient reads the loads on all its routes. */
START_TEST(loads_kept_up_through_moves_equal_fresh_ones)
{
    for (size_t m = 0; m < TA_COUNT(machines); m++) {
        struct ta_random random = {m};
        struct ta_assignment assignment;
        struct bench bench;

        bench_init(&bench, random_traffic(70, 400, m), machines[m], SCATTERED,
                   0);
        struct ta_congestion *kept = ta_congestion_create(bench.target, NULL);
        struct ta_congestion *fresh = ta_congestion_create(bench.target, NULL);
        double cost =
            ta_assignment_cost(bench.graph, bench.target, bench.node_of);

        ta_assignment_init(&assignment, bench.graph, bench.target, NULL,
                           bench.node_of, NULL);
        ta_congestion_measure(kept, bench.graph, bench.node_of, 2);
        for (int i = 0; i < 300; i++) {
            uint32_t v = ta_random_below(&random, 70);
            uint32_t to =
                (bench.node_of[v] + 1 + ta_random_below(&random, 15)) % 16;

            ta_congestion_propose(kept, &assignment, v, to);
            if (ta_congestion_accept(kept, 0.01)) {
                cost += ta_assignment_change(&assignment, v, to);
                ta_assignment_move(&assignment, v, to);
            }
        }
        ck_assert_double_eq_tol(
            cost / ta_assignment_cost(bench.graph, bench.target, bench.node_of),
            1, 1e-5);
        ta_congestion_measure(fresh, bench.graph, bench.node_of, 2);
        for (uint32_t v = 0; v < 70; v++)
            ck_assert_float_eq_tol(
                ta_congestion_gradient(kept, &assignment, v),
                ta_congestion_gradient(fresh, &assignment, v), 1e-5F);
        ta_assignment_clear(&assignment);
        ta_congestion_destroy(kept);
        ta_congestion_destroy(fresh);
        bench_clear(&bench);
    }
}
END_TEST

START_TEST(gains_follow_moves_alike_with_and_without_vector_instructions)
{
    for (size_t m = 0; m < TA_COUNT(machines); m++) {
        struct ta_random random = {m};
        struct ta_assignment assignment;
        struct ta_gains gains[2];
        struct bench bench;

        bench_init(&bench, random_traffic(90, 500, m), machines[m],
                   "n[1-22,30-44]", SIZE_MAX);
        ta_assignment_init(&assignment, bench.graph, bench.target, NULL,
                           bench.node_of, NULL);
        double cost =
            ta_assignment_cost(bench.graph, bench.target, bench.node_of);

        for (int plain = 0; plain < 2; plain++)
            ck_assert(!ta_gains_init(&gains[plain], &assignment, plain, NULL));
        for (int i = 0; i < 500; i++) {
            uint32_t v = ta_random_below(&random, 90);
            uint32_t to = ta_random_below(&random, bench.target->nodes);

            ck_assert_double_eq_tol(
                ta_gains_change(&gains[0], v, bench.node_of[v], to),
                ta_assignment_change(&assignment, v, to), 1e-6 * cost);
            ta_gains_move(&gains[0], &assignment, v, to);
            ta_gains_move(&gains[1], &assignment, v, to);
            ta_assignment_move(&assignment, v, to);
        }
        ck_assert_mem_eq(gains[0].cost, gains[1].cost,
                         90 * gains[0].stride * sizeof(float));
        ta_gains_clear(&gains[0]);
        ta_gains_clear(&gains[1]);
        ta_assignment_clear(&assignment);
        bench_clear(&bench);
    }
}
END_TEST

static struct ta_anneal scattering(const struct bench *bench,
                                   const uint32_t *pin)
{
    return (struct ta_anneal){.graph = bench->graph,
                              .target = bench->target,
                              .pin = pin,
                              .pass = {TA_MOVES_SCATTER, .last_log2_p = 3,
                                       .work = 1e7, .halvings = 2},
                              .deadline_s = TA_NO_DEADLINE};
}

/* On any machine, it gains on the level that it is given or changes nothing. */
START_TEST(scattering_beats_the_busiest_link_or_gives_up)
{
    unsigned outcomes[2] = {0};

    for (uint64_t seed = 0; seed < 40; seed++) {
        struct bench bench;
        uint32_t ranks = 64 + 13 * (uint32_t)seed;

        bench_init(&bench, random_traffic(ranks, 3 * ranks, seed),
                   machines[seed % TA_COUNT(machines)], "n[0-63]", SIZE_MAX);
        struct ta_anneal scatter = scattering(&bench, NULL);
        struct ta_score before = score_of(&bench);
        double most_s = before.max_congestion * (seed % 4 ? 1 : 0.1);

        scatter.seed = seed;
        int made = ta_scatter(&scatter, most_s, bench.node_of, NULL);

        ck_assert_int_ge(made, 0);
        outcomes[made]++;
        if (made)
            ck_assert_double_lt(score_of(&bench).max_congestion,
                                1.0001 * most_s);
        else
            ck_assert_double_eq(score_of(&bench).hop_bytes, before.hop_bytes);
        bench_clear(&bench);
    }
    ck_assert_uint_ge(outcomes[0], 10);
    ck_assert_uint_ge(outcomes[1], 10);
}
END_TEST

/* The nodes have 33 or 34 ranks, so the start cuts clusters of 4. */
START_TEST(clusters_and_scattering_keep_counts_and_pins)
{
    enum {
        RANKS = 540
    };
    uint32_t pin[RANKS];
    struct bench bench;

    bench_init(&bench, pattern_traffic("stencil:27x20,shuffle=1"), RING,
               SCATTERED, SIZE_MAX);
    for (uint32_t r = 0; r < RANKS; r++)
        pin[r] = r % 200 < 2 ? bench.node_of[r] : TA_NO_NODE;
    struct ta_start start = {.graph = bench.graph,
                             .target = bench.target,
                             .pin = pin,
                             .tries = 2,
                             .deadline_s = TA_NO_DEADLINE};
    struct ta_anneal scatter = scattering(&bench, pin);
    struct ta_score shuffled = score_of(&bench);

    ck_assert_int_eq(ta_start_bipartition(&start, bench.node_of, NULL), 1);
    struct ta_score cut = score_of(&bench);

    ck_assert_double_lt(cut.internode_bytes, 0.3 * shuffled.internode_bytes);
    scatter.gentle = true;
    ck_assert_int_eq(ta_scatter(&scatter, INFINITY, bench.node_of, NULL), 1);
    ck_assert_double_eq(score_of(&bench).internode_bytes, cut.internode_bytes);
    scatter.gentle = false;
    ck_assert_int_eq(ta_scatter(&scatter, INFINITY, bench.node_of, NULL), 1);
    ck_assert_double_gt(score_of(&bench).internode_bytes, cut.internode_bytes);
    ck_assert_double_gt(score_of(&bench).hop_bytes, cut.hop_bytes);
    for (uint32_t r = 0; r < RANKS; r++)
        ck_assert(pin[r] == TA_NO_NODE || pin[r] == bench.node_of[r]);
    bench_clear(&bench);
}
END_TEST

START_TEST(balance_passes_an_extra_rank_along_a_chain)
{
    static const uint32_t lopsided[] = {0, 0, 0, 1, 1, 2, 2, 3};
    struct bench bench;

    bench_init(&bench, pattern_traffic("stencil:8,periodic=no"), TREE, "n[0-3]",
               SIZE_MAX);
    memcpy(bench.node_of, lopsided, sizeof(lopsided));
    ck_assert_int_eq(ta_balance(bench.graph, bench.target, NULL, TA_NO_DEADLINE,
                                bench.node_of, NULL),
                     0);
    for (uint32_t r = 0; r < 8; r++)
        ck_assert_uint_eq(bench.node_of[r], r / 2);
    bench_clear(&bench);
}
END_TEST

START_TEST(every_start_and_move_beats_a_shuffle)
{
    ta_start_fn *const starts[] = {ta_start_bipartition, ta_start_scotch, NULL,
                                   NULL, NULL};

    for (size_t i = 0; i < TA_COUNT(starts); i++) {
        struct bench bench;

        bench_init(&bench, pattern_traffic("stencil:10x9,bytes=1G,shuffle=1"),
                   RING, SCATTERED, SIZE_MAX);
        struct ta_start start = {.graph = bench.graph,
                                 .target = bench.target,
                                 .tries = 2,
                                 .deadline_s = TA_NO_DEADLINE};
        struct ta_anneal anneal = {.graph = bench.graph,
                                   .target = bench.target,
                                   .goal = {0, INFINITY, INFINITY},
                                   .pass = {(enum ta_moves)(i % 3), .hot = 2,
                                            .cold = 0.1, .work = 3e6},
                                   .deadline_s = TA_NO_DEADLINE};
        double before = score_of(&bench).hop_bytes;
        bool nodes_only = !starts[i] && anneal.pass.moves == TA_MOVES_NODES;

        if (starts[i])
            ck_assert_int_eq(starts[i](&start, bench.node_of, NULL), 1);
        else
            ck_assert_int_eq(ta_anneal(&anneal, bench.node_of, NULL), 0);
        ck_assert_double_lt(score_of(&bench).hop_bytes,
                            (nodes_only ? 0.95 : 0.6) * before);
        bench_clear(&bench);
    }
}
END_TEST

START_TEST(tilings_fill_every_part_exactly)
{
    struct ta_random random = {7};

    for (int round = 0; round < 200; round++) {
        struct ta_grid grid = {.axes = 1 + ta_random_below(&random, 5)};
        struct ta_tiling tilings[4];
        uint32_t part_of[1024];
        uint32_t sizes[1024] = {0};
        uint32_t cells = 1;

        for (unsigned axis = 0; axis < grid.axes; axis++) {
            cells *= grid.extent[axis] = 2 + ta_random_below(&random, 3);
            grid.periodic[axis] = ta_random_below(&random, 2);
            grid.face_weight[axis] = 1 + ta_random_below(&random, 4);
        }
        uint32_t parts = 1 + ta_random_below(&random, cells / 2);
        size_t count =
            ta_tile_choose(&grid, parts, cells % parts == 0, tilings, 4);

        ck_assert_uint_gt(count, 0);
        for (size_t t = 0; t < count; t++) {
            for (uint32_t c = 0; c < cells; c++)
                sizes[c % parts]++;
            memset(part_of, 0xff, sizeof(part_of));
            ta_tile_cut(&grid, &tilings[t], sizes, part_of);
            for (uint32_t c = 0; c < cells; c++)
                ck_assert(part_of[c] < parts && sizes[part_of[c]]-- > 0);
        }
    }
}
END_TEST

START_TEST(a_partition_finds_cliques_of_its_sizes)
{
    struct ta_traffic *traffic =
        pattern_traffic("alltoall:4x6,weights=1x100,shuffle=3");
    struct ta_graph *graph = ta_graph_from_traffic(traffic, NULL);
    uint32_t sizes[] = {6, 12, 6};
    uint32_t part_of[24];
    float heaviest = 0;

    ck_assert_int_eq(
        ta_partition(graph, sizes, 3, 0, TA_NO_DEADLINE, part_of, NULL), 0);
    for (size_t e = 0; e < graph->first[24]; e++)
        heaviest = fmaxf(heaviest, graph->weight[e]);
    for (uint32_t v = 0; v < 24; v++) {
        ck_assert(sizes[part_of[v]]-- > 0);
        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++)
            ck_assert(graph->weight[e] < heaviest ||
                      part_of[graph->peer[e]] == part_of[v]);
    }
    ta_graph_destroy(graph);
    ta_traffic_destroy(traffic);
}
END_TEST

TEST_CASE(parts, the_target_and_its_loads_agree_with_the_model,
          a_table_of_leaves_gives_the_machines_distances,
          loads_kept_up_through_moves_equal_fresh_ones,
          gains_follow_moves_alike_with_and_without_vector_instructions,
          clusters_and_scattering_keep_counts_and_pins,
          scattering_beats_the_busiest_link_or_gives_up,
          balance_passes_an_extra_rank_along_a_chain,
          every_start_and_move_beats_a_shuffle, tilings_fill_every_part_exactly,
          a_partition_finds_cliques_of_its_sizes)

TEST_CASE(threads, a_wide_split_is_as_good_and_the_same_on_any_threads)
