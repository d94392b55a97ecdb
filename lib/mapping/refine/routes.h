/* routes.h - a cache of the ways through the fabric. One a thread. */
#ifndef TA_MAPPING_REFINE_ROUTES_H
#define TA_MAPPING_REFINE_ROUTES_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/mapping/target/target.h"

/* Links are numbered as they are met, after two for each node: 2n leaves node
 * n and 2n + 1 enters it. A node's rails count as one link. */
struct ta_leg {
    uint32_t link;
    float seconds; /* for each byte of the flow */
};

struct ta_way {
    uint64_t ports; /* 0 in an empty place */
    uint32_t first; /* in leg */
    uint32_t count;
};

struct ta_routes {
    const struct ta_site *site;
    uint32_t links; /* met so far */
    struct ta_way *way;
    size_t way_mask;
    struct ta_leg *leg;
    size_t legs;
    size_t leg_capacity;
    struct ta_known_link {
        uint32_t number; /* 0 if not met, UINT32_MAX for a node link */
        float seconds;
    } * known; /* by the allocation's number */
    struct ta_route route;
    double work; /* spent on misses */
};

int ta_routes_init(struct ta_routes *routes, const struct ta_site *site,
                   struct ta_error *err);

/* Accepts one that is all zeros. */
void ta_routes_clear(struct ta_routes *routes);

void ta_routes_fetch(struct ta_routes *routes, uint64_t ports,
                     struct ta_way *way);

/* The legs between two different ports, valid until the next call. */
static inline struct ta_way ta_routes_get(struct ta_routes *routes,
                                          uint32_t from, uint32_t to)
{
    uint64_t ports = (uint64_t)from * routes->site->ports + to;
    struct ta_way *way = &routes->way[ports & routes->way_mask];

    if (way->ports != ports)
        ta_routes_fetch(routes, ports, way);
    return *way;
}

#endif
