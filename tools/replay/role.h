/* role.h - one process's part in the script, under one placement.
 * Processes never move. Each plays a rank that the placement puts on its node.
 */
#ifndef TA_REPLAY_ROLE_H
#define TA_REPLAY_ROLE_H

#include "lib/replay/script.h"
#include "lib/placement/placement.h"
#include "tools/mpi/world.h"

/* Its bursts name processes. Those that it receives come first. */
struct role {
    uint64_t steps;
    uint64_t receives;
    uint64_t count;
    struct ta_burst *bursts; /* free() it */
};

/* Process 0 deals, while all others collect. */
void role_deal(const struct ta_script *script,
               const struct ta_placement *roster, const uint32_t *node_of,
               struct role *own);
void role_collect(struct role *own);

/* Room for any step of some roles. */
struct stage {
    struct world_batch *batch;
    char *outgoing;
    char *incoming;
};

void stage_init(struct stage *stage, const struct role *roles, size_t count);
void stage_clear(struct stage *stage);

/* Every process calls these together. The first makes the connections. The
 * second returns the seconds until the last process was done. */
void role_rehearse(const struct role *role, const struct stage *stage);
double role_play(const struct role *role, const struct stage *stage);

#endif
