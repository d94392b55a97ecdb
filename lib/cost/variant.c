#include "lib/cost/variant.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"

/* Guessed pairs with smaller messages than this never stood for a ring. */
#define LEAST_RING_MESSAGE_BYTES 512

static void end_round(const struct ta_listener *listener, double depth)
{
    if (listener->end_round)
        listener->end_round(listener->context, depth);
}

void ta_exchange_walk(const struct ta_stages *stages,
                      const struct ta_exchange *exchange, ta_flow_fn *send,
                      void *context)
{
    const struct ta_traffic *traffic = exchange->traffic;
    double weight = stages->profile->kind[exchange->kind].weight;

    for (uint32_t r = 0; weight > 0 && r < traffic->ranks; r++)
        for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++)
            send(context, r, traffic->peer[e],
                 weight * (double)traffic->bytes[e],
                 weight * (double)ta_traffic_messages(traffic, e));
}

/* Each rank's bytes, all to the next rank. */
static void walk_as_ring(const struct ta_stages *stages,
                         const struct ta_exchange *exchange,
                         const struct ta_listener *listener)
{
    const struct ta_traffic *traffic = exchange->traffic;
    double weight = stages->profile->kind[exchange->kind].weight;

    for (uint32_t r = 0; r < traffic->ranks; r++) {
        double bytes = 0;
        double messages = 0;

        for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++) {
            uint64_t count = ta_traffic_messages(traffic, e);

            if (traffic->bytes[e] / count >= LEAST_RING_MESSAGE_BYTES) {
                bytes += weight * (double)traffic->bytes[e];
                messages += weight * (double)count;
            }
        }
        if (bytes > 0)
            listener->send(listener->context, r, (r + 1) % traffic->ranks,
                           bytes, messages);
    }
    end_round(listener, 1);
}

static void walk_exchanges(const struct ta_stages *stages,
                           const struct ta_stage *stage,
                           const struct ta_variant *variant,
                           const struct ta_listener *listener)
{
    const struct ta_exchange *end = stage->exchange + stage->exchange_count;
    bool in_turns = variant->kind != TA_VARIANT_AT_ONCE;

    for (const struct ta_exchange *at = stage->exchange; at < end; at++) {
        if (!at->relayed || !ta_variant_is_serial(variant))
            ta_exchange_walk(stages, at, listener->send, listener->context);
        if (at + 1 == end || (in_turns && at[1].turn != at->turn))
            end_round(listener, 0);
    }
}

/* One communicator's calls, among those of its members that take part. */
struct party {
    struct ta_collective call;
    const uint32_t *member;
    double count;
    const struct ta_listener *listener;
};

static void send_in_party(void *context, uint32_t from, uint32_t to,
                          uint64_t bytes)
{
    const struct party *party = context;

    party->listener->send(party->listener->context, party->member[from],
                          party->member[to], party->count * (double)bytes,
                          party->count);
}

static void walk_rounds(const struct ta_schedule *schedule,
                        const struct party *parties, uint32_t count)
{
    const struct ta_listener *listener = parties->listener;
    bool any = true;

    for (uint32_t k = 0; any; k++) {
        double depth = 0;

        any = false;
        for (uint32_t i = 0; i < count; i++) {
            struct party party = parties[i];

            if (k >= ta_schedule_rounds(schedule, &party.call))
                continue;
            struct ta_round round =
                ta_schedule_round(schedule, &party.call, k, NULL, NULL);

            party.count *= round.repeats;
            if (round.all_to_all_bytes)
                listener->clique(
                    listener->context,
                    &(struct ta_clique){party.member, party.call.members,
                                        party.count *
                                            (double)round.all_to_all_bytes,
                                        party.count});
            else
                ta_schedule_round(schedule, &party.call, k, send_in_party,
                                  &party);
            depth = fmax(depth, round.depth);
            any = true;
        }
        if (any)
            end_round(listener, depth);
    }
}

struct leaders {
    const uint32_t *node_of;
    uint32_t *place_of; /* of each node among them, from 1; else 0 */
    uint32_t *rank;     /* room for all of a stage's */
};

