/* role.h - one process's messages in one turn, under one placement. */
#ifndef TA_REPLAY_ROLE_H
#define TA_REPLAY_ROLE_H

#include "lib/placement/placement.h"
#include "lib/replay/agenda.h"
#include "tools/mpi/world.h"

/* Its bursts name processes. Those that it receives come first. */
struct role {
    uint32_t phase;
    bool relayed;
    uint64_t steps;
    uint64_t done; /* of the steps, while it is played */
    uint64_t receives;
    uint64_t count;
    struct ta_burst *bursts; /* free() it */
};

/* The process that plays each rank, to free(). A node's ranks go to its
 * processes, both in ascending order. */
uint32_t *role_assign(const struct ta_placement *hosts,
                      const uint32_t *node_of);

/* Process 0 sends each process its role, while all others receive theirs. */
void role_send(const struct ta_turn *turn, const uint32_t *process_of,
               struct role *own);
void role_receive(struct role *own);

/* Room for any step of some roles, and for a call of so many bytes. */
struct buffers {
    struct world_batch *batch;
    char *outgoing;
    char *incoming;
};

void buffers_init(struct buffers *buffers, const struct role *roles,
                  size_t count, size_t call_bytes);
void buffers_clear(struct buffers *buffers);

/* Every process calls these together. The first makes the connections. */
void role_connect(const struct role *role, const struct buffers *buffers);
void role_step(const struct role *role, const struct buffers *buffers,
               uint64_t step);

#endif
