/* link_loads.h - flows between nodes, laid along the machine's routes. */
#ifndef TA_COST_LINK_LOADS_H
#define TA_COST_LINK_LOADS_H

#include "lib/cost/bandwidth.h"
#include "lib/graph/traffic.h"

struct ta_link_loads {
    const struct ta_allocation *allocation;
    struct ta_route route;
    double *bytes;  /* on each of the allocation's links */
    uint8_t *marks; /* the OR of those of each link's flows */
    /* The links with bytes, so that a small job need not scan a machine. */
    uint32_t *used;
    size_t used_count;

    /* Only from ta_link_loads_init(). */
    struct ta_traffic *flows; /* between nodes */
    double internode_bytes;
    double hop_bytes;
    double *messages;         /* on each link */
    double *seconds_per_byte; /* of each flow, as in bandwidth.h */
};

struct ta_node_flow {
    uint32_t a;
    uint32_t b;
    double bytes;
    uint8_t marks;
};

/* Start with no flow. Clear the loads even after a failure. */
int ta_link_loads_start(struct ta_link_loads *loads,
                        const struct ta_allocation *allocation,
                        struct ta_error *err);
void ta_link_loads_add(struct ta_link_loads *loads, uint32_t a, uint32_t b,
                       double bytes, uint8_t marks);
/* Move flows that were added to the routes of ta_route_find_other(). Nothing
 * may be added after that. */
void ta_link_loads_reroute(struct ta_link_loads *loads,
                           const struct ta_node_flow *flows, size_t count);
/* Add all of `more`, which is of the same allocation. */
void ta_link_loads_merge(struct ta_link_loads *loads,
                         const struct ta_link_loads *more);
/* Take back all that was added. */
void ta_link_loads_reset(struct ta_link_loads *loads);

/* Start with a placement's traffic, where rank r is on node_of[r]. If
 * bandwidths is NULL, so are messages and seconds_per_byte. */
int ta_link_loads_init(struct ta_link_loads *loads,
                       const struct ta_traffic *traffic,
                       const struct ta_allocation *allocation,
                       const uint32_t *node_of,
                       struct ta_bandwidths *bandwidths, struct ta_error *err);

/* The 8-norm of the links' seconds, given those of the busiest. */
double ta_link_loads_norm(const struct ta_link_loads *loads, double busiest_s);

void ta_link_loads_clear(struct ta_link_loads *loads);

#endif
