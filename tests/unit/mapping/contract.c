/* What every method of the papers promises, on every kind of problem. */
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/random.h"
#include "lib/mapping/algorithm.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

#define RANKS 48

static const char *const machines[] = {
    NULL,
    TORUS,
    TREE,
    DRAGONFLY("direct"),
    DRAGONFLY("indirect"),
    DRAGONFLY("adaptive"),
    MATRIX,
    "SwitchName=a Nodes=n[0-9]\nSwitchName=b Nodes=n[10-40]\nSwitchName=c "
    "Switches=a,b\nSwitchName=d Switches=a,b\nSwitchName=island "
    "Nodes=n[41-63]\n"};

static const struct {
    const char *nodes;
    const char *counts;
} allocations[] = {
    {"n[0-11]", NULL},
    {"n[63,1,2,17,40,41,9],stranger", "9,1,6,6,12,6,1,7"},
    {"n3", NULL},
    {"n[8-55]", NULL},
};

static const struct ta_algorithm *paper_method(size_t index)
{
    const struct ta_algorithm *algorithm;

    for (size_t i = 0; (algorithm = ta_algorithm_at(i)); i++)
        if (algorithm != &ta_algorithm_auto &&
            algorithm != &ta_algorithm_scotch && index-- == 0)
            break;
    return algorithm;
}

/* ta_map() itself fails if an algorithm changes a node's count. */
static void check_methods(struct fixture *fixture)
{
    struct ta_map_options options = ta_map_defaults();
    const struct ta_algorithm *method;

    for (size_t i = 0; (method = paper_method(i)); i++) {
        struct ta_map_result result;
        struct ta_error err = {0};
        uint32_t again[RANKS];

        options.algorithm = method->name;
        if (ta_map(&fixture->problem, &options, fixture->node_of, &result,
                   &err)) {
            ck_assert_msg(err.code == TA_EUNSUPPORTED &&
                              strstr(err.message, "needs") &&
                              (strstr(method->name, "blocked") ||
                               strstr(method->name, "drawer")),
                          "%s: %s", method->name, err.message);
            continue;
        }
        ck_assert_msg(
            !result.cut_short &&
                !ta_map(&fixture->problem, &options, again, &result, &err) &&
                !memcmp(again, fixture->node_of, sizeof(again)),
            "%s does not repeat", method->name);
    }
}

START_TEST(methods_keep_counts_and_repeat)
{
    for (size_t m = 0; m < TA_COUNT(machines); m++) {
        for (size_t a = 0; a < TA_COUNT(allocations); a++) {
            struct ta_traffic *traffics[] = {pattern_traffic("stencil:6x8"),
                                             random_traffic(RANKS, 0, 0),
                                             random_traffic(RANKS, 15, m + a),
                                             random_traffic(RANKS, 150, m + a)};

            for (size_t t = 0; t < TA_COUNT(traffics); t++) {
                struct fixture fixture;

                fixture_init(&fixture, traffics[t], machines[m],
                             allocations[a].nodes, allocations[a].counts);
                check_methods(&fixture);
                fixture_clear(&fixture);
            }
        }
    }
}
END_TEST

/* Under one switch all nodes are alike, so a rank can take its group home. */
START_TEST(a_pin_costs_nothing_where_nodes_are_alike)
{
    static const bool pinned[RANKS] = {[0] = true};
    static const char *const methods[] = {"greedy",  "spectral0", "rcm",
                                          "njtree0", "setmatch",  "random"};
    struct fixture fixture;
    int strays = 0;

    fixture_init(&fixture, pattern_traffic("stencil:6x8,shuffle=3"), NULL,
                 "n[0-5]", NULL);
    for (size_t i = 0; i < TA_COUNT(methods); i++) {
        fixture.problem.pinned = NULL;
        double unpinned = fixture_map(&fixture, methods[i], NULL)[TA_METRIC_WH];

        strays += fixture.node_of[0] != 0;
        fixture.problem.pinned = pinned;
        ck_assert_double_le(
            fixture_map(&fixture, methods[i], NULL)[TA_METRIC_WH], unpinned);
        ck_assert_uint_eq(fixture.node_of[0], 0);
    }
    ck_assert_int_gt(strays, 2);
    fixture_clear(&fixture);
}
END_TEST

