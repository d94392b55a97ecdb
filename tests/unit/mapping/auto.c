/* auto's promises, and the answers that an expert would write down. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/random.h"
#include "lib/mapping/algorithm.h"
#include "lib/mapping/pmi_limit.h"
#include "lib/slurm/pmi_map.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

#define ISLANDS                                                                \
    "SwitchName=a Nodes=n[0-9]\nSwitchName=b Nodes=n[8-20]\nSwitchName=c "     \
    "Nodes=n[30-40]\n"

static struct ta_map_result map(struct fixture *fixture,
                                const struct ta_map_options *options)
{
    struct ta_map_result result;
    struct ta_score score;
    struct ta_error err = {0};

    ck_assert_msg(
        !ta_map(&fixture->problem, options, fixture->node_of, &result, &err),
        "%s", err.message);
    ta_score_placement(fixture->traffic, fixture->allocation, fixture->node_of,
                       &score, NULL);
    ck_assert(score.hop_bytes == result.after.hop_bytes &&
              score.max_congestion == result.after.max_congestion);
    return result;
}

static struct ta_map_options options_for(enum ta_objective objective,
                                         enum ta_effort effort)
{
    struct ta_map_options options = ta_map_defaults();

    options.objective = objective;
    options.effort = effort;
    return options;
}

/* Scattered nodes with unlike counts, some unknown to the machine, and traffic
 * from empty to dense. */
static void random_problem(struct fixture *fixture, struct ta_random *random)
{
    static const char *const machines[] = {
        TORUS,  RING,    TREE, DRAGONFLY("direct"), DRAGONFLY("indirect"),
        MATRIX, ISLANDS, NULL};
    char nodes[512] = "";
    char counts[512] = "";
    uint32_t names[66];
    uint32_t most = 1 + ta_random_below(random, 6);
    uint32_t ranks = 0;

    for (uint32_t n = 0; n < TA_COUNT(names); n++)
        names[n] = n;
    ta_random_shuffle(random, names, TA_COUNT(names));
    for (uint32_t n = 1 + ta_random_below(random, 24); n-- > 0;) {
        uint32_t count = 1 + ta_random_below(random, most);

        snprintf(strchr(nodes, 0), 8, "n%u%s", names[n], n ? "," : "");
        snprintf(strchr(counts, 0), 8, "%u%s", count, n ? "," : "");
        ranks += count;
    }
    size_t flows = ((size_t)ranks << ta_random_below(random, 9)) / 8;
    /* Compilers evaluate arguments in different orders. */
    const char *machine = machines[ta_random_below(random, TA_COUNT(machines))];

    fixture_init(fixture, random_traffic(ranks, flows, ta_random_next(random)),
                 machine, nodes, counts);
}

START_TEST(it_is_never_worse_and_keeps_pins)
{
    struct ta_random random = {1};
    int gains = 0;

    for (int round = 0; round < 300; round++) {
        struct ta_map_options options =
            options_for((enum ta_objective)(round % 3),
                        round % 20 ? TA_EFFORT_FAST : TA_EFFORT_NORMAL);
        uint32_t odds = 1 + ta_random_below(&random, 40);
        struct fixture fixture;
        bool pinned[256];

        random_problem(&fixture, &random);
        for (size_t r = 0; r < TA_COUNT(pinned); r++)
            pinned[r] = ta_random_below(&random, odds) == 0;
        fixture.problem.pinned = round % 2 ? pinned : NULL;
        struct ta_map_result result = map(&fixture, &options);

        if (options.objective != TA_OBJECTIVE_CONGESTION)
            ck_assert(result.after.hop_bytes <= result.before.hop_bytes);
        if (options.objective != TA_OBJECTIVE_HOPS)
            ck_assert(result.after.max_congestion <=
                      result.before.max_congestion);
        if (options.objective == TA_OBJECTIVE_BALANCED)
            ck_assert(result.after.congestion_norm <=
                      result.before.congestion_norm * (1 + 1e-9));
        for (uint32_t r = 0; round % 2 && r < fixture.traffic->ranks; r++)
            ck_assert(!pinned[r] ||
                      fixture.node_of[r] == fixture.problem.initial[r]);
        ck_assert(!result.cut_short);
        gains += result.after.hop_bytes < result.before.hop_bytes;
        fixture_clear(&fixture);
    }
    ck_assert_int_gt(gains, 200);
}
END_TEST

START_TEST(small_problems_reach_the_optimum)
{
    static const char *const machines[] = {TORUS, TREE, DRAGONFLY("direct")};

    for (size_t i = 0; i < 2 * TA_COUNT(machines); i++) {
        struct ta_map_options options =
            options_for(i % 2 ? TA_OBJECTIVE_HOPS : TA_OBJECTIVE_CONGESTION,
                        TA_EFFORT_NORMAL);
        struct fixture fixture;

        fixture_init(&fixture, random_traffic(8, 20, i), machines[i / 2],
                     "n[0,1,21,42]", "3,1,2,2");
        double optimum =
            fixture_optimum(&fixture, i % 2 ? TA_METRIC_WH : TA_METRIC_MC);
        struct ta_score after = map(&fixture, &options).after;

        ck_assert_double_eq_tol(
            (i % 2 ? after.hop_bytes : after.max_congestion) / optimum, 1,
            1e-9);
        fixture_clear(&fixture);
    }
}
END_TEST

