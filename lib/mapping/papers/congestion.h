/* congestion.h - Algorithm 3 of Deveci et al. (2015): swap the tasks that use
 * the busiest link, for as long as that lowers the highest or the mean load. */
#ifndef TA_MAPPING_PAPERS_CONGESTION_H
#define TA_MAPPING_PAPERS_CONGESTION_H

#include <stdint.h>

#include "lib/mapping/papers/task_loads.h"

/* Neither the busiest link of the fabric nor the busiest of all gets busier. */
int ta_congestion_refine(struct ta_tasks *tasks, enum ta_load_unit unit,
                         uint32_t candidates, struct ta_error *err);

#endif
