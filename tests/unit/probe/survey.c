#include <math.h>
#include <stdlib.h>

#include "lib/base/random.h"
#include "lib/probe/saturation.h"
#include "lib/probe/survey.h"
#include "tests/unit/runner.h"

#define MAX_NODES 512
#define ROUNDS 128

/* A made-up network. Node n sits in seat[n]. */
struct network {
    uint32_t nodes;
    uint32_t leaf;  /* seats under a leaf switch */
    uint32_t group; /* and under the next level */
    bool scrambled;
    bool only_latency_differs;
    uint32_t seat[MAX_NODES];
};

static struct ta_sample measure(const struct network *network, uint32_t a,
                                uint32_t b, struct ta_random *random)
{
    uint32_t x = network->seat[a];
    uint32_t y = network->seat[b];
    double cost = x / network->leaf == y / network->leaf     ? 1
                  : x / network->group == y / network->group ? 2
                                                             : 4;
    double noise = 1 + 0.1 * ta_random_unit(random);

    /* Now and then, another job gets in the way. */
    if (ta_random_below(random, 50) == 0)
        noise *= 5;
    if (network->only_latency_differs)
        return (struct ta_sample){a, b, 1e9 / noise, 1e-6 * cost * noise};
    return (struct ta_sample){a, b, 1e9 / (cost * noise), 1e-6 * noise};
}

/* Returns the number of pairs that were measured. */
static size_t run_survey(struct network *network, struct ta_levels *levels)
{
    struct ta_survey survey = {.nodes = network->nodes};
    struct ta_random random = {network->nodes};
    uint32_t partner[MAX_NODES];

    for (uint32_t n = 0; n < network->nodes; n++)
        network->seat[n] = n;
    if (network->scrambled)
        ta_random_shuffle(&random, network->seat, network->nodes);
    for (unsigned round = 0;
         ta_survey_plan(&survey, round, ROUNDS, partner, NULL) > 0; round++) {
        for (uint32_t n = 0; n < network->nodes; n++) {
            if (partner[n] == TA_SURVEY_IDLE)
                continue;
            if (partner[n] == n || partner[partner[n]] != n ||
                (n < partner[n] &&
                 ta_survey_add(&survey,
                               measure(network, n, partner[n], &random), NULL)))
                ck_abort_msg("round %u pairs node %u badly", round, n);
        }
    }
    ck_assert(!ta_levels_infer(&survey, levels, NULL));

    size_t count = survey.count;

    ta_survey_clear(&survey);
    return count;
}

static void check_level(const struct network *network,
                        const struct ta_levels *levels, unsigned level,
                        uint32_t size)
{
    const uint32_t *group_of = levels->group_of[level];
    unsigned wrong = 0;

    ck_assert_uint_gt(levels->count, level);
    for (uint32_t a = 0; a < network->nodes; a++)
        for (uint32_t b = 0; b < a; b++)
            wrong += (group_of[a] == group_of[b]) !=
                     (network->seat[a] / size == network->seat[b] / size);
    ck_assert_uint_eq(wrong, 0);
}

START_TEST(small_allocations_get_every_pair_and_no_invented_groups)
{
    for (uint32_t nodes = 2; nodes <= 33; nodes++) {
        struct network flat = {.nodes = nodes, .leaf = nodes, .group = nodes};
        struct ta_levels levels;

        ck_assert_uint_eq(run_survey(&flat, &levels), nodes * (nodes - 1) / 2);
        ck_assert_uint_eq(levels.count, 0);
    }
}
END_TEST

START_TEST(nested_groups_are_found_by_bandwidth_or_latency)
{
    for (int by_latency = 0; by_latency < 2; by_latency++) {
        struct network network = {.nodes = 48,
                                  .leaf = 4,
                                  .group = 16,
                                  .scrambled = true,
                                  .only_latency_differs = by_latency};
        struct ta_levels levels;

        run_survey(&network, &levels);
        ck_assert_uint_eq(levels.count, 2);
        ck_assert(levels.by_latency == by_latency);
        check_level(&network, &levels, 0, 4);
        check_level(&network, &levels, 1, 16);
        ta_levels_clear(&levels);
    }
}
END_TEST

