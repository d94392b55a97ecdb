/* plan.h - every node's order of locality, as text for a step's environment.
 *
 * "1;0,1,0;1,0,2;0,1,2" is the version, each node's order by its number, and
 * then the distinct orders. An order lists the places of the node's ranks, in
 * ascending order of rank. Where ranks differ in load, each place is followed
 * by the rank's two loads, as in "2:511:96". It needs only the C library. */
#ifndef TA_BINDING_PLAN_H
#define TA_BINDING_PLAN_H

#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/span.h"
#include "lib/binding/spread.h"

/* by_locality has the first node's ranks, then the second's and so on, each
 * rank once; counts says how many each node has. loads has each rank's, as
 * in spread.h, or is NULL. */
int ta_binding_plan_write(const uint32_t *by_locality, const uint32_t *loads,
                          const uint32_t *counts, uint32_t nodes,
                          struct ta_buffer *out, struct ta_error *err);

/* Fill place and loads for a node's tasks; loads that the plan lacks are 0.
 * Anything but a permutation is TA_EINPUT. */
int ta_binding_plan_read(struct ta_span plan, uint32_t node, uint32_t tasks,
                         uint32_t *place, uint32_t *loads,
                         struct ta_error *err);

#endif
