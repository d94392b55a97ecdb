/* comm.h - the ranks of communicators and windows, as ranks of the world.
 * Ranks are translated as they are first used, so memory grows with a rank's
 * partners and not with the job. Callers hold the lock, except as noted. */
#ifndef TA_RECORDER_COMM_H
#define TA_RECORDER_COMM_H

#include "tools/recorder/recorder.h"

/* For a process that is not in MPI_COMM_WORLD. */
#define TA_OUTSIDE UINT32_MAX

struct ta_group {
    MPI_Group handle; /* MPI_GROUP_NULL for the world's own order */
    int size;
    struct ta_table peers; /* by rank in the group; not owned */
};

struct ta_comm {
    int rank;
    bool inter;
    struct ta_group local;
    struct ta_group remote; /* if inter */
    int *neighbours;        /* NULL until ta_comm_find_neighbours() */
    int neighbour_count;
};

/* Those that return a pointer give NULL after setting the tally's fault. */
struct ta_comm *ta_comm_find(MPI_Comm handle);
struct ta_group *ta_window_find(MPI_Win handle);

/* NULL also for MPI_PROC_NULL. */
struct ta_peer *ta_group_peer(struct ta_group *group, int rank);

/* The group whose ranks the communicator's calls name. */
static inline struct ta_group *ta_comm_targets(struct ta_comm *comm)
{
    return comm->inter ? &comm->remote : &comm->local;
}

/* List those that a neighbourhood collective sends to, in its order. */
int ta_comm_find_neighbours(struct ta_comm *comm, MPI_Comm handle);

/* These two take the lock themselves. */
void ta_comm_forget(const MPI_Comm *handle);
void ta_window_forget(const MPI_Win *handle);

#endif
