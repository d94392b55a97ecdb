/* exchange.h - anneal a placement by exchanging stretches of consecutive ranks.
 *
 * It lowers hop-bytes plus a price for each triple of the PMI map. The price
 * rises while the map is too long, and falls while it has room. */
#ifndef TA_MAPPING_PMI_EXCHANGE_H
#define TA_MAPPING_PMI_EXCHANGE_H

#include "lib/graph/graph.h"
#include "lib/mapping/algorithm.h"

/* graph holds the run's traffic. Replace node_of with the best placement met
 * whose map fits, if there is any. It keeps the counts, pins and capacities. */
int ta_exchange_stretches(struct ta_run *run, const struct ta_graph *graph,
                          uint32_t *node_of, struct ta_error *err);

#endif
