/* layout.h - where a launcher puts each rank, learnt from a rehearsal.
 *
 * A rehearsal is the user's launch with topoaware-slot in the program's place.
 * No launcher has a dry run that knows the CPUs of other nodes, and their rules
 * change with each release and with every file of settings. */
#ifndef TA_TOOL_RUN_LAYOUT_H
#define TA_TOOL_RUN_LAYOUT_H

#include "lib/protocol/fields.h"
#include "lib/slurm/hostlist.h"
#include "tools/topoaware/run/launch.h"

/* topoaware-slot RANK_VARIABLE SIZE_VARIABLE threads|- PART prints a line:
 *
 *   MARK RANK SIZE PART HOSTNAME NODENAME BINDING THREADS FAULTS
 *
 * FAULTS are those of ta_protect_missing(). A word that is unknown is "-". */
#define SLOT_PATH TA_PKGLIBEXECDIR "/topoaware-slot"
#define SLOT_MARK "topoaware-slot:"

/* A place for one rank. */
struct slot {
    const char *host; /* as Slurm names it */
    uint32_t node;    /* counted in the order of the nodes' lowest ranks */
    uint32_t part;
    const char *binding; /* its CPUs and GPUs, only to be compared */
    const char *threads; /* those CPUs, by hwloc's logical numbers */
};

/* Start from all zeros. */
struct layout {
    uint32_t ranks;
    struct slot *slots; /* by rank */
    uint32_t nodes;
    const char **hosts;
    uint32_t *counts;      /* of each node */
    uint32_t *part_counts; /* of each program */
    bool unprotected;      /* some task lacks the settings that protect MPI */

    const char **job_hosts;
    struct ta_program_result output;
};

/* Run a rehearsal of a command with so many parts, among the job's nodes, which
 * must be indexed. Clear the layout whatever this returns. */
int layout_rehearse(struct layout *layout, struct launch *launch,
                    unsigned parts, const struct ta_hostlist *job_nodes,
                    double deadline_s, struct ta_error *err);
void layout_clear(struct layout *layout);

/* Are each node's ranks consecutive? */
bool layout_is_block(const struct layout *layout);

/* Do its nodes follow the job's list, apart from the first? */
bool layout_follows(const struct layout *layout,
                    const struct ta_hostlist *job_nodes);

/* For a block layout: each rank's slot, if it goes to node_of[rank] and a
 * node's ranks take its slots in turn. With NULL, its own. Free the result. */
uint32_t *layout_deal(const struct layout *layout, const uint32_t *node_of,
                      struct ta_error *err);

/* Fails unless each rank r of `found` has the slot slot_of[r] of `layout`, and
 * runs the program that it did. */
int layout_compare(const struct layout *layout, const uint32_t *slot_of,
                   const struct layout *found, struct ta_error *err);

/* Append each rank's host, one a line. */
void layout_write_hosts(const struct layout *layout, const uint32_t *slot_of,
                        struct ta_buffer *out);

#endif
