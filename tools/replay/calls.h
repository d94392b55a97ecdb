/* calls.h - the agenda's collective calls, on communicators whose members
 * stand in the order of the ranks that they play. */
#ifndef TA_REPLAY_CALLS_H
#define TA_REPLAY_CALLS_H

#include "lib/replay/agenda.h"
#include "tools/mpi/world.h"

/* Calls that this process takes part in. */
struct series {
    const struct ta_calls *calls;
    struct ta_collective call;
    struct world_group *group;
    uint64_t done;
};

/* Every process has all the calls, and their communicators. */
struct calls {
    struct ta_phases all;
    uint32_t *block_process_of;
    size_t most_bytes; /* that a call needs of a buffer */
    /* Under the placement that is open. */
    struct world_group **groups; /* for each communicator; NULL if not in it */
    struct series *own;          /* in the agenda's order */
    uint32_t own_count;
};

/* Every process calls these together. Only process 0 gives an agenda, and the
 * process that plays each rank: in block order, or in the placement to open. */
void calls_share(struct calls *calls, const struct ta_agenda *agenda,
                 const uint32_t *block_process_of);
/* One placement is open at a time, since MPI has few communicators to give. */
void calls_open(struct calls *calls, const uint32_t *process_of);
void calls_close(struct calls *calls);

void calls_clear(struct calls *calls);

#endif
