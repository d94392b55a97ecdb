/* bandwidth.h - the bandwidth that a pair of nodes has to itself. */
#ifndef TA_COST_BANDWIDTH_H
#define TA_COST_BANDWIDTH_H

#include "lib/base/error.h"
#include "lib/machine/allocation.h"

/* Each thread needs its own. */
struct ta_bandwidths {
    const struct ta_allocation *allocation;
    struct ta_route route; /* of the last pair asked for */
    double *part;          /* for each link; zero between calls */
};

int ta_bandwidths_init(struct ta_bandwidths *bandwidths,
                       const struct ta_allocation *allocation,
                       struct ta_error *err);
/* Accepts one that is all zeros. */
void ta_bandwidths_clear(struct ta_bandwidths *bandwidths);

/* The time of a byte from node a to node b, on the slowest link of its route.
 * Within a node it is 0, unless the machine gives a bandwidth for that. */
double ta_bandwidths_seconds_per_byte(struct ta_bandwidths *bandwidths,
                                      uint32_t a, uint32_t b);

#endif
