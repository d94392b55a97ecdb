/* comm.h - the ranks of communicators and windows, as ranks of the world.
 * Ranks are translated as they are first used, and only a group's leader lists
 * them all. Callers hold the lock, except as noted. */
#ifndef TA_RECORDER_COMM_H
#define TA_RECORDER_COMM_H

#include "tools/recorder/recorder.h"

/* For a process that is not in MPI_COMM_WORLD, and for MPI_PROC_NULL. */
#define TA_OUTSIDE UINT32_MAX
#define TA_NOBODY (UINT32_MAX - 1)

struct ta_ranks {
    MPI_Group handle; /* MPI_GROUP_NULL for the world's own order */
    int size;
    struct ta_table in_world; /* uint32_t, by rank in the group */
};

struct ta_comm {
    bool described; /* MPI has been asked for the fields from rank on */
    bool follows_nodes;
    /* Held. NULL if it has one member, or some outside the world. */
    struct ta_group *group;
    int rank;
    bool inter;
    bool has_all_ranks;
    struct ta_ranks local;
    struct ta_ranks remote; /* if inter */
    int *neighbours;        /* NULL until ta_comm_find_neighbours() */
    int neighbour_count;
};

struct ta_window {
    struct ta_ranks ranks;
    struct ta_group *group; /* that of its communicator */
};

/* These give NULL after setting the tally's fault. */
struct ta_comm *ta_comm_find(MPI_Comm handle);
struct ta_window *ta_window_find(MPI_Win handle);

/* NULL unless it is known already. This changes nothing. */
const struct ta_comm *ta_comm_peek(MPI_Comm handle);

uint32_t ta_world_rank(struct ta_ranks *ranks, int rank);

/* The group whose ranks the communicator's calls name. */
static inline struct ta_ranks *ta_comm_targets(struct ta_comm *comm)
{
    return comm->inter ? &comm->remote : &comm->local;
}

/* List those that a neighbourhood collective sends to, in its order. */
int ta_comm_find_neighbours(struct ta_comm *comm, MPI_Comm handle);

enum ta_descent {
    TA_DESCENT_COPY, /* which may not be ready for use yet */
    TA_DESCENT_PART,
    TA_DESCENT_BY_NODE,
};

/* Take note of a new communicator, which may be MPI_COMM_NULL, or window. */
void ta_comm_derive(MPI_Comm parent, MPI_Comm child, enum ta_descent descent);
void ta_window_derive(MPI_Comm parent, MPI_Win child, bool shared);

/* These two take the lock themselves. */
void ta_comm_forget(const MPI_Comm *handle);
void ta_window_forget(const MPI_Win *handle);

#endif
