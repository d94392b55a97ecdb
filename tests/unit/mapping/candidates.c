#include "tests/unit/program.h"

#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"

#define KIB 1024

static uint32_t most_on_a_node(const struct program *program,
                               bool (*counts)(uint32_t rank))
{
    uint32_t count[PROGRAM_RANKS] = {0};
    uint32_t most = 0;

    for (uint32_t r = 0; r < PROGRAM_RANKS; r++)
        if (counts(r) && ++count[program->node_of[r]] > most)
            most++;
    return most;
}

START_TEST(a_group_that_is_all_to_all_is_packed_on_a_node)
{
    struct program program;

    program_init(&program);
    program_calls(&program, 8, 8, TA_OP_ALLTOALL, 64 * KIB, 10);
    program_place(&program, "n[0-7]");
    program_map(&program, 1);
    for (uint32_t r = 0; r < PROGRAM_RANKS; r++)
        ck_assert_uint_eq(program.node_of[r], program.node_of[r % 8]);
    program_clear(&program);
}
END_TEST

START_TEST(a_collective_of_all_ranks_moves_none)
{
    for (unsigned operation = 0; operation < TA_OPERATIONS; operation++) {
        struct program program;

        program_init(&program);
        program_calls(&program, 1, 64, operation, 8 * KIB, 10);
        program_place(&program, "n[0-7]");
        program_map(&program, 1);
        ck_assert(program_is_block(&program));
        program_clear(&program);
    }
}
END_TEST

/* The same halo is worth a new order alone, but not beside a ring. */
START_TEST(a_small_gain_is_not_bought_with_a_possible_loss)
{
    for (int gathers = 0; gathers < 2; gathers++) {
        struct program program;

        program_init(&program);
        program_lines(&program, 1, 8, 16 * KIB, 10, false);
        program_lines(&program, 8, 8, 24 * KIB, 10, false);
        if (gathers)
            program_calls(&program, 1, 64, TA_OP_ALLGATHER, 64 * KIB, 10);
        program_place(&program, "n[0-7]");
        program_map(&program, 1);
        ck_assert_int_eq(program_is_block(&program), gathers);
        program_clear(&program);
    }
}
END_TEST

static bool in_first_half(uint32_t rank)
{
    return rank < PROGRAM_RANKS / 2;
}

START_TEST(halves_that_take_turns_are_spread_over_all_nodes)
{
    struct program program;

    program_init(&program);
    program_calls(&program, 1, 32, TA_OP_ALLTOALL, 16 * KIB, 10);
    program_phase(&program);
    program.profile->phases.calls[1].phase = 1;
    program_place(&program, "n[0-7]");
    ck_assert_double_lt(program_map(&program, 1).long_run_ratio, 0.7);
    ck_assert_uint_eq(most_on_a_node(&program, in_first_half), 4);
    program_clear(&program);
}
END_TEST

static bool in_first_column(uint32_t rank)
{
    return rank % 8 == 0;
}

START_TEST(heavy_ranks_stay_apart_and_the_rest_still_gain)
{
    struct program program;
    uint64_t *memory = ta_alloc(PROGRAM_RANKS, sizeof(*memory), NULL);

    program_init(&program);
    program_lines(&program, 8, 8, 64 * KIB, 10, false);
    for (uint32_t r = 0; r < PROGRAM_RANKS; r++)
        memory[r] = in_first_column(r) ? 4000000000 : 1000000000;
    program.profile->loads.use[TA_RESOURCE_MEMORY] = memory;
    program_place(&program, "n[0-7]");
    ck_assert_double_lt(program_map(&program, 1).long_run_ratio, 0.6);
    ck_assert_uint_eq(most_on_a_node(&program, in_first_column), 1);
    program_clear(&program);
}
END_TEST

START_TEST(a_program_that_follows_its_nodes_moves_them_whole)
{
    struct program program;

    program_init(&program);
    program_lines(&program, 32, 2, 64 * KIB, 10, false);
    program.profile->phases.follows_nodes = true;
    program_place(&program, "n[0-3,8-11]");
    ck_assert_double_lt(program_map(&program, 1).long_run_ratio, 0.9);
    for (uint32_t r = 0; r < PROGRAM_RANKS; r++)
        ck_assert_uint_eq(program.node_of[r], program.node_of[r - r % 8]);
    program_clear(&program);
}
END_TEST

/* Block order has each row on a node. */
static struct ta_profile *rows_and_columns(struct program *program,
                                           uint64_t row_bytes,
                                           uint64_t column_bytes)
{
    program_init(program);
    program_lines(program, 1, 8, row_bytes, 10, false);
    program_lines(program, 8, 8, column_bytes, 10, false);
    return program->profile;
}

