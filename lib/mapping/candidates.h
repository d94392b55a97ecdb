/* candidates.h - auto for a problem with a judge: search graphs that are
 * lowered from the profile, and take the placement with the least expected time
 * among those that lose in no scenario and overload no node. */
#ifndef TA_MAPPING_CANDIDATES_H
#define TA_MAPPING_CANDIDATES_H

#include "lib/mapping/algorithm.h"

int ta_candidates_run(struct ta_run *run, struct ta_error *err);

#endif
