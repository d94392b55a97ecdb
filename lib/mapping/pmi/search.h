/* search.h - auto's search among the orders whose PMI map fits a budget.
 *
 * The map has a triple for each run of ranks (see pmi_map.h), so a scattered
 * order is a long one. This search divides the ranks in ways that make short
 * maps, places those groups on the nodes, and refines the best. */
#ifndef TA_MAPPING_PMI_SEARCH_H
#define TA_MAPPING_PMI_SEARCH_H

#include "lib/mapping/algorithm.h"

/* In place of auto's own run, for a problem with no judge. The answer, and each
 * candidate, is within options->within or else the initial placement. */
int ta_pmi_search_run(struct ta_run *run, struct ta_error *err);

#endif
