/* blocking.h - give each node, drawer or supernode a box of the grid of ranks.
 * Bhatele, Jain, Gropp and Kale, "Avoiding hot-spots on two-level direct
 * networks" (2011), section 4.1. */
#ifndef TA_MAPPING_PAPERS_BLOCKING_H
#define TA_MAPPING_PAPERS_BLOCKING_H

#include "lib/mapping/algorithm.h"

/* On a dragonfly, a supernode is a group, and a drawer is a router if there are
 * no drawers. Elsewhere a drawer is a leaf switch, and a supernode the group of
 * switches next above. */
enum ta_tier {
    TA_TIER_NODE,
    TA_TIER_DRAWER,
    TA_TIER_SUPERNODE,
    TA_TIERS,
};

enum ta_dealing {
    TA_DEAL_IN_ORDER,
    /* Traffic that is no grid is then cut into runs of consecutive ranks. */
    TA_DEAL_AT_RANDOM,
};

/* Make boxes for every tier up to top, and deal out those of top. */
int ta_blocking_run(struct ta_run *run, enum ta_tier top,
                    enum ta_dealing dealing, struct ta_error *err);

#endif
