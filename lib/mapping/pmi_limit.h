/* pmi_limit.h - a placement whose PMI map fits a budget.
 *
 * The best order is taken if it fits. If not, auto searches again, among those
 * that do (pmi/search.h). */
#ifndef TA_MAPPING_PMI_LIMIT_H
#define TA_MAPPING_PMI_LIMIT_H

#include "lib/mapping/map.h"

struct ta_pmi_limit {
    bool fitted;          /* the best order was too long */
    bool gave_up;         /* and no other was better than the initial one */
    size_t best_bytes;    /* the length of the best order's map */
    struct ta_score best; /* and its score */
};

/* ta_map(), where the answer and all that options->better gets are within the
 * budget, or are the initial placement. A named algorithm's order that is too
 * long gives the initial one. */
int ta_map_pmi_limited(const struct ta_problem *problem,
                       const struct ta_map_options *options,
                       struct ta_pmi_budget budget, uint32_t *node_of,
                       struct ta_map_result *result,
                       struct ta_pmi_limit *pmi_limit, struct ta_error *err);

#endif
