/* role.h - one process's part in the script, under one placement.
 * Processes never move. Each plays a rank that the placement puts on its node.
 */
#ifndef TA_REPLAY_ROLE_H
#define TA_REPLAY_ROLE_H

#include "lib/placement/placement.h"
#include "lib/replay/script.h"
#include "tools/mpi/world.h"

/* Its bursts name processes. Those that it receives come first. */
struct role {
    uint64_t steps;
    uint64_t receives;
    uint64_t count;
    struct ta_burst *bursts; /* free() it */
};

/* Process 0 sends each process its role, while all others receive theirs. */
void role_send(const struct ta_script *script, const struct ta_placement *hosts,
               const uint32_t *node_of, struct role *own);
void role_receive(struct role *own);

/* Room for any step of some roles. */
struct buffers {
    struct world_batch *batch;
    char *outgoing;
    char *incoming;
};

void buffers_init(struct buffers *buffers, const struct role *roles,
                  size_t count);
void buffers_clear(struct buffers *buffers);

/* Every process calls these together. The first makes the connections. The
 * second returns the seconds until the last process was done. */
void role_connect(const struct role *role, const struct buffers *buffers);
double role_play(const struct role *role, const struct buffers *buffers);

#endif
