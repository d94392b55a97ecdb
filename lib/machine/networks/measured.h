/* measured.h - a network known only by the bandwidth measured between nodes.
 *
 * Each ordered pair has a link of its own, the slowest on its route. Where the
 * measurements fall into fast and slow ones, nodes joined by fast ones form a
 * group, and a route between groups also crosses a link out of one and a link
 * into the other. So pairs are 3 hops apart, or 5. */
#ifndef TA_MACHINE_NETWORKS_MEASURED_H
#define TA_MACHINE_NETWORKS_MEASURED_H

#include "lib/base/limits.h"
#include "lib/machine/network.h"

/* Takes over `measured`, also on failure: GB/s row by row, 0 where unknown. The
 * diagonal is not read. An unknown pair is as fast as its reverse, or else as
 * the median pair within groups or between them. */
struct ta_network *ta_measured_create(uint32_t nodes, double *measured,
                                      struct ta_error *err);

/* The pairs that were measured in neither direction. */
uint64_t ta_measured_unknown(const struct ta_network *network);

#endif
