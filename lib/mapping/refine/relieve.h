/* relieve.h - bring every node within its capacities, cheaply. */
#ifndef TA_MAPPING_REFINE_RELIEVE_H
#define TA_MAPPING_REFINE_RELIEVE_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/cost/capacity.h"
#include "lib/graph/graph.h"
#include "lib/mapping/target/target.h"

/* Exchange vertices of node_of, which keeps every count and pin, until no node
 * exceeds a capacity. Returns 1 if none does, 0 if the search gave up or ran
 * out of time, and -1 on failure. capacities may be NULL, and pin is as in
 * assignment.h. */
int ta_relieve(const struct ta_graph *graph, const struct ta_target *target,
               const uint32_t *pin, const struct ta_capacities *capacities,
               double deadline_s, uint32_t *node_of, struct ta_error *err);

#endif
