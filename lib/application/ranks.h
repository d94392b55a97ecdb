/* ranks.h - where a step's command gets its ranks from, if not from MPI or from
 * SLURM_PROCID. It reads the command and its shell scripts, and runs nothing.
 */
#ifndef TA_APPLICATION_RANKS_H
#define TA_APPLICATION_RANKS_H

#include <stdbool.h>
#include <stdint.h>

struct ta_rank_source {
    bool launcher;   /* each task starts the ranks of its node */
    bool by_address; /* and that is a torchrun which sorts the nodes by it */
    bool by_node_id; /* a rank comes from SLURM_NODEID */
    bool indexes_by_node_id; /* so that must stay as Slurm sets it */
    const char *obstacle;    /* why no order can reach the ranks, or NULL */
};

/* folder is where the command starts; NULL or "" is this process's. */
struct ta_rank_source ta_ranks_trace(char *const *argv, const char *folder,
                                     uint32_t nodes, uint32_t tasks);

#endif
