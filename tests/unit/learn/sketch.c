#include "lib/application/sketch.h"

#include "tests/unit/runner.h"

struct program {
    uint32_t ranks;
    uint32_t partners;
    uint32_t shift;    /* of half of the partners */
    double call_share; /* of a step's weight */
    uint32_t steps;
    double noise; /* of each message's size */
};

/* Start-up and the last dump each weigh as much as two steps. */
static struct ta_sketch sketch_of(struct program program, uint64_t seed)
{
    struct ta_random random = {seed};
    struct ta_sketch sum = {0};

    for (uint64_t rank = 0; rank < program.ranks; rank++) {
        struct ta_sketcher sketcher = {0};

        if (!ta_sketch_samples((uint32_t)rank, program.ranks))
            continue;
        ta_sketcher_add(&sketcher, TA_SKETCH_CALLS, rank << 32 | 1, 2);
        for (uint32_t step = 0; step < program.steps; step++) {
            for (uint32_t i = 0; i < program.partners; i++)
                ta_sketcher_add(
                    &sketcher, TA_SKETCH_MESSAGES,
                    rank << 32 | (rank + i + i % 2 * program.shift),
                    (1 - program.call_share) / program.partners *
                        (1 + program.noise * (ta_random_unit(&random) - 0.5)));
            ta_sketcher_add(&sketcher, TA_SKETCH_CALLS, rank << 32 | 2,
                            program.call_share);
        }
        ta_sketcher_add(&sketcher, TA_SKETCH_MESSAGES, rank << 32 | 1U << 30,
                        2);
        struct ta_sketch own = ta_sketcher_finish(&sketcher);

        ta_sketch_add(&sum, &own);
    }
    return sum;
}

static double distance(struct program a, struct program b)
{
    struct ta_sketch x = sketch_of(a, 1);
    struct ta_sketch y = sketch_of(b, 2);

    return ta_sketch_distance(&x, &y);
}

START_TEST(other_partners_show_and_noise_and_length_do_not)
{
    struct ta_random random = {7};

    for (int round = 0; round < 100; round++) {
        struct program program = {.ranks = 8 + ta_random_below(&random, 500),
                                  .partners = 2U << ta_random_below(&random, 7),
                                  .call_share = 0.4 * ta_random_unit(&random),
                                  .steps = 16 + ta_random_below(&random, 30),
                                  .noise = 0.3};
        struct program longer = program;

        longer.steps *= 8;
        ck_assert_double_lt(distance(program, program),
                            TA_SKETCH_TOLERANCE / 2);
        ck_assert_double_lt(distance(program, longer), TA_SKETCH_TOLERANCE);
        longer.shift = 1000;
        ck_assert_double_gt(distance(program, longer), TA_SKETCH_TOLERANCE);
        program.steps = longer.steps;
        ck_assert_double_gt(distance(program, longer), TA_SKETCH_TOLERANCE);
    }
}
END_TEST

START_TEST(the_sample_has_its_stated_size)
{
    for (uint32_t ranks = 1; ranks < 300; ranks++) {
        uint32_t count = 0;

        for (uint32_t rank = 0; rank < ranks; rank++)
            count += ta_sketch_samples(rank, ranks);
        ck_assert_uint_eq(count, ta_sketch_sample_size(ranks));
        ck_assert_uint_le(count, TA_SKETCH_RANKS);
    }
}
END_TEST

START_TEST(it_reads_back_unless_it_is_cut)
{
    struct ta_sketch sketch =
        sketch_of((struct program){8, 2, 0, 0.1, 9, 0}, 1);
    struct ta_sketch read;
    struct ta_buffer bytes = {0};

    ta_sketch_encode(&sketch, &bytes);
    ta_sketch_decode(&read, ta_wire_over(bytes.data, bytes.size));
    ck_assert(read.known);
    ck_assert_double_lt(ta_sketch_distance(&read, &sketch), 1e-6);
    ta_sketch_decode(&read, ta_wire_over(bytes.data, bytes.size - 1));
    ck_assert(!read.known);
    ta_buffer_clear(&bytes);
}
END_TEST

TEST_CASE(sketch, other_partners_show_and_noise_and_length_do_not,
          the_sample_has_its_stated_size, it_reads_back_unless_it_is_cut)
