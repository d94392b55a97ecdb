#include "lib/mapping/refine/routes.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

#define MAX_ROUTES (1U << 19)
#define HOPS_PER_ROUTE 8
#define MIN_HOPS (1U << 20)
#define AT_NODE UINT32_MAX

int ta_routes_init(struct ta_routes *routes, const struct ta_target *target,
                   struct ta_error *err)
{
    const struct ta_allocation *allocation = target->allocation;
    size_t entries = 1;

    while (entries < MAX_ROUTES &&
           entries < (size_t)target->leaves * target->leaves)
        entries *= 2;
    size_t longest =
        2 + (allocation->network ? allocation->network->max_route : 0);
    size_t most = MIN_HOPS + HOPS_PER_ROUTE * entries + longest;

    *routes = (struct ta_routes){
        .target = target,
        .links = 2 * target->nodes,
        .cached = ta_alloc(entries, sizeof(*routes->cached), err),
        .cache_mask = entries - 1,
        .hop_capacity = longest * entries < most ? longest * entries : most,
        .known = ta_alloc(allocation->links, sizeof(*routes->known), err)};
    routes->hop = ta_alloc(routes->hop_capacity, sizeof(*routes->hop), err);
    if (routes->cached && routes->known && routes->hop &&
        !ta_route_init(&routes->route, allocation, err))
        return 0;
    ta_routes_clear(routes);
    return -1;
}

void ta_routes_clear(struct ta_routes *routes)
{
    free(routes->cached);
    free(routes->hop);
    free(routes->known);
    ta_route_clear(&routes->route);
    *routes = (struct ta_routes){0};
}

void ta_routes_fetch(struct ta_routes *routes, uint64_t leaves,
                     struct ta_cached_route *cached)
{
    const struct ta_target *target = routes->target;
    const uint32_t *order = target->deco.order;
    struct ta_route *route = &routes->route;

    ta_route_find(route, target->allocation,
                  order[target->leaf_node[leaves / target->leaves]],
                  order[target->leaf_node[leaves % target->leaves]]);
    if (routes->hops + route->count > routes->hop_capacity) {
        memset(routes->cached, 0,
               (routes->cache_mask + 1) * sizeof(*routes->cached));
        routes->hops = 0;
    }
    *cached = (struct ta_cached_route){.leaves = leaves,
                                       .first = (uint32_t)routes->hops};
    for (size_t i = 0; i < route->count; i++) {
        struct ta_known_link *known = &routes->known[route->shares[i].link];

        if (!known->number) {
            struct ta_link link =
                ta_allocation_link(target->allocation, route->shares[i].link);

            known->number = link.at_node ? AT_NODE : routes->links++;
            known->seconds = (float)(1 / link.bandwidth);
        }
        if (known->number != AT_NODE)
            routes->hop[routes->hops + cached->count++] =
                (struct ta_route_link){known->number,
                                       known->seconds *
                                           (float)route->shares[i].part};
    }
    routes->hops += cached->count;
    routes->work += 60 + 6 * (double)route->count;
}
