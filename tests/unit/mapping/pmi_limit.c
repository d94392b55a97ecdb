#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/mapping/pmi_limit.h"
#include "lib/profile/load.h"
#include "lib/protocol/message.h"
#include "lib/slurm/pmi_map.h"
#include "tests/unit/runner.h"

#define MAX_RANKS 2048

static struct ta_error err;
static uint32_t node_of[MAX_RANKS];
static struct ta_map_result result;
static struct ta_pmi_limit pmi_limit;

struct budget {
    uint32_t ranks;
    size_t bytes;
};

static void check_better(void *context, const uint32_t *order,
                         const struct ta_score *score)
{
    const struct budget *budget = context;

    (void)score;
    ck_assert_uint_le(ta_pmi_map_length(order, budget->ranks), budget->bytes);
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
                size_t map_bytes)
{
    static uint32_t initial[MAX_RANKS];
    static bool pinned[MAX_RANKS] = {true};
    struct ta_request request = {.counts = counts, .pin_first = true};
    struct budget budget = {0, map_bytes};
    struct ta_map_options options = ta_map_defaults();
    struct ta_score score;
    char list[32];

    for (uint32_t n = 0; n < counts.count; n++)
        for (uint32_t i = 0; i < counts.at[n]; i++)
            initial[budget.ranks++] = n;
    snprintf(list, sizeof(list), "n[0-%u]", counts.count - 1);
    struct ta_hostlist *hosts = ta_hostlist_parse(ta_span_of(list), &err);
    const char **names = ta_hostlist_expand(hosts, &err);
    struct ta_machine *machine = machine_of(counts.count, run);
    struct ta_allocation *allocation =
        ta_allocation_create(machine, names, counts.count, NULL, &err);
    struct ta_traffic *traffic =
        ta_profile_load_traffic(pattern, budget.ranks, NULL, &err);

    ck_assert_msg(traffic, "%s", err.message);
    options.effort = TA_EFFORT_FAST;
    options.better = check_better;
    options.context = &budget;
    ck_assert_int_eq(
        ta_map_pmi_limited(&(struct ta_problem){.traffic = traffic,
                                                .allocation = allocation,
                                                .initial = initial,
                                                .pinned = pinned},
                           &options, map_bytes, node_of, &result, &pmi_limit,
                           &err),
        0);
    ck_assert_int_eq(
        ta_answer_check(&(struct ta_answer){.node_of = {node_of, budget.ranks}},
                        &request, &err),
        0);
    if (memcmp(node_of, initial, budget.ranks * sizeof(*initial)) != 0) {
        ck_assert(!pmi_limit.gave_up);
        check_better(&budget, node_of, NULL);
    }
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
    map("stencil:8x8,shuffle=1", even(8, 8), 1, 100000);
    size_t length = ta_pmi_map_length(node_of, 64);

    map("stencil:8x8,shuffle=1", even(8, 8), 1, length);
    ck_assert(!pmi_limit.fitted);
    map("stencil:8x8,shuffle=1", even(8, 8), 1, length - 1);
    ck_assert(pmi_limit.fitted);
    ck_assert_uint_eq(pmi_limit.best_bytes, length);
    map("stencil:8x8,shuffle=1", even(8, 8), 1, 18);
    ck_assert(pmi_limit.gave_up);
}
END_TEST

START_TEST(a_grid_keeps_much_of_its_gain_under_pmi2)
{
    map("stencil:16x16x8", even(32, 64), 1, TA_PMI2_MAP_BYTES);
    ck_assert(pmi_limit.fitted && !pmi_limit.gave_up);
    ck_assert(result.before.hop_bytes - result.after.hop_bytes >
              (result.before.hop_bytes - pmi_limit.best.hop_bytes) / 3);
}
END_TEST

/* Exchanging these nodes singly would take some 2,000 bytes. */
START_TEST(runs_of_nodes_move_when_whole_nodes_do_not_fit)
{
    map("stencil:32x32", even(1024, 1), 32, 500);
    ck_assert(pmi_limit.fitted && !pmi_limit.gave_up);
    ck_assert(result.after.hop_bytes < 0.95 * result.before.hop_bytes);
}
END_TEST

START_TEST(any_budget_gives_a_legal_order_no_worse_than_block)
{
    struct ta_random random = {7};
    uint32_t counts[40];

    for (int round = 0; round < 12; round++) {
        uint32_t nodes = 2 + ta_random_below(&random, 38);
        uint32_t usual = 1 + ta_random_below(&random, 8);

        for (uint32_t n = 0; n < nodes; n++)
            counts[n] = ta_random_below(&random, 8) ? usual : 2;
        map(round % 2 ? "stencil:2d" : "stencil:1d,shuffle=2",
            (struct ta_numbers){counts, nodes}, 1 + ta_random_below(&random, 4),
            1 + ta_random_below(&random, 400));
    }
}
END_TEST

TEST_CASE(pmi_limit, the_best_order_is_kept_up_to_its_exact_length,
          a_grid_keeps_much_of_its_gain_under_pmi2,
          runs_of_nodes_move_when_whole_nodes_do_not_fit,
          any_budget_gives_a_legal_order_no_worse_than_block)
