/* leaving.h - each node's traffic with all others. No exchange of whole nodes
 * takes that off its link, so it is settled when the ranks are divided. */
#ifndef TA_MAPPING_PMI_LEAVING_H
#define TA_MAPPING_PMI_LEAVING_H

#include "lib/graph/graph.h"
#include "lib/mapping/algorithm.h"

/* Write it to `leaving` for each node, and return the most. */
double ta_leaving_count(const struct ta_graph *graph, const uint32_t *node_of,
                        uint32_t nodes, double *leaving);

/* The most that a node should have, lest the run's objective refuse the order
 * for its busiest link. scratch has room for a value for each node. */
double ta_leaving_ceiling(const struct ta_run *run,
                          const struct ta_graph *graph, double *scratch);

#endif
