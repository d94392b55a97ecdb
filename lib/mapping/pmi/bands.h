/* bands.h - the weaves that keep most traffic inside nodes, for the length of
 * their maps. Strides come from the traffic, which need not form a grid. */
#ifndef TA_MAPPING_PMI_BANDS_H
#define TA_MAPPING_PMI_BANDS_H

#include "lib/graph/graph.h"
#include "lib/mapping/algorithm.h"

struct ta_bands;

/* Try weaves on a sample of the run's traffic, which graph holds. Both must
 * outlive the result. At the deadline, it makes do with those tried so far. */
struct ta_bands *ta_bands_create(struct ta_run *run,
                                 const struct ta_graph *graph,
                                 struct ta_error *err);

/* Accepts NULL. */
void ta_bands_destroy(struct ta_bands *bands);

/* Write the best placement whose map has at most `bytes`, of those that no
 * earlier call gave. It is one weave, or a fine one followed by a coarser one.
 * It keeps the counts, pins and capacities, and takes the nodes in turn. No
 * node passes the ceiling of leaving.h by more than the part `slack`. Returns
 * 1, or 0 if there is none, or -1 on failure. */
int ta_bands_next(struct ta_bands *bands, size_t bytes, double slack,
                  uint32_t *node_of, struct ta_error *err);

#endif
