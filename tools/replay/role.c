#include "tools/replay/role.h"

#include <stdlib.h>
#include <string.h>

#include "lib/graph/groups.h"

static struct ta_groups group(const uint32_t *group_of, size_t members,
                              uint32_t count)
{
    struct ta_groups groups = {0};
    struct ta_error err;

    if (ta_groups_init(&groups, group_of, (uint32_t)members, count, &err))
        world_fail(&err);
    return groups;
}

uint32_t *role_assign(const struct ta_placement *hosts, const uint32_t *node_of)
{
    uint32_t nodes = ta_names_count(hosts->nodes);
    struct ta_groups ranks = group(node_of, hosts->ranks, nodes);
    struct ta_groups processes = group(hosts->node_of, hosts->ranks, nodes);
    uint32_t *process_of = world_alloc(hosts->ranks, sizeof(*process_of));

    for (uint32_t i = 0; i < hosts->ranks; i++)
        process_of[ranks.member[i]] = processes.member[i];
    ta_groups_clear(&ranks);
    ta_groups_clear(&processes);
    return process_of;
}

/* Group 2p holds the bursts that process p receives, and 2p + 1 those that it
 * sends. Member m stands for burst m / 2. */
static struct ta_groups group_ends(const struct ta_script *script,
                                   const uint32_t *process_of)
{
    uint32_t *end_of = world_alloc(2 * script->count, sizeof(*end_of));

    for (size_t i = 0; i < script->count; i++) {
        end_of[2 * i] = 2 * process_of[script->bursts[i].to];
        end_of[2 * i + 1] = 2 * process_of[script->bursts[i].from] + 1;
    }

    struct ta_groups ends = group(end_of, 2 * script->count, 2 * script->ranks);

    free(end_of);
    return ends;
}

void role_send(const struct ta_turn *turn, const uint32_t *process_of,
               struct role *own)
{
    const struct ta_script *script = &turn->script;
    struct ta_groups ends = group_ends(script, process_of);

    for (uint32_t p = 0; p < script->ranks; p++) {
        const uint32_t *first = &ends.first[2 * p];
        struct role role = {.phase = turn->phase,
                            .relayed = turn->relayed,
                            .steps = script->steps,
                            .receives = first[1] - first[0],
                            .count = first[2] - first[0]};

        if (p)
            world_send(p, &role, sizeof(role));
        role.bursts = world_alloc(role.count, sizeof(*role.bursts));
        for (size_t i = 0; i < role.count; i++) {
            struct ta_burst *burst = &role.bursts[i];

            *burst = script->bursts[ends.member[first[0] + i] / 2];
            burst->from = process_of[burst->from];
            burst->to = process_of[burst->to];
        }
        if (p) {
            world_send(p, role.bursts, role.count * sizeof(*role.bursts));
            free(role.bursts);
        } else {
            *own = role;
        }
    }
    ta_groups_clear(&ends);
}

void role_receive(struct role *own)
{
    world_receive(0, own, sizeof(*own));
    own->bursts = world_alloc(own->count, sizeof(*own->bursts));
    world_receive(0, own->bursts, own->count * sizeof(*own->bursts));
}

struct needs {
    size_t messages;
    size_t outgoing;
    size_t incoming;
};

static void raise_to(size_t *most, size_t value)
{
    if (value > *most)
        *most = value;
}

static void add_needs(const struct role *role, struct needs *needs)
{
    raise_to(&needs->messages, role->count);
    for (uint64_t step = 0; step < role->steps; step++) {
        size_t messages = 0;
        size_t incoming = 0;

        for (size_t i = 0; i < role->count; i++) {
            const struct ta_burst *burst = &role->bursts[i];
            uint64_t share = ta_burst_share(burst, step, role->steps);

            messages += share;
            if (i < role->receives)
                incoming += share * burst->size;
            else
                raise_to(&needs->outgoing, burst->size);
        }
        raise_to(&needs->messages, messages);
        raise_to(&needs->incoming, incoming);
    }
}

void buffers_init(struct buffers *buffers, const struct role *roles,
                  size_t count, size_t call_bytes)
{
    struct needs needs = {0, call_bytes, call_bytes};

    for (size_t i = 0; i < count; i++)
        add_needs(&roles[i], &needs);
    buffers->batch = world_batch_create(needs.messages);
    /* Writing to them keeps page faults out of the first round. */
    buffers->outgoing =
        memset(world_alloc(needs.outgoing, 1), 1, needs.outgoing);
    buffers->incoming =
        memset(world_alloc(needs.incoming, 1), 1, needs.incoming);
}

void buffers_clear(struct buffers *buffers)
{
    free(buffers->batch);
    free(buffers->outgoing);
    free(buffers->incoming);
}

void role_connect(const struct role *role, const struct buffers *buffers)
{
    for (size_t i = 0; i < role->count; i++) {
        if (i < role->receives)
            world_batch_receive(buffers->batch, role->bursts[i].from,
                                buffers->incoming, 0);
        else
            world_batch_send(buffers->batch, role->bursts[i].to,
                             buffers->outgoing, 0);
    }
    world_batch_wait(buffers->batch);
}

/* Both ends list a pair's bursts in one order, so its messages match. */
void role_step(const struct role *role, const struct buffers *buffers,
               uint64_t step)
{
    char *room = buffers->incoming;

    for (size_t i = 0; i < role->count; i++) {
        const struct ta_burst *burst = &role->bursts[i];

        if (role->relayed && i == role->receives)
            world_batch_wait(buffers->batch);
        for (uint64_t left = ta_burst_share(burst, step, role->steps); left > 0;
             left--) {
            if (i < role->receives) {
                world_batch_receive(buffers->batch, burst->from, room,
                                    burst->size);
                room += burst->size;
            } else {
                world_batch_send(buffers->batch, burst->to, buffers->outgoing,
                                 burst->size);
            }
        }
    }
    world_batch_wait(buffers->batch);
}
