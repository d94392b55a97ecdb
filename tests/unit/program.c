#include "tests/unit/program.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/graph/builder.h"

#define MOST_PARTS 512

void program_init(struct program *program)
{
    struct ta_profile *profile = ta_profile_create(PROGRAM_RANKS, NULL);
    struct ta_phases *phases = &profile->phases;

    *program = (struct program){.profile = profile};
    phases->phase = ta_alloc(TA_MAX_PHASES, sizeof(*phases->phase), NULL);
    phases->exchange = ta_alloc(MOST_PARTS, sizeof(*phases->exchange), NULL);
    phases->communicator =
        ta_alloc(MOST_PARTS, sizeof(*phases->communicator), NULL);
    phases->calls = ta_alloc(MOST_PARTS, sizeof(*phases->calls), NULL);
    program_phase(program);
}

void program_clear(struct program *program)
{
    ta_problem_destroy(program->problem);
    ta_placement_destroy(program->block);
    ta_machine_destroy(program->machine);
    ta_profile_destroy(program->profile);
}

void program_phase(struct program *program)
{
    struct ta_phases *phases = &program->profile->phases;

    phases->phase[phases->count++].repeats = 1;
}

static void add_to_kind(struct ta_traffic **sum, const struct ta_traffic *more)
{
    struct ta_builder builder;

    ck_assert(!ta_builder_init(&builder, PROGRAM_RANKS, 0, NULL));
    ck_assert(!*sum || !ta_builder_add_matrix(&builder, *sum, 0, 1, NULL));
    ck_assert(!ta_builder_add_matrix(&builder, more, 0, 1, NULL));
    ta_traffic_destroy(*sum);
    *sum = ta_builder_finish(&builder, NULL);
}

struct ta_exchange *program_lines(struct program *program, uint32_t stride,
                                  uint32_t side, uint64_t bytes, uint64_t count,
                                  bool relayed)
{
    struct ta_phases *phases = &program->profile->phases;
    struct ta_exchange *exchange = &phases->exchange[phases->exchange_count++];
    struct ta_builder builder;

    ck_assert(!ta_builder_init(&builder, PROGRAM_RANKS, 0, NULL));
    for (uint32_t r = 0; r < PROGRAM_RANKS; r++) {
        uint32_t place = r / stride % side;
        uint32_t next = r - place * stride + (place + 1) % side * stride;

        if (relayed && next < r)
            continue;
        ck_assert(
            !ta_builder_add(&builder, r, next, bytes * count, count, NULL));
        ck_assert(
            !ta_builder_add(&builder, next, r, bytes * count, count, NULL));
    }
    *exchange =
        (struct ta_exchange){.phase = phases->count - 1,
                             .relayed = relayed,
                             .traffic = ta_builder_finish(&builder, NULL)};
    add_to_kind(&program->profile->kind[exchange->kind].matrix,
                exchange->traffic);
    return exchange;
}

void program_calls(struct program *program, uint32_t stride, uint32_t side,
                   enum ta_operation operation, uint64_t bytes, uint64_t count)
{
    struct ta_phases *phases = &program->profile->phases;

    for (uint32_t r = 0; r < PROGRAM_RANKS; r++) {
        if (r / stride % side)
            continue;
        uint32_t *member = ta_alloc(side, sizeof(*member), NULL);

        for (uint32_t i = 0; i < side; i++)
            member[i] = r + i * stride;
        phases->calls[phases->calls_count++] =
            (struct ta_calls){.phase = phases->count - 1,
                              .communicator = phases->communicator_count,
                              .operation = operation,
                              .bytes = bytes,
                              .count = count};
        phases->communicator[phases->communicator_count++] =
            (struct ta_communicator){.size = side, .member = member};
    }
}

void program_place_on(struct program *program, const char *machine,
                      const char *nodes)
{
    struct ta_error err;

    program->machine =
        ta_machine_parse(machine, strlen(machine), "machine", NULL, NULL, &err);
    program->block = ta_placement_block(nodes, NULL, PROGRAM_RANKS, &err);
    ck_assert_msg(program->machine && program->block, "%s", err.message);
    program->problem = ta_problem_create(program->profile, program->machine,
                                         program->block, NULL, &err);
    ck_assert_msg(program->problem, "%s", err.message);
    ta_problem_pin(program->problem, 0);
    memcpy(program->node_of, program->block->node_of, sizeof(program->node_of));
}

void program_place(struct program *program, const char *nodes)
{
    program_place_on(program, FAST_TREE, nodes);
}

struct ta_forecast program_map(struct program *program, unsigned threads)
{
    struct ta_map_options options = ta_map_defaults();
    struct ta_error err;

    options.threads = threads;
    ck_assert_msg(!ta_map(program->problem, &options, program->node_of,
                          &program->result, &err),
                  "%s", err.message);
    return program->result.after.forecast;
}

struct ta_forecast program_price(struct program *program)
{
    struct ta_score score;

    ck_assert(
        !ta_problem_score(program->problem, program->node_of, &score, NULL));
    return score.forecast;
}

bool program_is_block(const struct program *program)
{
    return !memcmp(program->node_of, program->block->node_of,
                   sizeof(program->node_of));
}