static void expect_hops(const char *pattern, const char *machine,
                        const char *nodes, double hop_bytes)
{
    struct ta_map_options options =
        options_for(TA_OBJECTIVE_HOPS, TA_EFFORT_FAST);
    struct fixture fixture;

    fixture_init(&fixture, pattern_traffic(pattern), machine, nodes, NULL);
    ck_assert_double_eq(map(&fixture, &options).after.hop_bytes, hop_bytes);
    fixture_clear(&fixture);
}

START_TEST(grids_are_tiled_to_fit_nodes_switches_and_axes)
{
    static const char torus[] =
        "network: torus\ndims: [6, 8, 10]\nbandwidth: [1, 1, "
        "1]\nnode_bandwidth: 8\nnodes: n[0-479]\n";

    /* Cubes of 8, whose 24 faces each cross 3 links, however it is numbered. */
    expect_hops("stencil:20x12x16,bytes=1", torus, "n[0-479]", 480 * 24 * 3);
    expect_hops("stencil:20x12x16,bytes=1,shuffle=5", torus, "n[0-479]",
                480 * 24 * 3);
    /* Squares of 4, 8 and 16 ranks a side; each level of the tree costs 2. */
    expect_hops("stencil:32x32,bytes=1", TREE, "n[0-63]",
                2 * (64 * 16 + 16 * 32 + 4 * 64));
    /* One rank a node, around a ring. */
    expect_hops("stencil:64,bytes=1,shuffle=2", RING, "n[0-63]", 128 * 3);
}
END_TEST

/* Rows of 4 ranks fill the nodes, and hold 99.9% of the bytes. What is left is
 * a ring of 16 nodes, of whose 16 steps 4 must go between switches. */
START_TEST(light_traffic_counts_where_the_heavy_stays_inside_nodes)
{
    expect_hops("stencil:16x4,bytes=1,weights=1x1000,shuffle=3", TREE,
                "n[0-15]", 2 * 4 * (12 * 2 + 4 * 4));
}
END_TEST

START_TEST(ties_and_a_passed_deadline_keep_the_order)
{
    for (int i = 0; i < 3; i++) {
        struct ta_map_options options = ta_map_defaults();
        struct fixture fixture;

        fixture_init(&fixture,
                     i == 0 ? random_traffic(16, 0, 0)
                            : pattern_traffic(i == 1 ? "alltoall:1x16"
                                                     : "stencil:4x4,shuffle=1"),
                     TREE, "n[0,4,1,5]", NULL);
        options.deadline_s = i == 2 ? ta_clock_now_s() : TA_NO_DEADLINE;
        ck_assert_int_eq(map(&fixture, &options).cut_short, i == 2);
        ck_assert_mem_eq(fixture.node_of, fixture.problem.initial,
                         16 * sizeof(uint32_t));
        fixture_clear(&fixture);
    }
}
END_TEST

START_TEST(whole_nodes_move_together)
{
    struct ta_map_options options = ta_map_defaults();
    struct fixture fixture;

    fixture_init(&fixture, pattern_traffic("stencil:32"), TREE,
                 "n[0,4,1,5,2,6,3,7]", NULL);
    options.move = TA_MOVE_NODES;
    struct ta_map_result result = map(&fixture, &options);

    ck_assert_double_eq_tol(result.after.max_fabric_congestion /
                                result.before.max_fabric_congestion,
                            0.25, 1e-9);
    for (uint32_t r = 0; r < 32; r++)
        ck_assert_uint_eq(fixture.node_of[r], fixture.node_of[r - r % 4]);
    fixture_clear(&fixture);
}
END_TEST

static void check_nodes_whole(void *context, const uint32_t *node_of,
                              const struct ta_score *score)
{
    const struct ta_problem *problem = context;
    bool kept = true;

    (void)score;
    for (uint32_t r = 0; r < problem->traffic->ranks; r++) {
        kept &= !problem->pinned[r] || node_of[r] == problem->initial[r];
        for (uint32_t s = 0; s < r; s++)
            kept &= (node_of[r] == node_of[s]) ==
                    (problem->initial[r] == problem->initial[s]);
    }
    ck_assert(kept);
}

