/* topology.h - the order that needs no profile. */
#ifndef TA_MAPPING_TOPOLOGY_H
#define TA_MAPPING_TOPOLOGY_H

#include "lib/mapping/algorithm.h"

/* Write topology order for the run's nodes. Rank 0 keeps its node, but other
 * pins are not heeded. */
int ta_topology_order(const struct ta_run *run, uint32_t *node_of,
                      struct ta_error *err);

#endif
