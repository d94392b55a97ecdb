/* placement.h - which named node each rank runs on. */
#ifndef TA_PLACEMENT_PLACEMENT_H
#define TA_PLACEMENT_PLACEMENT_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/base/names.h"
#include "lib/base/span.h"

/* Nodes are numbered in the order of the job's node list, or of their first
 * mention where there is no list. Once built, every node has a rank. */
struct ta_placement {
    struct ta_names *nodes;
    uint32_t ranks;
    uint32_t *node_of;
};

/* No nodes and no ranks yet. */
struct ta_placement *ta_placement_create(struct ta_error *err);

/* The nodes of a Slurm hostlist, which must not repeat one, and no ranks. */
struct ta_placement *ta_placement_of_nodes(const char *hostlist,
                                           struct ta_error *err);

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

/* Each node's count of ranks. free() the array. */
uint32_t *ta_placement_counts(const struct ta_placement *placement,
                              struct ta_error *err);

/* A host's name without its domain: the n1 of n1.example.org. An address stays
 * whole. Launchers take the two for one node. */
struct ta_span ta_placement_short_name(struct ta_span name);

/* Number the nodes as model does, which may name them with or without their
 * domains. Unless the two have the same nodes, this is TA_EINPUT and changes
 * nothing. */
int ta_placement_renumber(struct ta_placement *placement,
                          const struct ta_placement *model,
                          struct ta_error *err);

#endif
