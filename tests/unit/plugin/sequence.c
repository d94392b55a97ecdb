/* A block step that fills its nodes in another order than that of its node
 * list, as from Slurm 26.05 on. The system tests' releases never do. */
#include <stdlib.h>
#include <string.h>

#include "lib/binding/plan.h"
#include "slurm_plugin/sequence.h"
#include "tests/unit/runner.h"

#define RANKS 6

static struct ta_sequence read_sequence(void)
{
    uint32_t *ranks_of[] = {(uint32_t[]){3, 4}, (uint32_t[]){5},
                            (uint32_t[]){0, 1, 2}};
    slurm_step_layout_t layout = {.node_list = (char[]){"n[1-3]"},
                                  .node_cnt = 3,
                                  .task_cnt = RANKS,
                                  .tasks = (uint16_t[]){2, 1, 3},
                                  .tids = ranks_of};
    struct ta_sequence sequence = {0};

    ck_assert(!ta_sequence_read(&sequence, &layout, NULL));
    return sequence;
}

START_TEST(mapd_gets_the_nodes_as_the_ranks_fill_them)
{
    static const uint32_t counts[] = {3, 2, 1};
    struct ta_sequence sequence = read_sequence();

    ck_assert_str_eq(sequence.names.data, "n[3,1-2]");
    ck_assert(!memcmp(sequence.counts, counts, sizeof(counts)));
    ta_sequence_clear(&sequence);
}
END_TEST

START_TEST(an_answer_goes_back_to_the_positions_of_the_list)
{
    static const uint32_t node_of[RANKS] = {0, 1, 0, 2, 0, 1};
    static const uint32_t wanted[RANKS] = {2, 0, 2, 1, 2, 0};
    struct ta_sequence sequence = read_sequence();
    uint32_t *positions =
        ta_sequence_positions(&sequence, node_of, RANKS, NULL);

    ck_assert(!memcmp(positions, wanted, sizeof(wanted)));
    free(positions);
    ta_sequence_clear(&sequence);
}
END_TEST

START_TEST(each_node_finds_its_own_order_of_cores)
{
    static const uint32_t by_locality[RANKS] = {4, 0, 2, 5, 1, 3};
    static const uint32_t of_n1[] = {1, 0};
    static const uint32_t of_n3[] = {1, 2, 0}; /* of ranks 0, 2 and 4 */
    struct ta_sequence sequence = read_sequence();
    struct ta_buffer plan = {0};
    uint32_t place[3];
    uint32_t loads[3 * TA_LOADS_EACH];

    ck_assert(!ta_sequence_write_plan(&sequence, by_locality, NULL, RANKS,
                                      &plan, NULL));
    ck_assert(
        !ta_binding_plan_read(ta_span_of(plan.data), 0, 2, place, loads, NULL));
    ck_assert(!memcmp(place, of_n1, sizeof(of_n1)));
    ck_assert(
        !ta_binding_plan_read(ta_span_of(plan.data), 2, 3, place, loads, NULL));
    ck_assert(!memcmp(place, of_n3, sizeof(of_n3)));
    ta_buffer_clear(&plan);
    ta_sequence_clear(&sequence);
}
END_TEST

TEST_CASE(sequence, mapd_gets_the_nodes_as_the_ranks_fill_them,
          an_answer_goes_back_to_the_positions_of_the_list,
          each_node_finds_its_own_order_of_cores)