START_TEST(an_order_that_loses_under_another_recording_is_refused)
{
    struct program alone;
    struct program both;
    struct program other;

    rows_and_columns(&alone, KIB, 256 * KIB);
    program_place(&alone, "n[0-7]");
    ck_assert_double_lt(program_map(&alone, 1).long_run_ratio, 0.5);

    rows_and_columns(&both, KIB, 256 * KIB)->other =
        rows_and_columns(&other, 32 * KIB, 16 * KIB);
    program_place(&both, "n[0-7]");
    memcpy(both.node_of, alone.node_of, sizeof(both.node_of));
    ck_assert_double_gt(program_price(&both).worst_ratio, 1.5);
    program_map(&both, 1);
    ck_assert_mem_ne(both.node_of, alone.node_of, sizeof(both.node_of));

    rows_and_columns(&other, 32 * KIB, 16 * KIB);
    program_place(&other, "n[0-7]");
    memcpy(other.node_of, both.node_of, sizeof(other.node_of));
    ck_assert_double_le(program_price(&other).worst_ratio, 1 + TA_LEAST_GAIN);
    program_clear(&alone);
    program_clear(&both);
    program_clear(&other);
}
END_TEST

START_TEST(recordings_that_agree_gain_their_mean)
{
    static const uint64_t row_bytes[] = {KIB, 64 * KIB};
    struct program both;
    struct program one;
    double mean = 0;

    rows_and_columns(&both, row_bytes[0], 256 * KIB)->other =
        rows_and_columns(&one, row_bytes[1], 256 * KIB);
    program_place(&both, "n[0-7]");
    double ratio = program_map(&both, 1).long_run_ratio;

    for (size_t i = 0; i < TA_COUNT(row_bytes); i++) {
        rows_and_columns(&one, row_bytes[i], 256 * KIB);
        program_place(&one, "n[0-7]");
        memcpy(one.node_of, both.node_of, sizeof(one.node_of));
        mean += program_price(&one).long_run_ratio / 2;
        program_clear(&one);
    }
    ck_assert_double_lt(ratio, 0.5);
    ck_assert_double_eq_tol(ratio, mean, 1e-9);
    program_clear(&both);
}
END_TEST

START_TEST(another_recordings_heavy_ranks_stay_apart_too)
{
    struct program both;
    struct program other;
    uint64_t *memory = ta_alloc(PROGRAM_RANKS, sizeof(*memory), NULL);

    rows_and_columns(&both, KIB, 64 * KIB)->other =
        rows_and_columns(&other, KIB, 64 * KIB);
    for (uint32_t r = 0; r < PROGRAM_RANKS; r++)
        memory[r] = in_first_column(r) ? 4000000000 : 1000000000;
    other.profile->loads.use[TA_RESOURCE_MEMORY] = memory;
    program_place(&both, "n[0-7]");
    ck_assert_double_lt(program_map(&both, 1).long_run_ratio, 0.6);
    ck_assert_uint_eq(most_on_a_node(&both, in_first_column), 1);
    program_clear(&both);
}
END_TEST

static void add_random_part(struct program *program, struct ta_random *random)
{
    uint32_t stride = 1U << ta_random_below(random, 6);
    uint32_t side = 2U << ta_random_below(random, 6 - __builtin_ctz(stride));
    uint64_t bytes = 1ULL << ta_random_below(random, 20);
    uint64_t count = 1 + ta_random_below(random, 8);

    if (ta_random_below(random, 2))
        program_calls(program, stride, side,
                      ta_random_below(random, TA_OPERATIONS), bytes, count);
    else
        program_lines(program, stride, side, bytes, count,
                      !ta_random_below(random, 3));
    if (!ta_random_below(random, 3))
        program_phase(program);
}

START_TEST(any_answer_is_block_or_a_clear_gain_on_any_threads)
{
    static const char *const nodes[] = {"n[0-7]", "n[0-2,9-10,17,30]",
                                        "n[4-11,20-27]"};
    struct ta_random random = ta_random_stream(7, 0);

    for (unsigned round = 0; round < 12; round++) {
        struct program program;
        uint32_t first[PROGRAM_RANKS];

        program_init(&program);
        for (unsigned part = 0; part <= round % 4; part++)
            add_random_part(&program, &random);
        program_place(&program, nodes[round % TA_COUNT(nodes)]);
        program_map(&program, 1);
        memcpy(first, program.node_of, sizeof(first));
        struct ta_forecast told = program_map(&program, 3);
        struct ta_forecast priced = program_price(&program);

        ck_assert_mem_eq(first, program.node_of, sizeof(first));
        ck_assert_double_eq_tol(told.long_run_ratio, priced.long_run_ratio,
                                1e-9);
        ck_assert_uint_eq(program.node_of[0], 0);
        ck_assert(program_is_block(&program) ||
                  (priced.long_run_ratio <= 1 - TA_LEAST_GAIN &&
                   priced.worst_ratio <= 1 + TA_LEAST_GAIN));
        program_clear(&program);
    }
}
END_TEST

TEST_CASE(candidates, a_group_that_is_all_to_all_is_packed_on_a_node,
          a_collective_of_all_ranks_moves_none,
          a_small_gain_is_not_bought_with_a_possible_loss,
          halves_that_take_turns_are_spread_over_all_nodes,
          heavy_ranks_stay_apart_and_the_rest_still_gain,
          a_program_that_follows_its_nodes_moves_them_whole,
          an_order_that_loses_under_another_recording_is_refused,
          recordings_that_agree_gain_their_mean,
          another_recordings_heavy_ranks_stay_apart_too,
          any_answer_is_block_or_a_clear_gain_on_any_threads)
