/* player.h - one process's part in the agenda, under each placement.
 * Processes never move. Each plays a rank that the placement puts on its node.
 */
#ifndef TA_REPLAY_PLAYER_H
#define TA_REPLAY_PLAYER_H

#include "tools/replay/calls.h"
#include "tools/replay/plan.h"
#include "tools/replay/role.h"

struct player {
    uint32_t placements;
    uint32_t turns;
    uint64_t passes[TA_AGENDA_PHASES];
    struct role *roles; /* for each placement, one for each turn */
    struct calls calls;
    struct buffers buffers;
    /* Process 0's, else NULL. */
    const struct plan *plan;
    const struct ta_placement *hosts;
};

/* Every process calls these together. Only process 0 has hosts and a plan. The
 * first also makes the connections. */
void player_init(struct player *player, const struct plan *plan,
                 const struct ta_placement *hosts);
/* Returns the seconds until the last process was done. */
double player_play(struct player *player, uint32_t placement);

void player_clear(struct player *player);

#endif
