#include "tools/replay/player.h"

#include <stdlib.h>
#include <string.h>

/* With nothing to compute, the leaves of a gather run ahead of its root, which
 * has to store all that they send. A barrier this often bounds that. */
#define PASSES_AHEAD 1024

/* Which process plays each rank; NULL except in process 0. */
static uint32_t *cast(const struct player *player, uint32_t placement)
{
    return player->hosts
               ? role_assign(player->hosts, player->plan->node_of[placement])
               : NULL;
}

static struct role *roles_of(const struct player *player, uint32_t placement)
{
    return &player->roles[(size_t)placement * player->turns];
}

static void open_calls(struct player *player, uint32_t placement)
{
    uint32_t *process_of = cast(player, placement);

    calls_open(&player->calls, process_of);
    free(process_of);
}

static void call(const struct player *player, const struct series *series)
{
    world_group_call(series->group, &series->call, player->buffers.outgoing,
                     player->buffers.incoming);
}

static void share_roles(struct player *player, uint32_t placement)
{
    uint32_t *process_of = cast(player, placement);
    struct role *roles = roles_of(player, placement);

    for (uint32_t t = 0; t < player->turns; t++) {
        if (process_of)
            role_send(&player->plan->agenda.turns[t], process_of, &roles[t]);
        else
            role_receive(&roles[t]);
    }
    free(process_of);
}

/* Who talks to whom in a call depends on its size, so each is made once. */
static void connect_all(struct player *player, uint32_t placement)
{
    for (uint32_t t = 0; t < player->turns; t++)
        role_connect(&roles_of(player, placement)[t], &player->buffers);
    open_calls(player, placement);
    for (uint32_t i = 0; i < player->calls.own_count; i++)
        call(player, &player->calls.own[i]);
    calls_close(&player->calls);
}

void player_init(struct player *player, const struct plan *plan,
                 const struct ta_placement *hosts)
{
    *player = (struct player){.plan = hosts ? plan : NULL, .hosts = hosts};
    player->placements = (uint32_t)world_share(plan->timings.count);
    player->turns = (uint32_t)world_share(plan->agenda.turn_count);
    memcpy(player->passes, plan->agenda.passes, sizeof(player->passes));
    world_broadcast(player->passes, sizeof(player->passes));

    size_t roles = (size_t)player->placements * player->turns;
    uint32_t *block_process_of = cast(player, 0);

    calls_share(&player->calls, hosts ? &plan->agenda : NULL, block_process_of);
    free(block_process_of);
    player->roles = world_alloc(roles, sizeof(*player->roles));
    for (uint32_t p = 0; p < player->placements; p++)
        share_roles(player, p);
    buffers_init(&player->buffers, player->roles, roles,
                 player->calls.most_bytes);
    for (uint32_t p = 0; p < player->placements; p++)
        connect_all(player, p);
}

/* What is left of a play: this process's turns and calls, each by phase. */
struct rest {
    struct role *role;
    const struct role *roles_end;
    struct series *series;
    const struct series *series_end;
};

static void play_phase(const struct player *player, uint32_t phase,
                       struct rest *rest)
{
    uint64_t passes = player->passes[phase];
    struct rest own = *rest;

    while (rest->role != rest->roles_end && rest->role->phase == phase)
        rest->role++->done = 0;
    while (rest->series != rest->series_end &&
           rest->series->calls->phase == phase)
        rest->series++;
    for (uint64_t pass = 0; pass < passes; pass++) {
        for (struct role *role = own.role; role != rest->role; role++)
            if (ta_agenda_is_due(role->steps, role->done, pass, passes))
                role_step(role, &player->buffers, role->done++);
        for (struct series *s = own.series; s != rest->series; s++) {
            if (!ta_agenda_is_due(s->calls->count, s->done, pass, passes))
                continue;
            call(player, s);
            s->done++;
        }
        if (player->calls.all.calls_count && (pass + 1) % PASSES_AHEAD == 0)
            world_barrier();
    }
}

double player_play(struct player *player, uint32_t placement)
{
    struct role *roles = roles_of(player, placement);
    struct calls *calls = &player->calls;
    double start_s = -1;

    open_calls(player, placement);

    struct rest rest = {roles, roles + player->turns, calls->own,
                        calls->own ? calls->own + calls->own_count : NULL};

    for (uint32_t phase = 0; phase < TA_AGENDA_PHASES; phase++) {
        if (player->passes[phase] == 0)
            continue;
        world_barrier();
        if (start_s < 0)
            start_s = world_seconds();
        play_phase(player, phase, &rest);
    }

    double seconds = world_max(world_seconds() - start_s);

    calls_close(calls);
    return seconds;
}

void player_clear(struct player *player)
{
    for (size_t i = 0; i < (size_t)player->placements * player->turns; i++)
        free(player->roles[i].bursts);
    free(player->roles);
    calls_clear(&player->calls);
    buffers_clear(&player->buffers);
}
