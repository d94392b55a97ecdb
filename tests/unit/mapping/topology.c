#include "lib/base/random.h"
#include "tests/unit/fixture.h"

/* The switches that the ranks meet in turn, at this many nodes to one. */
static unsigned stretches(const struct fixture *fixture, uint32_t span)
{
    const uint32_t *position = fixture->allocation->position;
    unsigned count = 1;

    for (uint32_t r = 1; r < fixture->traffic->ranks; r++)
        count += position[fixture->node_of[r]] / span !=
                 position[fixture->node_of[r - 1]] / span;
    return count;
}

static void check_scattered(uint64_t seed)
{
    struct ta_random random = {seed};
    struct ta_buffer names = {0};
    struct ta_buffer counts = {0};
    struct fixture fixture;
    uint32_t all[64];
    uint32_t nodes = 2 + ta_random_below(&random, 40);
    uint32_t ranks = 0;
    uint64_t used[3] = {0};

    for (uint32_t n = 0; n < 64; n++)
        all[n] = n;
    ta_random_shuffle(&random, all, 64);
    for (uint32_t n = 0; n < nodes; n++) {
        uint32_t count = 1 + ta_random_below(&random, 3);

        ta_buffer_printf(&names, "%sn%u", n ? "," : "", all[n]);
        ta_buffer_printf(&counts, "%s%u", n ? "," : "", count);
        ranks += count;
        for (unsigned level = 0; level < 3; level++)
            used[level] |= 1ULL << (all[n] >> 2 * level);
    }
    fixture_init(&fixture, random_traffic(ranks, ranks, 1), TREE, names.data,
                 counts.data);
    fixture_map(&fixture, "topology", NULL);
    ck_assert_uint_eq(fixture.node_of[0], 0);
    for (unsigned level = 0; level < 3; level++)
        ck_assert_uint_eq(stretches(&fixture, 1U << 2 * level),
                          __builtin_popcountll(used[level]));
    fixture_clear(&fixture);
    ta_buffer_clear(&names);
    ta_buffer_clear(&counts);
}

START_TEST(ranks_meet_each_node_and_switch_once)
{
    for (uint64_t seed = 0; seed < 50; seed++)
        check_scattered(seed);
}
END_TEST

START_TEST(nodes_that_are_grouped_already_stay)
{
    struct fixture fixture;

    fixture_init(&fixture, random_traffic(6, 6, 1), TREE, "n1,n0,n8,n9,n4,n12",
                 NULL);
    fixture_map(&fixture, "topology", NULL);
    for (uint32_t r = 0; r < 6; r++)
        ck_assert_uint_eq(fixture.node_of[r], r);
    fixture_clear(&fixture);
}
END_TEST

TEST_CASE(topology, ranks_meet_each_node_and_switch_once,
          nodes_that_are_grouped_already_stay)
