#include "lib/cost/bandwidth.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

int ta_bandwidths_init(struct ta_bandwidths *bandwidths,
                       const struct ta_allocation *allocation,
                       struct ta_error *err)
{
    *bandwidths = (struct ta_bandwidths){
        .allocation = allocation,
        .part = ta_alloc(allocation->links, sizeof(double), err)};
    if (bandwidths->part && !ta_route_init(&bandwidths->route, allocation, err))
        return 0;
    ta_bandwidths_clear(bandwidths);
    return -1;
}

void ta_bandwidths_clear(struct ta_bandwidths *bandwidths)
{
    ta_route_clear(&bandwidths->route);
    free(bandwidths->part);
    *bandwidths = (struct ta_bandwidths){0};
}

double ta_bandwidths_seconds_per_byte(struct ta_bandwidths *bandwidths,
                                      uint32_t a, uint32_t b)
{
    const struct ta_allocation *allocation = bandwidths->allocation;
    const struct ta_network *network = allocation->network;
    const struct ta_route *route = &bandwidths->route;
    double *part = bandwidths->part;
    double slowest = 0;

    ta_route_find(&bandwidths->route, allocation, a, b);
    if (a == b && network && network->within_node_bandwidth > 0)
        return 1 / network->within_node_bandwidth;
    /* A link may repeat in a route, and then its parts add up. */
    for (size_t i = 0; i < route->count; i++)
        part[route->shares[i].link] += route->shares[i].part;
    for (size_t i = 0; i < route->count; i++) {
        uint32_t link = route->shares[i].link;

        if (part[link] == 0)
            continue;
        double seconds =
            part[link] / ta_allocation_link(allocation, link).bandwidth;

        if (seconds > slowest)
            slowest = seconds;
        part[link] = 0;
    }
    return slowest;
}
