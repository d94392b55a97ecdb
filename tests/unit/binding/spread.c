/* From recorded loads, through the plan, to the tasks' NUMA domains. */
#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/binding/loads.h"
#include "lib/binding/match.h"
#include "lib/binding/plan.h"
#include "tests/unit/runner.h"

#define MOST 96
#define GB 1000000000ULL

/* Two nodes alike. Their ranks are listed node by node. */
static struct ta_hardware *hardware;
static uint32_t tasks;
static uint32_t node_of[2 * MOST];
static uint32_t by_locality[2 * MOST];
static uint64_t use[TA_RESOURCES][2 * MOST];
static uint8_t role[2 * MOST];

/* Each rank's domain, counted through both nodes. */
static uint32_t in_block[2 * MOST];
static uint32_t ours[2 * MOST];
static uint32_t by_order_alone[2 * MOST];

static void begin(const char *node, uint32_t idle_cores)
{
    hardware = ta_hardware_load(node, NULL);
    tasks = hardware->count - idle_cores;
    for (uint32_t r = 0; r < 2 * tasks; r++) {
        node_of[r] = r / tasks;
        by_locality[r] = r;
        role[r] = 0;
        for (unsigned k = 0; k < TA_RESOURCES; k++)
            use[k][r] = GB + r % 7;
    }
}

/* Slurm deals tasks to the sockets in turn. */
static const struct ta_cpu *cpu_of(uint32_t task)
{
    uint32_t sockets = hardware->domains[TA_LEVEL_SOCKET];

    return &hardware->cpus[task % sockets * (hardware->count / sockets) +
                           task / sockets];
}

static void seat(uint32_t node, const struct ta_buffer *plan)
{
    struct ta_cpu_set *sets = ta_alloc(tasks, sizeof(*sets), NULL);
    uint32_t first = node * hardware->domains[TA_LEVEL_NUMA];
    uint32_t place[MOST];
    uint32_t loads[MOST * TA_LOADS_EACH];
    uint32_t donor[2][MOST];

    for (uint32_t t = 0; t < tasks; t++) {
        ta_cpu_set_add(&sets[t], cpu_of(t)->number);
        in_block[node * tasks + t] = first + cpu_of(t)->domain[TA_LEVEL_NUMA];
    }
    ck_assert(!ta_binding_plan_read(ta_span_of(plan->data), node, tasks, place,
                                    loads, NULL));
    ck_assert(
        !ta_binding_match(sets, place, loads, tasks, hardware, donor[0], NULL));
    ck_assert(
        !ta_binding_match(sets, place, NULL, tasks, hardware, donor[1], NULL));
    bool taken[MOST] = {false};

    for (uint32_t r = 0, t = 0; r < 2 * tasks; r++) {
        if (node_of[r] != node)
            continue;
        ck_assert(!taken[donor[0][t]]);
        taken[donor[0][t]] = true;
        ours[r] = in_block[node * tasks + donor[0][t]];
        by_order_alone[r] = in_block[node * tasks + donor[1][t++]];
    }
    free(sets);
}

/* Returns whether the plan had loads. */
static bool bind_all(void)
{
    struct ta_rank_loads recorded = {{use[0], use[1], use[2]}, role};
    uint32_t counts[] = {tasks, tasks};
    struct ta_buffer plan = {0};
    uint32_t *loads;

    ck_assert(
        !ta_binding_loads(&recorded, 2 * tasks, node_of, 2, &loads, NULL));
    ck_assert(
        !ta_binding_plan_write(by_locality, loads, counts, 2, &plan, NULL));
    bool uneven = loads != NULL;

    seat(0, &plan);
    seat(1, &plan);
    ta_buffer_clear(&plan);
    free(loads);
    ta_hardware_destroy(hardware);
    return uneven;
}

/* Kinds are the resources, and then the roles. */
static double fullest(const uint32_t *domain_of, unsigned kind)
{
    double sum[2 * MOST] = {0};
    double most = 0;

    for (uint32_t r = 0; r < 2 * tasks; r++) {
        sum[domain_of[r]] += kind < TA_RESOURCES
                                 ? (double)use[kind][r]
                                 : role[r] == kind - TA_RESOURCES;
        most = fmax(most, sum[domain_of[r]]);
    }
    return most;
}

static const char *const shapes[] = {"synthetic:package:2 numa:1 core:8 pu:1",
                                     "synthetic:package:2 numa:4 core:12 pu:1",
                                     "synthetic:package:2 numa:3 core:5 pu:1",
                                     "synthetic:package:1 numa:4 core:6 pu:1"};

START_TEST(no_domain_gets_more_than_the_fullest_had)
{
    struct ta_random random = {1};
    int mended = 0;

    for (unsigned round = 0; round < 200; round++) {
        begin(shapes[round % TA_COUNT(shapes)], round % 3);
        for (uint32_t r = 0; r < 2 * tasks; r++) {
            role[r] = round % 5 == 0 && r % tasks >= tasks - 4;
            for (unsigned k = 0; k < round % 7 % 4; k++)
                use[k][r] = GB * (1 + ta_random_below(&random, 9));
        }
        ta_random_shuffle(&random, by_locality, tasks);
        bind_all();
        for (unsigned kind = 0; kind < TA_RESOURCES + 2; kind++) {
            double limit =
                fullest(in_block, kind) * (kind < TA_RESOURCES ? 1.02 : 1);

            ck_assert_double_le(fullest(ours, kind), limit);
            mended += fullest(by_order_alone, kind) > limit;
        }
    }
    ck_assert_int_gt(mended, 50);
}
END_TEST

/* After the move, Slurm's binding would have node 1's servers on one socket. */
START_TEST(the_measure_is_block_order_even_after_a_move)
{
    static const uint32_t moved[] = {0, 1, 2, 3,  4,  5,  8,  10,
                                     6, 9, 7, 11, 12, 13, 14, 15};

    begin("synthetic:package:2 numa:1 core:4 pu:1", 0);
    role[6] = role[9] = 1;
    for (uint32_t i = 0; i < TA_COUNT(moved); i++) {
        by_locality[i] = moved[i];
        node_of[moved[i]] = i / tasks;
    }
    ck_assert(bind_all());
    ck_assert_uint_ne(ours[6], ours[9]);
}
END_TEST

START_TEST(the_order_stands_where_it_overloads_nothing)
{
    for (int uneven = 0; uneven < 3; uneven++) {
        begin(shapes[0], 0);
        if (uneven == 1)
            use[TA_RESOURCE_MEMORY][0] = 20 * GB;
        /* Slurm gives each role a socket, so the order may too. */
        for (uint32_t r = 0; uneven == 2 && r < 2 * tasks; r++) {
            role[r] = r % 2;
            by_locality[r / tasks * tasks + (1 - r % 2) * 8 + r % tasks / 2] =
                r;
        }
        ck_assert(bind_all() == (uneven > 0));
        ck_assert_mem_eq(ours, by_order_alone, sizeof(*ours) * 2 * tasks);
    }
}
END_TEST

START_TEST(heavy_neighbours_part_in_runs)
{
    begin(shapes[0], 0);
    for (uint32_t r = 0; r < 8; r++)
        use[TA_RESOURCE_COMPUTE][r] = 3 * GB;
    ck_assert(bind_all());
    for (uint32_t r = 0; r < tasks; r++)
        ck_assert_uint_eq(ours[r], r / 4 % 2);
}
END_TEST

TEST_CASE(spread, no_domain_gets_more_than_the_fullest_had,
          the_measure_is_block_order_even_after_a_move,
          the_order_stands_where_it_overloads_nothing,
          heavy_neighbours_part_in_runs)
