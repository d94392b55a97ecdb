/* balance.h - give every node exactly its slots, cheaply. */
#ifndef TA_MAPPING_REFINE_BALANCE_H
#define TA_MAPPING_REFINE_BALANCE_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/graph.h"
#include "lib/mapping/target/target.h"

/* Put pinned vertices on their nodes, then pass each extra vertex along the
 * cheapest path of moves that ends on a node with room. Past the deadline,
 * paths are one move long. pin is as in assignment.h. */
int ta_balance(const struct ta_graph *graph, const struct ta_target *target,
               const uint32_t *pin, double deadline_s, uint32_t *node_of,
               struct ta_error *err);

#endif
