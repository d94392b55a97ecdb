/* tree.h - regular fat trees. A switch's uplinks count as one link. */
#ifndef TA_MACHINE_NETWORKS_TREE_H
#define TA_MACHINE_NETWORKS_TREE_H

#include "lib/machine/network.h"

#define TA_MAX_TREE_LEVELS (TA_MAX_AXES + 1)

/* Levels run from the leaves up. Bandwidths are GB/s. */
struct ta_tree_shape {
    unsigned levels;
    uint32_t fanout[TA_MAX_TREE_LEVELS]; /* the children of one switch */
    double bandwidth[TA_MAX_AXES];       /* the uplinks of one switch */
    double node_bandwidth;
    uint32_t nodes; /* they fill the leaves in order */
};

/* The fanouts' product is from shape->nodes to TA_MAX_NODES. */
struct ta_network *ta_tree_create(const struct ta_tree_shape *shape,
                                  struct ta_error *err);

const struct ta_tree_shape *ta_tree_shape(const struct ta_network *network);

/* "node", then the uplinks of each level from the leaves. */
extern const char *const ta_tree_class_names[1 + TA_MAX_AXES];

#endif
