/* bisection.h - order a graph by recursive spectral bisection. */
#ifndef TA_MAPPING_PAPERS_BISECTION_H
#define TA_MAPPING_PAPERS_BISECTION_H

#include "lib/mapping/papers/ordering.h"

/* As order_graph in struct ta_ordering. Each cut falls on the start of a node
 * that is nearest to the median of the Fiedler vector. */
int ta_bisection_order(struct ta_run *run, const struct ta_graph *graph,
                       const bool *starts, uint32_t *order,
                       struct ta_error *err);

#endif
