/* order.h - each node's ranks in order of locality, for any hardware. */
#ifndef TA_BINDING_ORDER_H
#define TA_BINDING_ORDER_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/traffic.h"

/* Write to place[r] the position, from 0, of rank r among the ranks of its
 * node node_of[r]. Ranks that talk most fall into the same half, quarter and
 * so on of that order, so whoever knows the hardware gives position i the
 * node's i-th CPU set. The answer does not depend on threads. */
int ta_binding_order(const struct ta_traffic *traffic, const uint32_t *node_of,
                     uint32_t nodes, unsigned threads, uint32_t *place,
                     struct ta_error *err);

#endif