/* On unlike counts, from scattered orders, with pins, and in short maps. */
START_TEST(every_algorithm_keeps_nodes_whole)
{
    struct ta_random random = {2};
    size_t algorithms = 1;
    int moved[2] = {0};
    int fitted = 0;

    while (ta_algorithm_at(algorithms))
        algorithms++;
    for (size_t round = 0; round < 20 * algorithms; round++) {
        struct ta_map_options options =
            options_for((enum ta_objective)(round % 3), TA_EFFORT_FAST);
        size_t budget = round % 3 ? 0 : 60 + ta_random_below(&random, 120);
        struct ta_map_result result;
        struct ta_pmi_limit pmi_limit;
        struct ta_error err = {0};
        struct fixture fixture;
        uint32_t initial[256];
        bool pinned[256];

        random_problem(&fixture, &random);
        uint32_t ranks = fixture.traffic->ranks;

        memcpy(initial, fixture.problem.initial, ranks * sizeof(*initial));
        if (ta_random_below(&random, 4) == 0)
            ta_random_shuffle(&random, initial, ranks);
        for (uint32_t r = 0; r < ranks; r++)
            pinned[r] = ta_random_below(&random, 20) == 0;
        fixture.problem.initial = initial;
        fixture.problem.pinned = pinned;
        if (round % 2)
            options.algorithm = ta_algorithm_at(round / 2 % algorithms)->name;
        options.move = TA_MOVE_NODES;
        options.better = check_nodes_whole;
        options.context = &fixture.problem;
        if (ta_map_pmi_limited(&fixture.problem, &options,
                               (struct ta_pmi_budget){budget, false},
                               fixture.node_of, &result, &pmi_limit, &err)) {
            ck_assert_msg(round % 2 && err.code == TA_EUNSUPPORTED, "%s",
                          err.message);
        } else if (memcmp(initial, fixture.node_of, ranks * sizeof(*initial)) !=
                   0) {
            check_nodes_whole(&fixture.problem, fixture.node_of, NULL);
            ck_assert(!budget ||
                      ta_pmi_map_length(fixture.node_of, ranks) <= budget);
            moved[round % 2]++;
            fitted += pmi_limit.fitted;
        }
        fixture_clear(&fixture);
    }
    ck_assert_int_gt(moved[0], 50);
    ck_assert_int_gt(moved[1], 50);
    ck_assert_int_gt(fitted, 0);
}
END_TEST

struct watch {
    double hop_bytes;
    double done;
    bool in_order;
};

static void see_better(void *context, const uint32_t *node_of,
                       const struct ta_score *score)
{
    struct watch *watch = context;

    watch->in_order &= node_of && score->hop_bytes <= watch->hop_bytes;
    watch->hop_bytes = score->hop_bytes;
}

static void see_progress(void *context, double done)
{
    struct watch *watch = context;

    watch->in_order &= done >= watch->done;
    watch->done = done;
}

static void count_candidate(void *count, const uint32_t *node_of,
                            uint64_t serial)
{
    (void)node_of;
    (void)serial;
    ++*(int *)count;
}

/* A line in block order cannot be bettered, and a shuffled one can. */
START_TEST(nothing_is_tried_once_the_bounds_are_met)
{
    for (int shuffled = 0; shuffled < 2; shuffled++) {
        struct ta_map_options options =
            options_for(TA_OBJECTIVE_HOPS, TA_EFFORT_NORMAL);
        struct fixture fixture;
        int tried = 0;

        fixture_init(
            &fixture,
            pattern_traffic(shuffled ? "stencil:64,shuffle=1" : "stencil:64"),
            TREE, "n[0-15]", NULL);
        options.candidate = count_candidate;
        options.context = &tried;
        map(&fixture, &options);
        ck_assert_int_eq(tried > 0, shuffled);
        fixture_clear(&fixture);
    }
}
END_TEST

START_TEST(threads_do_not_change_the_answer)
{
    uint32_t alone[120];

    for (unsigned i = 0; i < 4; i++) {
        struct ta_map_options options =
            options_for(i < 2 ? TA_OBJECTIVE_BALANCED : TA_OBJECTIVE_HOPS,
                        TA_EFFORT_NORMAL);
        struct watch watch = {INFINITY, 0, true};
        struct fixture fixture;

        fixture_init(&fixture,
                     i < 2 ? random_traffic(120, 500, 1)
                           : pattern_traffic("stencil:4x5x6"),
                     TORUS, "n[3-9,20-29,50-56]", NULL);
        options.threads = i % 2 ? 5 : 1;
        options.better = see_better;
        options.progress = see_progress;
        options.context = &watch;
        ck_assert_double_eq(map(&fixture, &options).after.hop_bytes,
                            watch.hop_bytes);
        ck_assert(watch.done > 0.99 && (watch.in_order || i < 2));
        if (i % 2)
            ck_assert_mem_eq(fixture.node_of, alone, sizeof(alone));
        memcpy(alone, fixture.node_of, sizeof(alone));
        fixture_clear(&fixture);
    }
}
END_TEST

TEST_CASE(auto, it_is_never_worse_and_keeps_pins,
          small_problems_reach_the_optimum,
          grids_are_tiled_to_fit_nodes_switches_and_axes,
          light_traffic_counts_where_the_heavy_stays_inside_nodes,
          ties_and_a_passed_deadline_keep_the_order, whole_nodes_move_together,
          every_algorithm_keeps_nodes_whole,
          nothing_is_tried_once_the_bounds_are_met)

TEST_CASE(threads, threads_do_not_change_the_answer)
