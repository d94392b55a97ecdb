/* access.h - the traffic that collective I/O implies.
 * Venkatesan, Anand, Gabriel and Subhlok, "Optimized process placement for
 * collective I/O operations" (2013), section 3.1. */
#ifndef TA_GRAPH_ACCESS_H
#define TA_GRAPH_ACCESS_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/traffic.h"

/* order[i] is the rank that holds the file's region i. Each boundary between
 * two ranks' regions adds one message of boundary_bytes in each direction;
 * with 1, the result is the paper's matrix. */
struct ta_traffic *ta_access_from_order(uint32_t ranks, const uint32_t *order,
                                        size_t count, double boundary_bytes,
                                        struct ta_error *err);

#endif
