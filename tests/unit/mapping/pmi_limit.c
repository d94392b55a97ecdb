#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/mapping/pmi/weave.h"
#include "lib/mapping/pmi_limit.h"
#include "lib/protocol/message.h"
#include "lib/slurm/pmi_map.h"
#include "tests/unit/fixture.h"
#include "tests/unit/program.h"

#define MAX_RANKS 8192

static struct ta_error err;
static uint32_t node_of[MAX_RANKS];
static struct ta_map_result result;
static struct ta_pmi_limit pmi_limit;

static bool pinned[MAX_RANKS] = {true};

struct watch {
    uint32_t ranks;
    uint32_t nodes;
    struct ta_pmi_budget budget;
};

static void check_better(void *context, const uint32_t *order,
                         const struct ta_score *score)
{
    const struct watch *watch = context;
    size_t bytes;

    (void)score;
    ck_assert(!ta_pmi_map_measure(watch->budget, order, watch->ranks,
                                  watch->nodes, &bytes, &err));
    ck_assert_uint_le(bytes, watch->budget.bytes);
}

static struct ta_pmi_budget exactly(size_t bytes)
{
    return (struct ta_pmi_budget){bytes, false};
}

static double kept_part(void)
{
    return (result.before.hop_bytes - result.after.hop_bytes) /
           (result.before.hop_bytes - pmi_limit.best.hop_bytes);
}

/* Nodes are dealt to four switches in runs of this length. */
static struct ta_machine *machine_of(uint32_t nodes, uint32_t run)
{
    struct ta_buffer text = {0};

    for (uint32_t leaf = 0; leaf < 4; leaf++) {
        ta_buffer_printf(&text, "SwitchName=s%u Nodes=spare%u", leaf, leaf);
        for (uint32_t n = 0; n < nodes; n++)
            if (n / run % 4 == leaf)
                ta_buffer_printf(&text, ",n%u", n);
        ta_buffer_puts(&text, "\n");
    }
    ta_buffer_puts(&text, "SwitchName=top Switches=s[0-3]\n");
    struct ta_machine *machine =
        ta_machine_parse(text.data, text.size, "tree", NULL, NULL, &err);

    ck_assert_msg(machine, "%s", err.message);
    ta_buffer_clear(&text);
    return machine;
}

/* Map with rank 0 pinned, and check all that is promised of any answer. */
static void map(const char *pattern, struct ta_numbers counts, uint32_t run,
                struct ta_pmi_budget budget)
{
    static uint32_t initial[MAX_RANKS];
    struct ta_request request = {.counts = counts, .pin_first = true};
    struct watch watch = {0, counts.count, budget};
    struct ta_map_options options = ta_map_defaults();
    struct ta_score score;
    char list[32];

    for (uint32_t n = 0; n < counts.count; n++)
        for (uint32_t i = 0; i < counts.at[n]; i++)
            initial[watch.ranks++] = n;
    snprintf(list, sizeof(list), "n[0-%u]", counts.count - 1);
    struct ta_hostlist *hosts = ta_hostlist_parse(ta_span_of(list), &err);
    const char **names = ta_hostlist_expand(hosts, &err);
    struct ta_machine *machine = machine_of(counts.count, run);
    struct ta_allocation *allocation =
        ta_allocation_create(machine, names, counts.count, NULL, &err);
    struct ta_traffic *traffic = pattern_traffic_for(pattern, watch.ranks);