/* What passes between a member and its leader, on the way in and out. */
static double bytes_inside(const struct ta_collective *call, bool inward)
{
    enum ta_operation operation = call->operation;
    bool only_out = operation == TA_OP_BCAST || operation == TA_OP_SCATTER;
    bool only_in = operation == TA_OP_REDUCE || operation == TA_OP_GATHER;
    bool every_block =
        operation == (inward ? TA_OP_REDUCE_SCATTER : TA_OP_ALLGATHER);

    if (inward ? only_out : only_in)
        return 0;
    return (double)call->bytes * (every_block ? call->members : 1);
}

/* Libraries take each node's first member, and order the nodes by it. Sends the
 * messages inside the nodes, and returns the leaders' party. */
static struct party gather_at_leaders(struct party party,
                                      struct leaders *leaders)
{
    const struct ta_listener *listener = party.listener;
    struct party result = party;
    uint32_t count = 0;
    double bytes =
        bytes_inside(&party.call, true) + bytes_inside(&party.call, false);

    for (uint32_t i = 0; i < party.call.members; i++) {
        uint32_t rank = party.member[i];
        uint32_t *place = &leaders->place_of[leaders->node_of[rank]];

        if (*place) {
            listener->send(listener->context, rank, leaders->rank[*place - 1],
                           party.count * bytes, party.count);
        } else {
            leaders->rank[count] = rank;
            *place = ++count;
        }
        if (i == party.call.root)
            result.call.root = *place - 1;
    }
    for (uint32_t i = 0; i < count; i++)
        leaders->place_of[leaders->node_of[leaders->rank[i]]] = 0;
    result.member = leaders->rank;
    result.call.members = count;
    if (count && ta_operation_has_blocks(party.call.operation))
        result.call.bytes = (uint64_t)fmin(
            (double)party.call.bytes * party.call.members / count, 0x1p63);
    leaders->rank += count;
    return result;
}

static int hand_to_leaders(struct party *parties, uint32_t count,
                           const uint32_t *node_of, uint32_t nodes,
                           uint32_t *room, struct ta_error *err)
{
    struct leaders leaders = {node_of, ta_alloc(nodes, sizeof(uint32_t), err),
                              room};

    if (!leaders.place_of)
        return -1;
    for (uint32_t i = 0; i < count; i++)
        parties[i] = gather_at_leaders(parties[i], &leaders);
    end_round(parties->listener, 0);
    free(leaders.place_of);
    return 0;
}

int ta_variant_walk(const struct ta_stages *stages,
                    const struct ta_stage *stage,
                    const struct ta_variant *variant, const uint32_t *node_of,
                    uint32_t nodes, const struct ta_listener *listener,
                    struct ta_error *err)
{
    const struct ta_profile *profile = stages->profile;
    bool node_aware = variant->kind == TA_VARIANT_NODE_AWARE;

    if (variant->kind == TA_VARIANT_AS_RING)
        walk_as_ring(stages, stage->exchange, listener);
    else if (stage->exchange)
        walk_exchanges(stages, stage, variant, listener);
    if (stage->exchange)
        return 0;
    struct party *parties = ta_alloc(stage->calls_count, sizeof(*parties), err);
    uint32_t *room =
        ta_alloc(node_aware ? profile->ranks : 0, sizeof(*room), err);
    int status = parties && room ? 0 : -1;

    for (uint32_t i = 0; !status && i < stage->calls_count; i++) {
        const struct ta_calls *calls = &stage->calls[i];

        parties[i] = (struct party){
            ta_calls_one(&profile->phases, calls),
            profile->phases.communicator[calls->communicator].member,
            profile->kind[ta_profile_calls_kind(profile)].weight *
                (double)calls->count,
            listener};
    }
    if (!status && node_aware)
        status = hand_to_leaders(parties, stage->calls_count, node_of, nodes,
                                 room, err);
    if (!status)
        walk_rounds(variant->schedule, parties, stage->calls_count);
    free(parties);
    free(room);
    return status;
}
