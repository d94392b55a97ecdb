/* scotch.h - the one module that calls Scotch. */
#ifndef TA_MAPPING_INITIAL_SCOTCH_H
#define TA_MAPPING_INITIAL_SCOTCH_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/graph.h"
#include "lib/mapping/target/target.h"

/* Map with Scotch's default strategy, onto the target's decomposition and its
 * true distances. The counts are only roughly right. Returns 1, or -1 on
 * failure. Scotch cannot be interrupted: at the deadline this returns 0, and
 * leaves a thread to finish on copies of its own. */
int ta_scotch_map(const struct ta_graph *graph, const struct ta_target *target,
                  uint64_t seed, double deadline_s, uint32_t *node_of,
                  struct ta_error *err);

#endif
