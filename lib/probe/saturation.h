/* saturation.h - measure uplinks by making whole groups send at once. */
#ifndef TA_PROBE_SATURATION_H
#define TA_PROBE_SATURATION_H

#include "lib/probe/survey.h"

/* Let every node exchange long messages with its partner, unless that is
 * TA_SURVEY_IDLE, all at once. Fill in the bytes a second that each sent. */
typedef void ta_saturate_fn(void *context, const uint32_t *partner,
                            double *bandwidth);

/* One pair says little of an uplink that many nodes share. Set uplink[l][g] to
 * the most that group g of level l could send to the groups beside it. free()
 * each array, after a failure too. */
int ta_saturation_measure(const struct ta_levels *levels, uint32_t nodes,
                          ta_saturate_fn *saturate, void *context,
                          double *uplink[TA_SURVEY_MAX_LEVELS],
                          struct ta_error *err);

#endif