    options.effort = TA_EFFORT_FAST;
    options.better = check_better;
    options.context = &watch;
    ck_assert_int_eq(ta_map_pmi_limited(
                         &(struct ta_problem){.traffic = traffic,
                                              .allocation = allocation,
                                              .initial = initial,
                                              .pinned = pinned},
                         &options, budget, node_of, &result, &pmi_limit, &err),
                     0);
    ck_assert_int_eq(
        ta_answer_check(&(struct ta_answer){.node_of = {node_of, watch.ranks}},
                        &request, &err),
        0);
    if (memcmp(node_of, initial, watch.ranks * sizeof(*initial)) != 0) {
        ck_assert(!pmi_limit.gave_up);
        check_better(&watch, node_of, NULL);
    }
    for (uint32_t r = 0; r < watch.ranks; r++)
        if (pinned[r])
            ck_assert_uint_eq(node_of[r], initial[r]);
    ta_score_placement(traffic, allocation, node_of, &score, &err);
    ck_assert_double_eq_tol(score.hop_bytes, result.after.hop_bytes,
                            1e-9 * score.hop_bytes + 1);
    ck_assert(result.after.hop_bytes <= result.before.hop_bytes);
    ck_assert(result.after.max_congestion <= result.before.max_congestion);
    ck_assert(result.after.congestion_norm <=
              result.before.congestion_norm * (1 + 1e-9));
    ta_traffic_destroy(traffic);
    ta_allocation_destroy(allocation);
    ta_machine_destroy(machine);
    ta_hostlist_destroy(hosts);
    free(names);
}

static struct ta_numbers even(uint32_t nodes, uint32_t each)
{
    static uint32_t counts[MAX_RANKS];

    for (uint32_t n = 0; n < nodes; n++)
        counts[n] = each;
    return (struct ta_numbers){counts, nodes};
}

START_TEST(the_best_order_is_kept_up_to_its_exact_length)
{
    map("stencil:8x8,shuffle=1", even(8, 8), 1, exactly(100000));
    size_t length = ta_pmi_map_length(node_of, 64);

    map("stencil:8x8,shuffle=1", even(8, 8), 1, exactly(length));
    ck_assert(!pmi_limit.fitted);
    map("stencil:8x8,shuffle=1", even(8, 8), 1, exactly(length - 1));
    ck_assert(pmi_limit.fitted);
    ck_assert_uint_eq(pmi_limit.best_bytes, length);
    map("stencil:8x8,shuffle=1", even(8, 8), 1, exactly(18));
    ck_assert(pmi_limit.gave_up);
}
END_TEST

/* Boxes that span the last axis, boxes of two levels, a mix of both, and sizes
 * that divide nothing. */
START_TEST(grids_keep_most_of_their_gain_under_pmi2)
{
    static const struct {
        const char *pattern;
        uint32_t nodes;
        uint32_t each;
    } grids[] = {{"stencil:32x16x16", 64, 128},
                 {"stencil:6x8x10x12", 120, 48},
                 {"stencil:16x16x16", 64, 64},
                 {"stencil:110x41", 82, 55}};

    for (size_t i = 0; i < TA_COUNT(grids); i++) {
        map(grids[i].pattern, even(grids[i].nodes, grids[i].each), 3,
            ta_pmi_budget_of("pmi2"));
        ck_assert(pmi_limit.fitted);
        ck_assert_msg(kept_part() > 0.7, "%s keeps %.2f", grids[i].pattern,
                      kept_part());
    }
}
END_TEST

START_TEST(renumbered_nodes_move_freely)
{
    map("stencil:32x32", even(1024, 1), 1, ta_pmi_budget_of("pmi2"));
    ck_assert(!pmi_limit.fitted);
    ck_assert_uint_gt(ta_pmi_map_length(node_of, 1024), TA_PMI2_MAP_BYTES);
}
END_TEST

/* Only annealing can find a short order for ranks that have no strides. */
START_TEST(a_map_that_is_a_little_too_long_costs_little)
{
    map("stencil:12x12,shuffle=1", even(9, 16), 1, exactly(700));
    ck_assert(pmi_limit.fitted);
    ck_assert_double_gt(kept_part(), 0.6);
}
END_TEST

