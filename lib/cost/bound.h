/* bound.h - what no placement can beat. */
#ifndef TA_COST_BOUND_H
#define TA_COST_BOUND_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/graph.h"
#include "lib/machine/allocation.h"
#include "lib/text/json.h"

/* Lower bounds on the figures of ta_score. No placement need reach either, and
 * on sparse traffic that forms no grid they are often 0. */
struct ta_bound {
    double hop_bytes;
    double max_congestion;
};

/* For all placements that give each node as many ranks as node_of does. `graph`
 * is NULL, or saves making it: all of ta_graph_from_traffic(traffic). It takes
 * about as long as a few scores. */
int ta_bound_find(const struct ta_traffic *traffic,
                  const struct ta_graph *graph,
                  const struct ta_allocation *allocation,
                  const uint32_t *node_of, struct ta_bound *bound,
                  struct ta_error *err);

/* Is a figure at its bound, up to rounding? */
bool ta_bound_is_met(double figure, double bound);

/* Put it in the open object, as "lower_bound". */
void ta_bound_json(struct ta_json *json, const struct ta_bound *bound);

#endif
