/* routes.h - a cache of the routes through the fabric. One a thread. */
#ifndef TA_MAPPING_REFINE_ROUTES_H
#define TA_MAPPING_REFINE_ROUTES_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/mapping/target/target.h"

/* Links are numbered as they are met, after two for each node: 2n leaves node
 * n and 2n + 1 enters it. A node's rails count as one link. */
struct ta_route_link {
    uint32_t link;
    float seconds; /* for each byte of the flow */
};

struct ta_cached_route {
    uint64_t leaves; /* from * leaves + to; 0 if empty */
    uint32_t first;  /* in hop */
    uint32_t count;
};

struct ta_routes {
    const struct ta_target *target;
    uint32_t links; /* met so far */
    struct ta_cached_route *cached;
    size_t cache_mask;
    struct ta_route_link *hop;
    size_t hops;
    size_t hop_capacity;
    struct ta_known_link {
        uint32_t number; /* 0 if not met, UINT32_MAX for a node link */
        float seconds;
    } * known; /* by the allocation's number */
    struct ta_route route;
    double work; /* spent on misses */
};

int ta_routes_init(struct ta_routes *routes, const struct ta_target *target,
                   struct ta_error *err);

/* Accepts one that is all zeros. */
void ta_routes_clear(struct ta_routes *routes);

void ta_routes_fetch(struct ta_routes *routes, uint64_t leaves,
                     struct ta_cached_route *cached);

/* The links between two different leaves, valid until the next call. */
static inline struct ta_cached_route ta_routes_get(struct ta_routes *routes,
                                                   uint32_t from, uint32_t to)
{
    uint64_t leaves = (uint64_t)from * routes->target->leaves + to;
    struct ta_cached_route *cached =
        &routes->cached[leaves & routes->cache_mask];

    if (cached->leaves != leaves)
        ta_routes_fetch(routes, leaves, cached);
    return *cached;
}

#endif
