#include "tools/probe/rounds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LATENCY_BYTES 8
#define LATENCY_TRIPS_A_REPEAT 10

static void make_all_idle(struct rounds *rounds)
{
    for (uint32_t p = 0; rounds->partner_of && p < world_size(); p++)
        rounds->partner_of[p] = ROUND_IDLE;
}

void rounds_init(struct rounds *rounds, const struct probe_args *args)
{
    *rounds = (struct rounds){args, world_batch_create(2),
                              world_alloc(2, args->bytes), NULL, NULL};
    memset(rounds->buffer, 1, 2 * (size_t)args->bytes);
    if (world_rank() == 0) {
        rounds->partner_of = world_alloc(world_size(), sizeof(uint32_t));
        rounds->result_of = world_alloc(world_size(), sizeof(struct result));
    }
    make_all_idle(rounds);
}

void rounds_clear(struct rounds *rounds)
{
    free(rounds->batch);
    free(rounds->buffer);
    free(rounds->partner_of);
    free(rounds->result_of);
}

/* Half of the shortest round trip. Noise only lengthens one. */
static double ping_pong(char *buffer, uint32_t partner, size_t size,
                        unsigned trips)
{
    double best_s = HUGE_VAL;

    for (unsigned trip = 0; trip < trips; trip++) {
        double start_s = world_seconds();

        if (world_rank() < partner)
            world_send(partner, buffer, size);
        world_receive(partner, buffer, size);
        if (world_rank() > partner)
            world_send(partner, buffer, size);
        best_s = fmin(best_s, world_seconds() - start_s);
    }
    return fmax(best_s / 2, 1e-9);
}

static double saturate(const struct rounds *rounds, uint32_t partner)
{
    size_t size = rounds->args->bytes;
    double start_s = world_seconds();

    for (unsigned i = 0; i < rounds->args->repeats; i++) {
        world_batch_receive(rounds->batch, partner, rounds->buffer + size,
                            size);
        world_batch_send(rounds->batch, partner, rounds->buffer, size);
        world_batch_wait(rounds->batch);
    }
    return fmax((world_seconds() - start_s) / rounds->args->repeats, 1e-9);
}

enum round_kind rounds_run(struct rounds *rounds, enum round_kind kind)
{
    const struct probe_args *args = rounds->args;
    struct result result = {0};
    uint32_t partner;

    kind = (enum round_kind)world_share(kind);
    if (kind == ROUND_NONE)
        return kind;
    world_scatter(rounds->partner_of, &partner, sizeof(partner));
    /* This also makes the connection. No long message is under way yet. */
    if (partner != ROUND_IDLE)
        result.latency_s = ping_pong(rounds->buffer, partner, LATENCY_BYTES,
                                     LATENCY_TRIPS_A_REPEAT * args->repeats);
    world_barrier();
    if (partner != ROUND_IDLE)
        result.bandwidth =
            args->bytes / (kind == ROUND_SATURATE
                               ? saturate(rounds, partner)
                               : ping_pong(rounds->buffer, partner, args->bytes,
                                           args->repeats));
    world_gather(&result, rounds->result_of, sizeof(result));
    make_all_idle(rounds);
    return kind;
}