START_TEST(any_pins_hold_on_any_counts)
{
    struct ta_random random = {5};

    for (size_t round = 0; round < 200; round++) {
        size_t a = round % TA_COUNT(allocations);
        uint32_t odds = 1 + ta_random_below(&random, 20);
        struct fixture fixture;
        bool pinned[RANKS];

        for (size_t r = 0; r < RANKS; r++)
            pinned[r] = ta_random_below(&random, odds) == 0;
        fixture_init(&fixture, random_traffic(RANKS, 80, round), TREE,
                     allocations[a].nodes, allocations[a].counts);
        fixture.problem.pinned = pinned;
        fixture_map(&fixture, round % 3 ? "rcm" : "random", NULL);
        for (size_t r = 0; r < RANKS; r++)
            ck_assert(!pinned[r] ||
                      fixture.node_of[r] == fixture.problem.initial[r]);
        fixture_clear(&fixture);
    }
}
END_TEST

START_TEST(methods_take_a_single_rank)
{
    struct fixture fixture;
    const struct ta_algorithm *method;

    fixture_init(&fixture, random_traffic(1, 0, 0), TREE, "n5", NULL);
    for (size_t i = 0; (method = paper_method(i)); i++)
        if (!strstr(method->name, "blocked"))
            ck_assert(fixture_map(&fixture, method->name, NULL)[TA_METRIC_WH] ==
                      0);
    fixture_clear(&fixture);
}
END_TEST

START_TEST(methods_stop_at_the_deadline_and_say_so)
{
    struct ta_map_options options = ta_map_defaults();
    struct fixture fixture;
    const struct ta_algorithm *method;

    fixture_init(&fixture, pattern_traffic("stencil:16x16"), TREE, "n[0-29]",
                 NULL);
    options.deadline_s = ta_clock_now_s();
    for (size_t i = 0; (method = paper_method(i)); i++) {
        struct ta_map_result result;
        bool instant = !strcmp(method->name, "block") ||
                       !strcmp(method->name, "cyclic") ||
                       !strcmp(method->name, "topology") ||
                       !strcmp(method->name, "random");

        options.algorithm = method->name;
        ck_assert(!ta_map(&fixture.problem, &options, fixture.node_of, &result,
                          NULL));
        ck_assert_msg(result.cut_short != instant, "%s", method->name);
    }
    fixture_clear(&fixture);
}
END_TEST

static void check_refusal(struct fixture *fixture, const char *algorithm,
                          const char *settings, const char *message)
{
    struct ta_map_options options = ta_map_defaults();
    struct ta_map_result result;
    struct ta_error err = {0};

    options.algorithm = algorithm;
    options.settings = settings;
    ck_assert(
        ta_map(&fixture->problem, &options, fixture->node_of, &result, &err));
    ck_assert_msg(strstr(err.message, message), "%s", err.message);
}

START_TEST(bad_names_and_settings_are_refused)
{
    struct fixture fixture;
    const struct ta_algorithm *method;

    fixture_init(&fixture, pattern_traffic("stencil:4x4"), TREE, "n[0-3]",
                 NULL);
    for (size_t i = 0; (method = paper_method(i)); i++)
        check_refusal(&fixture, method->name, "colour=3",
                      "no setting is named 'colour'");
    check_refusal(&fixture, "gredy", NULL, "random-node, random-drawer");
    check_refusal(&fixture, "greedy", "candidates=4", "it takes nbfs");
    check_refusal(&fixture, "greedy", "nbfs=0.5", "a whole number from 0");
    check_refusal(&fixture, "greedy-mc", "candidates=0", "from 1");
    check_refusal(&fixture, "rcm", "threshold=95", "from 0 to 1");
    check_refusal(&fixture, "rcm", "threshold", "from 0 to 1");
    check_refusal(&fixture, "rcm", "y-cost=2", "needs a torus or mesh");
    fixture_clear(&fixture);
}
END_TEST

START_TEST(block_and_cyclic_with_uneven_counts)
{
    static const uint32_t by_slot[] = {0, 0, 0, 1, 2, 2};
    static const uint32_t by_node[] = {0, 1, 2, 0, 2, 0};
    struct fixture fixture;

    fixture_init(&fixture, random_traffic(6, 0, 0), NULL, "n[0-2]", "3,1,2");
    fixture.problem.initial = by_node;
    fixture_map(&fixture, "block", NULL);
    ck_assert_mem_eq(fixture.node_of, by_slot, sizeof(by_slot));
    fixture.problem.initial = by_slot;
    fixture_map(&fixture, "CYCLIC", NULL);
    ck_assert_mem_eq(fixture.node_of, by_node, sizeof(by_node));
    fixture_clear(&fixture);
}
END_TEST

TEST_CASE(contract, methods_keep_counts_and_repeat,
          a_pin_costs_nothing_where_nodes_are_alike,
          any_pins_hold_on_any_counts, methods_take_a_single_rank,
          methods_stop_at_the_deadline_and_say_so,
          bad_names_and_settings_are_refused,
          block_and_cyclic_with_uneven_counts)
