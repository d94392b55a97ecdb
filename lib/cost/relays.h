/* relays.h - how long relayed messages take if each waits for the last. */
#ifndef TA_COST_RELAYS_H
#define TA_COST_RELAYS_H

#include "lib/cost/timer.h"

/* Add the time of its longest chain in a stage to each role. */
int ta_relays_time(const struct ta_stages *stages, const struct ta_stage *stage,
                   bool pipelined, const struct ta_allocation *allocation,
                   const uint32_t *node_of, struct ta_seconds *of_role,
                   struct ta_error *err);

#endif
