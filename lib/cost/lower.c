#include "lib/cost/lower.h"

#include <math.h>

#include "lib/graph/builder.h"

/* A stage's cliques get all their pairs up to this many, or this many a rank.
 */
#define CLIQUE_ARCS 1048576
#define CLIQUE_ARCS_PER_RANK 16
/* Past that, each member is joined to this many on either side. */
#define BAND 4

struct graph {
    const struct ta_stages *stages;
    const struct ta_stage *stage;
    struct ta_builder builder;
    double slots;             /* of the mean node */
    double bytes_per_latency; /* on a node's link, for each of its ranks */
    double scale;
    struct ta_error *err;
    bool failed;
};

static void add(struct graph *graph, uint32_t from, uint32_t to, double weight)
{
    weight = fmin(ceil(graph->scale * weight), 0x1p63);
    if (!graph->failed && ta_builder_add(&graph->builder, from, to,
                                         (uint64_t)weight, 0, graph->err))
        graph->failed = true;
}

static double weight_of(const struct graph *graph, double bytes,
                        double messages)
{
    return bytes + TA_OVERLAPPED_SHARE * graph->bytes_per_latency * messages;
}

static void add_pair(void *context, uint32_t from, uint32_t to, double bytes,
                     double messages)
{
    add(context, from, to, weight_of(context, bytes, messages));
}

/* All ranks of a node wait for one such message. */
static void add_relayed(void *context, uint32_t from, uint32_t to, double bytes,
                        double messages)
{
    struct graph *graph = context;
    const struct ta_chains *chains = &graph->stage->chains;

    (void)bytes;
    if (chains->chain_of[from] != TA_NO_CHAIN)
        add(graph, from, to,
            messages * graph->bytes_per_latency *
                chains->chain[chains->chain_of[from]].length);
}

/* The band weighs as much as a member can gain from a node full of others. */
static void add_clique(void *context, const struct ta_clique *clique)
{
    struct graph *graph = context;
    double ranks = graph->stages->profile->ranks;
    double weight = weight_of(graph, clique->bytes, clique->messages);
    uint32_t size = clique->size;
    double arcs = (double)size * (size - 1) * graph->stage->calls_count;

    /* No order parts more of the world's pairs than another. */
    if (size == ranks)
        return;
    bool whole = size <= 2 * BAND + 1 ||
                 arcs <= fmax(CLIQUE_ARCS, CLIQUE_ARCS_PER_RANK * ranks);

    if (!whole)
        weight *= fmax((fmin(graph->slots, size) - 1) / (2 * BAND), 1);
    for (uint32_t i = 0; i < size; i++)
        for (uint32_t distance = 1; distance < size;
             distance = whole || distance != BAND ? distance + 1 : size - BAND)
            add(graph, clique->member[i], clique->member[(i + distance) % size],
                weight);
}

static int add_variant(struct graph *graph, struct ta_variant variant)
{
    struct ta_listener listener = {add_pair, add_clique, NULL, graph};
    const struct ta_stage *stage = graph->stage;

    if (!stage->exchange || !ta_variant_is_serial(&variant))
        return ta_variant_walk(graph->stages, stage, &variant, NULL, 0,
                               &listener, graph->err);
    for (uint32_t i = 0; i < stage->exchange_count; i++)
        if (stage->exchange[i].relayed)
            ta_exchange_walk(graph->stages, &stage->exchange[i], add_relayed,
                             graph);
    return 0;
}

bool ta_lower_can_guard(const struct ta_stage *stage, unsigned variant)
{
    if (stage->calls)
        return stage->variant[variant].kind == TA_VARIANT_FLAT;
    return stage->guessed || ta_variant_is_serial(&stage->variant[variant]);
}

/* A group that is a small part of the job gains from being close under every
 * algorithm, and the usual one's pairs pull it together. */
static int add_stage(struct graph *graph, unsigned guarded)
{
    const struct ta_stage *stage = graph->stage;
    const struct ta_profile *profile = graph->stages->profile;
    int status = 0;

    if (stage->exchange && !stage->guessed) {
        status = add_variant(graph, stage->variant[0]);
    } else if (stage->calls) {
        struct ta_collective call =
            ta_calls_one(&profile->phases, stage->calls);
        struct ta_variant usual = {TA_VARIANT_FLAT, ta_schedule_usual(&call)};

        if (call.operation == TA_OP_ALLTOALL)
            usual = stage->variant[0];
        if (call.members <= profile->ranks / 2 ||
            call.operation == TA_OP_ALLTOALL ||
            call.operation == TA_OP_ALLTOALLV)
            status = add_variant(graph, usual);
    }
    for (unsigned v = 0; !status && v < stage->variants; v++)
        if (guarded >> v & 1)
            status = add_variant(graph, stage->variant[v]);
    return status || graph->failed ? -1 : 0;
}

struct ta_traffic *ta_lower(const struct ta_judge *judge,
                            const struct ta_lowering *lowering,
                            struct ta_error *err)
{
    const struct ta_allocation *allocation = judge->allocation;
    const struct ta_stages *stages = judge->stages;
    uint32_t ranks = stages->profile->ranks;
    double parting_s =
        ta_allocation_latency(allocation, 0, allocation->nodes - 1) -
        ta_allocation_latency(allocation, 0, 0);
    /* A link that is faster than memory is not what holds bytes up. */
    double bandwidth = fmin(ta_allocation_node_bandwidth(allocation, 0),
                            ta_allocation_copy_bandwidth(allocation));
    struct graph graph = {.stages = stages,
                          .slots = (double)ranks / allocation->nodes,
                          .err = err};
    int status = ta_builder_init(&graph.builder, ranks, 0, err);

    graph.bytes_per_latency = fmax(parting_s, 0) * bandwidth / graph.slots;
    /* A profile's others each weigh as much as it does. */
    for (const struct ta_judge *one = judge; one; one = one->other) {
        double scale = one == judge || one->forecast.seconds <= 0
                           ? 1
                           : judge->forecast.seconds / one->forecast.seconds;

        graph.stages = one->stages;
        for (uint32_t s = 0; !status && s < one->stages->count; s++) {
            graph.stage = &one->stages->stage[s];
            graph.scale =
                scale * (lowering->long_run ? graph.stage->growth : 1);
            status = add_stage(&graph, one == judge ? lowering->guarded[s] : 0);
        }
    }
    if (!status)
        return ta_builder_finish(&graph.builder, err);
    ta_builder_clear(&graph.builder);
    return NULL;
}