/* Calls along the slow axis, and messages along the fast one. */
START_TEST(a_priced_profile_is_judged_within_the_budget)
{
    struct ta_map_options options = ta_map_defaults();
    struct program program;
    int gains = 0;

    options.effort = TA_EFFORT_FAST;
    program_init(&program);
    program_phase(&program);
    program_lines(&program, 1, 8, 1000, 100, false);
    program_lines(&program, 8, 8, 1000000, 100, false);
    program_calls(&program, 8, 8, TA_OP_ALLTOALL, 100000, 100);
    program_place(&program, "n[0,8,16,24,1,9,17,25]");
    for (size_t bytes = 20; bytes < 100; bytes += 15) {
        struct watch watch = {PROGRAM_RANKS, 8, {bytes, true}};

        options.better = check_better;
        options.context = &watch;
        ck_assert(!ta_map_pmi_limited(program.problem, &options, watch.budget,
                                      program.node_of, &result, &pmi_limit,
                                      &err));
        check_better(&watch, program.node_of, NULL);
        if (program_is_block(&program))
            continue;
        ck_assert_int_eq(
            ta_accept(TA_OBJECTIVE_BALANCED, &result.before, &result.after),
            TA_MERIT_GAIN);
        ck_assert_double_eq(program_price(&program).long_run_ratio,
                            result.after.forecast.long_run_ratio);
        gains += pmi_limit.fitted;
    }
    ck_assert_int_gt(gains, 0);
    program_clear(&program);
}
END_TEST

/* Whatever the strides and chunks, each node gets its count. */
START_TEST(any_weave_keeps_the_counts)
{
    struct ta_random random = {3};
    uint32_t scratch[TA_WEAVE_MAX_LEVELS * 40];
    uint32_t slots[40];

    for (int round = 0; round < 2000; round++) {
        struct ta_weave weave = {.levels = ta_random_below(&random, 4),
                                 .seam = ta_random_below(&random, 2),
                                 .first_plain = ta_random_below(&random, 40)};
        uint32_t nodes = 1 + ta_random_below(&random, 40);
        uint32_t ranks = 0;
        uint32_t wrong = 0;

        for (unsigned level = 0; level < weave.levels; level++) {
            weave.chunk[level] = 1 + ta_random_below(&random, 20);
            weave.stride[level] =
                weave.chunk[level] + 1 + ta_random_below(&random, 100);
        }
        for (uint32_t n = 0; n < nodes; n++)
            ranks += slots[n] =
                round % 2 ? 30 : 1 + ta_random_below(&random, 50);
        ck_assert_ptr_eq(
            ta_weave_lay(&weave, slots, 0, nodes, scratch, node_of),
            node_of + ranks);
        for (uint32_t r = 0; r < ranks; r++)
            wrong += slots[node_of[r]]-- == 0;
        ck_assert_uint_eq(wrong, 0);
    }
}
END_TEST

/* Exchanging these nodes singly would take some 2,000 bytes. */
START_TEST(runs_of_nodes_move_when_whole_nodes_do_not_fit)
{
    map("stencil:32x32", even(1024, 1), 32, exactly(500));
    ck_assert(pmi_limit.fitted && !pmi_limit.gave_up);
    ck_assert(result.after.hop_bytes < 0.95 * result.before.hop_bytes);
}
END_TEST

START_TEST(any_budget_gives_a_legal_order_no_worse_than_block)
{
    struct ta_random random = {7};
    uint32_t counts[40];

    for (int round = 0; round < 40; round++) {
        uint32_t nodes = 2 + ta_random_below(&random, 38);
        uint32_t usual = 1 + ta_random_below(&random, 8);

        for (uint32_t n = 0; n < nodes; n++)
            counts[n] = ta_random_below(&random, 8) ? usual : 2;
        for (uint32_t r = 1; r < 320; r++)
            pinned[r] = round % 4 == 1 && ta_random_below(&random, 30) == 0;
        struct ta_pmi_budget budget = {1 + ta_random_below(&random, 400),
                                       round % 3 == 0};

        map(round % 2 ? "stencil:2d" : "stencil:1d,shuffle=2",
            (struct ta_numbers){counts, nodes}, 1 + ta_random_below(&random, 4),
            budget);
    }
    memset(pinned + 1, 0, sizeof(pinned) - 1);
}
END_TEST

TEST_CASE(pmi_limit, the_best_order_is_kept_up_to_its_exact_length,
          grids_keep_most_of_their_gain_under_pmi2,
          renumbered_nodes_move_freely,
          a_map_that_is_a_little_too_long_costs_little,
          a_priced_profile_is_judged_within_the_budget,
          any_weave_keeps_the_counts,
          runs_of_nodes_move_when_whole_nodes_do_not_fit,
          any_budget_gives_a_legal_order_no_worse_than_block)
