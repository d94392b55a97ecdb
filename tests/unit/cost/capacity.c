#include "lib/cost/capacity.h"

#include "lib/base/random.h"
#include "tests/unit/runner.h"

#define RANKS 64
#define NODES 8

static uint64_t use[TA_RESOURCES][RANKS];
static uint8_t role[RANKS];

/* Equal ranks, as a recording shows them. */
static void measure(uint64_t seed)
{
    struct ta_random random = {seed};

    for (uint32_t r = 0; r < RANKS; r++) {
        use[TA_RESOURCE_MEMORY][r] =
            50000000 + ta_random_below(&random, 3000000);
        use[TA_RESOURCE_COMPUTE][r] =
            2000000000 + ta_random_below(&random, 150000000);
        use[TA_RESOURCE_FILES][r] = ta_random_below(&random, 20000);
        role[r] = 0;
    }
}

/* What is exceeded if two ranks of block order change places, or "". */
static const char *exceeded_by(uint32_t a, uint32_t b, unsigned count)
{
    struct ta_rank_loads loads = {{use[0], use[1], use[2]}, role};
    struct ta_capacities capacities = {0};
    const struct ta_capacity *exceeded;
    uint32_t node_of[RANKS];

    for (uint32_t r = 0; r < RANKS; r++)
        node_of[r] = r / NODES;
    ck_assert(!ta_capacities_from_loads(&capacities, &loads, RANKS, node_of,
                                        NODES, NULL));
    ck_assert_uint_eq(capacities.count, count);
    node_of[a] = b / NODES;
    node_of[b] = a / NODES;
    ck_assert(!ta_capacities_check(&capacities, RANKS, node_of, NODES,
                                   &exceeded, NULL));
    const char *name = exceeded ? exceeded->name : "";

    ta_capacities_clear(&capacities);
    return name;
}

START_TEST(noise_and_a_lone_heavy_rank_limit_nothing)
{
    for (uint64_t seed = 0; seed < 50; seed++) {
        measure(seed);
        ck_assert_str_eq(exceeded_by(0, 9, 0), "");
        use[TA_RESOURCE_MEMORY][0] *= 10;
        use[TA_RESOURCE_FILES][0] = 1000000000;
        ck_assert_str_eq(exceeded_by(0, 9, 0), "");
    }
}
END_TEST

START_TEST(heavy_ranks_may_change_places_but_not_gather)
{
    static const char *const names[] = {"memory", "compute", "files"};

    for (unsigned k = 0; k < TA_RESOURCES; k++) {
        measure(k);
        for (uint32_t r = 0; r < RANKS; r += NODES)
            use[k][r] += 1000000000;
        ck_assert_str_eq(exceeded_by(0, 8, 1), "");
        ck_assert_str_eq(exceeded_by(1, 9, 1), "");
        ck_assert_str_eq(exceeded_by(0, 9, 1), names[k]);
    }
    measure(0);
    for (uint32_t r = 0; r < RANKS; r += NODES)
        role[r] = 1;
    ck_assert_str_eq(exceeded_by(0, 8, 2), "");
    ck_assert_str_eq(exceeded_by(0, 9, 2), "role");
}
END_TEST

TEST_CASE(capacity, noise_and_a_lone_heavy_rank_limit_nothing,
          heavy_ranks_may_change_places_but_not_gather)
