#include "lib/mapping/refine/routes.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

#define MAX_WAYS (1U << 19)
#define LEGS_PER_WAY 8
#define MIN_LEGS (1U << 20)
#define AT_NODE UINT32_MAX

int ta_routes_init(struct ta_routes *routes, const struct ta_site *site,
                   struct ta_error *err)
{
    const struct ta_allocation *allocation = site->allocation;
    size_t ways = 1;

    while (ways < MAX_WAYS && ways < (size_t)site->ports * site->ports)
        ways *= 2;
    *routes = (struct ta_routes){
        .site = site,
        .links = 2 * site->nodes,
        .way = ta_alloc(ways, sizeof(*routes->way), err),
        .way_mask = ways - 1,
        .leg_capacity =
            MIN_LEGS + LEGS_PER_WAY * ways +
            (allocation->network ? allocation->network->max_route : 0),
        .known = ta_alloc(allocation->links, sizeof(*routes->known), err)};
    routes->leg = ta_alloc(routes->leg_capacity, sizeof(*routes->leg), err);
    if (routes->way && routes->known && routes->leg &&
        !ta_route_init(&routes->route, allocation, err))
        return 0;
    ta_routes_clear(routes);
    return -1;
}

void ta_routes_clear(struct ta_routes *routes)
{
    free(routes->way);
    free(routes->leg);
    free(routes->known);
    ta_route_clear(&routes->route);
    *routes = (struct ta_routes){0};
}

void ta_routes_fetch(struct ta_routes *routes, uint64_t ports,
                     struct ta_way *way)
{
    const struct ta_site *site = routes->site;
    const uint32_t *order = site->halving.order;
    struct ta_route *route = &routes->route;

    ta_route_find(route, site->allocation,
                  order[site->port_node[ports / site->ports]],
                  order[site->port_node[ports % site->ports]]);
    if (routes->legs + route->count > routes->leg_capacity) {
        memset(routes->way, 0, (routes->way_mask + 1) * sizeof(*routes->way));
        routes->legs = 0;
    }
    *way = (struct ta_way){.ports = ports, .first = (uint32_t)routes->legs};
    for (size_t i = 0; i < route->count; i++) {
        struct ta_known_link *known = &routes->known[route->shares[i].link];

        if (!known->number) {
            struct ta_link link =
                ta_allocation_link(site->allocation, route->shares[i].link);

            known->number = link.at_node ? AT_NODE : routes->links++;
            known->seconds = (float)(1 / link.bandwidth);
        }
        if (known->number != AT_NODE)
            routes->leg[routes->legs + way->count++] = (struct ta_leg){
                known->number, known->seconds * (float)route->shares[i].part};
    }
    routes->legs += way->count;
    routes->work += 60 + 6 * (double)route->count;
}
