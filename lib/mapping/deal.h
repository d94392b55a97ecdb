/* deal.h - placements that a search for few hop-bytes would not reach: ranks
 * dealt to the nodes in an order that the profile's stages suggest. */
#ifndef TA_MAPPING_DEAL_H
#define TA_MAPPING_DEAL_H

#include "lib/mapping/algorithm.h"

/* Each writes a placement that keeps every count and pin, and returns 1; or
 * returns 0 if it does not apply, and -1 on failure. */

/* Where a phase keeps only some ranks busy, spread those over all nodes, so
 * that it has all nodes' links. Adds the capacities that keep them spread. */
int ta_deal_spread(const struct ta_run *run, uint32_t *node_of,
                   struct ta_capacities *capacities, struct ta_error *err);

/* Fill the nodes with one group after another, of the stage in which the most
 * bytes go all-to-all. */
int ta_deal_groups(const struct ta_run *run, uint32_t *node_of,
                   struct ta_error *err);

#endif
