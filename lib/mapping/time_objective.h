/* time_objective.h - minimise a machine's fitted time model. */
#ifndef TA_MAPPING_TIME_OBJECTIVE_H
#define TA_MAPPING_TIME_OBJECTIVE_H

#include "lib/mapping/algorithm.h"

/* What auto does for TA_OBJECTIVE_TIME. The answer keeps the pins, is scored,
 * and is never slower than the initial placement by options->time_model.
 * With no model it fails with TA_EUNSUPPORTED. */
int ta_time_objective_run(struct ta_run *run, struct ta_error *err);

#endif
