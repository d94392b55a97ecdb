#include "lib/mapping/deal.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/sort.h"

/* A rank is busy in a phase if it has this part of the busiest rank's bytes. */
#define BUSY_PART 0.25
/* A phase is worth spreading if it has this part of all bytes, and leaves this
 * part of the ranks idle. */
#define LEAST_PHASE_PART 0.1
#define LEAST_IDLE_PART 0.25

/* Each entry of order has a rank in its low half. */
static int deal(const struct ta_run *run, const uint64_t *order, bool in_turn,
                uint32_t *node_of, struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    uint32_t ranks = problem->traffic->ranks;
    uint32_t nodes = problem->allocation->nodes;
    uint32_t *room = ta_copy(run->slots, nodes, sizeof(*room), err);
    uint32_t node = 0;

    if (!room)
        return -1;
    for (uint32_t r = 0; problem->pinned && r < ranks; r++)
        room[problem->initial[r]] -= problem->pinned[r];
    for (uint32_t i = 0; i < ranks; i++) {
        uint32_t rank = (uint32_t)order[i];

        if (problem->pinned && problem->pinned[rank]) {
            node_of[rank] = problem->initial[rank];
        } else {
            while (!room[node])
                node = (node + 1) % nodes;
            node_of[rank] = node;
            room[node]--;
        }
        node = (node + (in_turn && node_of[rank] == node)) % nodes;
    }
    free(room);
    return 1;
}

static void add_pair(void *context, uint32_t from, uint32_t to, double bytes,
                     double messages)
{
    double *volume = context;

    (void)messages;
    volume[from] += bytes;
    volume[to] += bytes;
}

static void add_clique(void *context, const struct ta_clique *clique)
{
    double *volume = context;

    for (uint32_t i = 0; i < clique->size; i++)
        volume[clique->member[i]] += 2 * clique->bytes * (clique->size - 1);
}

/* Each rank's bytes in each phase, at [phase * ranks + rank]. */
static double *measure_phases(const struct ta_stages *stages,
                              struct ta_error *err)
{
    size_t ranks = stages->profile->ranks;
    double *volume = ta_alloc(stages->phases * ranks, sizeof(*volume), err);

    for (uint32_t s = 0; volume && s < stages->count; s++) {
        const struct ta_stage *stage = &stages->stage[s];
        struct ta_listener listener = {.send = add_pair,
                                       .clique = add_clique,
                                       .context =
                                           volume + stage->phase * ranks};

        if (ta_variant_walk(stages, stage, stage->variant, NULL, 0, &listener,
                            err)) {
            free(volume);
            return NULL;
        }
    }
    return volume;
}

/* Turn a phase's volumes into 1 for each busy rank, else 0. */
static bool mark_busy(double *volume, uint32_t ranks, double all_bytes)
{
    double bytes = 0;
    double most = 0;
    double busy = 0;

    for (uint32_t r = 0; r < ranks; r++) {
        bytes += volume[r];
        most = fmax(most, volume[r]);
    }
    for (uint32_t r = 0; r < ranks; r++)
        busy += volume[r] = volume[r] >= BUSY_PART * most;
    return bytes > LEAST_PHASE_PART * all_bytes &&
           busy <= (1 - LEAST_IDLE_PART) * ranks;
}

/* Sort the ranks by the phases that they are busy in. Returns a bit for each
 * phase that is worth spreading. */
static uint32_t sort_by_phases(const struct ta_stages *stages, double *volume,
                               uint64_t *order)
{
    size_t ranks = stages->profile->ranks;
    double all_bytes = 0;
    uint32_t chosen = 0;

    for (size_t i = 0; i < stages->phases * ranks; i++)
        all_bytes += volume[i];
    for (uint32_t p = 0; p < stages->phases; p++)
        chosen |= (uint32_t)mark_busy(volume + p * ranks, ranks, all_bytes)
                  << p;
    for (uint32_t r = 0; r < ranks; r++) {
        uint64_t key = 0;

        for (uint32_t p = 0; p < stages->phases; p++)
            key = 2 * key + (chosen >> p & 1 && volume[p * ranks + r] == 0);
        order[r] = (key * TA_MAX_ROLES + ta_stages_role(stages, r)) << 32 | r;
    }
    ta_sort_u64(order, ranks);
    return chosen;
}

int ta_deal_spread(const struct ta_run *run, uint32_t *node_of,
                   struct ta_capacities *capacities, struct ta_error *err)
{
    const struct ta_stages *stages = run->problem->judge->stages;
    size_t ranks = stages->profile->ranks;
    double *volume = measure_phases(stages, err);
    uint64_t *order = ta_alloc(ranks, sizeof(*order), err);
    uint32_t chosen =
        volume && order ? sort_by_phases(stages, volume, order) : 0;
    int made = volume && order ? 0 : -1;

    if (chosen)
        made = deal(run, order, true, node_of, err);
    for (uint32_t p = 0; made > 0 && p < stages->phases; p++)
        if (chosen >> p & 1 &&
            ta_capacities_add(
                capacities, "phase",
                ta_copy(volume + p * ranks, ranks, sizeof(*volume), err), ranks,
                node_of, run->problem->allocation->nodes, err))
            made = -1;
    free(volume);
    free(order);
    return made;
}

static const struct ta_stage *heaviest_groups(const struct ta_stages *stages)
{
    const struct ta_stage *heaviest = NULL;
    double most = 0;

    for (uint32_t s = 0; s < stages->count; s++) {
        const struct ta_stage *stage = &stages->stage[s];

        if (!stage->calls)
            continue;
        struct ta_collective call =
            ta_calls_one(&stages->profile->phases, stage->calls);
        double pair_bytes =
            (double)call.bytes * (double)stage->calls->count * stage->growth;

        if ((call.operation == TA_OP_ALLTOALL ||
             call.operation == TA_OP_ALLTOALLV) &&
            call.members < stages->profile->ranks && pair_bytes > most) {
            heaviest = stage;
            most = pair_bytes;
        }
    }
    return heaviest;
}

int ta_deal_groups(const struct ta_run *run, uint32_t *node_of,
                   struct ta_error *err)
{
    const struct ta_stages *stages = run->problem->judge->stages;
    const struct ta_stage *stage = heaviest_groups(stages);
    uint32_t ranks = stages->profile->ranks;

    if (!stage)
        return 0;
    uint64_t *order = ta_alloc(ranks, sizeof(*order), err);

    if (!order)
        return -1;
    for (uint32_t r = 0; r < ranks; r++)
        order[r] = (uint64_t)r << 32 | r;
    for (uint32_t i = 0; i < stage->calls_count; i++) {
        const struct ta_communicator *group =
            &stages->profile->phases.communicator[stage->calls[i].communicator];

        for (uint32_t m = 0; m < group->size; m++)
            order[group->member[m]] =
                (uint64_t)group->member[0] << 32 | group->member[m];
    }
    ta_sort_u64(order, ranks);
    int made = deal(run, order, false, node_of, err);

    free(order);
    return made;
}