START_TEST(a_sample_of_a_large_allocation_finds_its_groups)
{
    for (int scrambled = 0; scrambled < 2; scrambled++) {
        struct network network = {
            .nodes = 500, .leaf = 18, .group = 108, .scrambled = scrambled};
        struct ta_levels levels;

        ck_assert_uint_lt(run_survey(&network, &levels), 500 * 499 / 2 / 5);
        ck_assert_uint_eq(levels.count, 2);
        check_level(&network, &levels, 0, 18);
        check_level(&network, &levels, 1, 108);
        ta_levels_clear(&levels);
    }
}
END_TEST

/* Leaves of 6, 1, 2, 2, 3 and 2 nodes, which names do not keep together: the
 * leaves 0, 2, 3 and 5 share a parent, and 1 and 4 have one each. */
#define UNEVEN_NODES 16
static uint32_t leaf_of[UNEVEN_NODES] = {0, 1, 2, 3, 4, 5, 0, 0,
                                         0, 0, 0, 2, 3, 4, 4, 5};
static uint32_t parent_of[UNEVEN_NODES] = {0, 1, 0, 0, 2, 0, 0, 0,
                                           0, 0, 0, 0, 0, 2, 2, 0};

static double leaving(const uint32_t *group_of, const uint32_t *partner,
                      uint32_t group)
{
    double flows = 0;

    for (uint32_t n = 0; n < UNEVEN_NODES; n++)
        flows += partner[n] != TA_SURVEY_IDLE && group_of[n] == group &&
                 group_of[partner[n]] != group;
    return flows;
}

/* A node's link carries 10, a leaf's uplink 50, and a parent's uplink 5. */
static void saturate_uneven(void *context, const uint32_t *partner,
                            double *bandwidth)
{
    (void)context;
    for (uint32_t n = 0; n < UNEVEN_NODES; n++) {
        if (partner[n] == TA_SURVEY_IDLE)
            continue;
        ck_assert_uint_eq(partner[partner[n]], n);
        bandwidth[n] = 10;
        for (int far = 0; far < 2; far++) {
            uint32_t end = far ? partner[n] : n;

            bandwidth[n] = fmin(bandwidth[n],
                                50 / leaving(leaf_of, partner, leaf_of[end]));
            if (parent_of[n] != parent_of[partner[n]])
                bandwidth[n] =
                    fmin(bandwidth[n],
                         5 / leaving(parent_of, partner, parent_of[end]));
        }
    }
}

START_TEST(uplinks_are_filled_however_uneven_the_groups)
{
    static const double leaves[] = {50, 5, 20, 20, 5, 20};
    struct ta_levels levels = {
        .count = 2, .groups = {6, 3}, .group_of = {leaf_of, parent_of}};
    double *uplink[TA_SURVEY_MAX_LEVELS] = {0};

    ck_assert(!ta_saturation_measure(&levels, UNEVEN_NODES, saturate_uneven,
                                     NULL, uplink, NULL));
    for (uint32_t g = 0; g < 6; g++)
        ck_assert_double_eq_tol(uplink[0][g], leaves[g], 1e-9);
    for (uint32_t g = 0; g < 3; g++)
        ck_assert_double_eq_tol(uplink[1][g], 5, 1e-9);
    free(uplink[0]);
    free(uplink[1]);
}
END_TEST

TEST_CASE(probe, small_allocations_get_every_pair_and_no_invented_groups,
          nested_groups_are_found_by_bandwidth_or_latency,
          a_sample_of_a_large_allocation_finds_its_groups,
          uplinks_are_filled_however_uneven_the_groups)
