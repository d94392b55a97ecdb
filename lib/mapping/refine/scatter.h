/* scatter.h - spread a placement out, so that it loads the links evenly. */
#ifndef TA_MAPPING_REFINE_SCATTER_H
#define TA_MAPPING_REFINE_SCATTER_H

#include "lib/mapping/refine/anneal.h"

/* Cut the contents of each node into pieces, and seat each in turn where its
 * routes to those before it add least to the norm. Smaller pieces have lighter
 * flows, which share the links out more evenly. Nodes stay whole if the anneal
 * is gentle or has capacities.
 *
 * Returns 1; or 0, with node_of as it was, as soon as a link needs `most_s` or
 * the work or the time runs out; or -1 on failure. */
int ta_scatter(const struct ta_anneal *anneal, double most_s, uint32_t *node_of,
               struct ta_error *err);

#endif
