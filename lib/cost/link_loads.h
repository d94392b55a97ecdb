/* link_loads.h - a placement's traffic, laid along the machine's routes. */
#ifndef TA_COST_LINK_LOADS_H
#define TA_COST_LINK_LOADS_H

#include "lib/cost/bandwidth.h"
#include "lib/graph/traffic.h"

struct ta_link_loads {
    struct ta_traffic *flows; /* between nodes */
    double internode_bytes;
    double hop_bytes;
    double *bytes; /* on each of the allocation's links */
    /* The links with bytes, so that a small job need not scan a machine. */
    uint32_t *used;
    size_t used_count;
    double *messages;         /* on each link */
    double *seconds_per_byte; /* of each flow, as in bandwidth.h */
};

/* Rank r is on node_of[r]. If bandwidths is NULL, so are messages and
 * seconds_per_byte. Clear the loads even after a failure. */
int ta_link_loads_init(struct ta_link_loads *loads,
                       const struct ta_traffic *traffic,
                       const struct ta_allocation *allocation,
                       const uint32_t *node_of,
                       struct ta_bandwidths *bandwidths, struct ta_error *err);
void ta_link_loads_clear(struct ta_link_loads *loads);

#endif
