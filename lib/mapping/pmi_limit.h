/* pmi_limit.h - a placement whose PMI map fits a budget.
 *
 * The map has a triple for each run of ranks (see pmi_map.h), so a scattered
 * order is a long one. When the best order is too long, auto takes the best of
 * these that fits: its groups of ranks on nodes in turn, blocks of consecutive
 * ranks, whole nodes exchanged, and runs of nodes exchanged. With
 * TA_MOVE_NODES, it leaves out the blocks. */
#ifndef TA_MAPPING_PMI_LIMIT_H
#define TA_MAPPING_PMI_LIMIT_H

#include "lib/mapping/map.h"

struct ta_pmi_limit {
    bool fitted;          /* the best order was too long */
    bool gave_up;         /* and no other was better than the initial one */
    size_t best_bytes;    /* the length of the best order's map */
    struct ta_score best; /* and its score */
};

/* ta_map(), where the answer and all that options->better gets have a map of
 * at most map_bytes, or are the initial placement. 0 allows any length.
 * A named algorithm's order that is too long gives the initial one. */
int ta_map_pmi_limited(const struct ta_problem *problem,
                       const struct ta_map_options *options, size_t map_bytes,
                       uint32_t *node_of, struct ta_map_result *result,
                       struct ta_pmi_limit *pmi_limit, struct ta_error *err);

#endif
