#include "tools/replay/calls.h"

#include <stdlib.h>
#include <string.h>

/* A copy of process 0's items. */
static void *share(const void *items, size_t count, size_t size)
{
    void *copy = world_alloc(count, size);

    if (items)
        memcpy(copy, items, count * size);
    world_broadcast(copy, count * size);
    return copy;
}

/* Communicators with no calls are left empty. */
static void share_communicators(struct ta_phases *all,
                                const struct ta_phases *recorded)
{
    uint32_t count =
        (uint32_t)world_share(recorded ? recorded->communicator_count : 0);
    struct ta_communicator *shapes =
        share(recorded ? recorded->communicator : NULL, count, sizeof(*shapes));

    all->communicator = world_alloc(count, sizeof(*all->communicator));
    all->communicator_count = count;
    for (uint32_t i = 0; i < all->calls_count; i++) {
        uint32_t c = all->calls[i].communicator;

        if (all->communicator[c].size)
            continue;
        all->communicator[c] = shapes[c];
        all->communicator[c].member = share(recorded ? shapes[c].member : NULL,
                                            shapes[c].size, sizeof(uint32_t));
    }
    free(shapes);
}

void calls_share(struct calls *calls, const struct ta_agenda *agenda,
                 const uint32_t *block_process_of)
{
    struct ta_phases *all = &calls->all;

    *calls = (struct calls){0};
    all->calls_count = (uint32_t)world_share(agenda ? agenda->calls_count : 0);
    if (all->calls_count == 0)
        return;
    all->calls = share(agenda ? agenda->calls : NULL, all->calls_count,
                       sizeof(*all->calls));
    share_communicators(all, agenda ? agenda->recorded : NULL);
    calls->block_process_of =
        share(block_process_of, world_size(), sizeof(uint32_t));
    calls->groups =
        world_alloc(all->communicator_count, sizeof(struct world_group *));
    calls->own = world_alloc(all->calls_count, sizeof(*calls->own));
    for (uint32_t i = 0; i < all->calls_count; i++) {
        struct ta_collective call = ta_calls_one(all, &all->calls[i]);

        if (ta_agenda_call_bytes(&call) > calls->most_bytes)
            calls->most_bytes = ta_agenda_call_bytes(&call);
    }
}

/* NULL if this process is no member. */
static struct world_group *join(const struct ta_communicator *communicator,
                                const uint32_t *process_of)
{
    uint32_t *processes = world_alloc(communicator->size, sizeof(*processes));
    uint32_t self = world_rank();
    bool is_member = false;

    for (uint32_t m = 0; m < communicator->size; m++) {
        processes[m] = process_of[communicator->member[m]];
        is_member |= processes[m] == self;
    }

    struct world_group *group =
        is_member ? world_group_create(processes, communicator->size) : NULL;

    free(processes);
    return group;
}

void calls_open(struct calls *calls, const uint32_t *process_of)
{
    const struct ta_phases *all = &calls->all;

    if (all->calls_count == 0)
        return;

    uint32_t *placed = share(process_of, world_size(), sizeof(*placed));

    /* After a move, the program would make a group that follows the nodes of
     * whichever ranks are there: so of the same processes as before. */
    for (uint32_t c = 0; c < all->communicator_count; c++)
        calls->groups[c] =
            join(&all->communicator[c],
                 all->communicator[c].membership == TA_MEMBERS_FOLLOW_NODES
                     ? calls->block_process_of
                     : placed);
    for (uint32_t i = 0; i < all->calls_count; i++) {
        const struct ta_calls *these = &all->calls[i];

        if (calls->groups[these->communicator])
            calls->own[calls->own_count++] =
                (struct series){these, ta_calls_one(all, these),
                                calls->groups[these->communicator], 0};
    }
    free(placed);
}

void calls_close(struct calls *calls)
{
    for (uint32_t c = 0; c < calls->all.communicator_count; c++)
        world_group_destroy(calls->groups[c]);
    calls->own_count = 0;
}

void calls_clear(struct calls *calls)
{
    ta_phases_clear(&calls->all);
    free(calls->block_process_of);
    free(calls->groups);
    free(calls->own);
}
