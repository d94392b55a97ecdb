/* coarse.h - place ranks in groups that move as one, by auto's own search. The
 * fewer the groups, the shorter the PMI map.
 *
 * Each function improves node_of, and keeps the counts, pins and capacities. It
 * does not promise that the map fits. */
#ifndef TA_MAPPING_PMI_COARSE_H
#define TA_MAPPING_PMI_COARSE_H

#include "lib/mapping/algorithm.h"

/* Exchange pieces of `size` consecutive ranks of one node. Shorter ones stay.
 */
int ta_coarse_move_pieces(struct ta_run *run, enum ta_effort effort,
                          uint32_t size, uint32_t *node_of,
                          struct ta_error *err);

/* Exchange whole nodes; or, if that would make the map too long, runs of
 * consecutive nodes. */
int ta_coarse_move_nodes(struct ta_run *run, enum ta_effort effort,
                         uint32_t *node_of, struct ta_error *err);

#endif
