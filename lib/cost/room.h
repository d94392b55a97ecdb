/* room.h - how many ranks an allocation can hold near each other. */
#ifndef TA_COST_ROOM_H
#define TA_COST_ROOM_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/machine/allocation.h"

#define TA_ROOM_MAX_LEVELS 32

/* Level 0 is one node, and each later one a greater count of hops. No figure
 * shows less room than there is, and some may show more. */
struct ta_room {
    unsigned levels;
    struct ta_room_level {
        uint32_t ranks; /* the most within this level's hops of any one rank */
        unsigned step;  /* all others are at least so many hops farther */
        /* Chains of pairs within those hops join ranks into groups. This is the
         * mean, over ranks, of the logarithm of their group's size. */
        double mean_log_ranks;
    } level[TA_ROOM_MAX_LEVELS];
    /* Bytes a second that can leave all nodes together, and the fastest. */
    double all_bandwidth;
    double best_bandwidth;
};

/* For nodes that hold as many ranks as in node_of. Levels past the first need
 * the hops of every pair of nodes, so there are none if that would take much
 * longer than reading `pairs` pairs of ranks. */
int ta_room_measure(struct ta_room *room,
                    const struct ta_allocation *allocation,
                    const uint32_t *node_of, uint32_t ranks, size_t pairs,
                    struct ta_error *err);

#endif
