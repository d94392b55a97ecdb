/* placement.h - which named node each rank runs on. */
#ifndef TA_PLACEMENT_PLACEMENT_H
#define TA_PLACEMENT_PLACEMENT_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/base/names.h"

/* Nodes are numbered in the order of the job's node list, or of their first
 * mention where there is no list. Once built, every node has a rank. */
struct ta_placement {
    struct ta_names *nodes;
    uint32_t ranks;
    uint32_t *node_of;
};

/* Block order on a Slurm hostlist. counts is one number for all nodes or
 * Slurm's "32(x3),16". If it is NULL, `ranks` are spread evenly, and the first
 * nodes take one more each where they do not divide. */
struct ta_placement *ta_placement_block(const char *hostlist,
                                        const char *counts, uint32_t ranks,
                                        struct ta_error *err);

/* Accepts NULL. */
void ta_placement_destroy(struct ta_placement *placement);

/* Each node's name, borrowed from the placement. free() the array. */
const char **ta_placement_names(const struct ta_placement *placement,
                                struct ta_error *err);

#endif
