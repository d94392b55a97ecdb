#include "lib/cost/link_loads.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

static void add_flow(struct ta_link_loads *loads, size_t e,
                     const struct ta_route *route)
{
    for (size_t i = 0; i < route->count; i++) {
        struct ta_share share = route->shares[i];
        double bytes = loads->flows->bytes[e] * share.part;

        if (loads->bytes[share.link] == 0 && bytes > 0)
            loads->used[loads->used_count++] = share.link;
        loads->bytes[share.link] += bytes;
        if (loads->messages)
            loads->messages[share.link] +=
                loads->flows->messages[e] * share.part;
    }
}

int ta_link_loads_init(struct ta_link_loads *loads,
                       const struct ta_traffic *traffic,
                       const struct ta_allocation *allocation,
                       const uint32_t *node_of,
                       struct ta_bandwidths *bandwidths, struct ta_error *err)
{
    struct ta_traffic *flows =
        ta_traffic_fold(traffic, node_of, allocation->nodes, err);
    struct ta_route route;

    *loads = (struct ta_link_loads){
        .flows = flows,
        .bytes = ta_alloc(allocation->links, sizeof(double), err),
        .used = ta_alloc(allocation->links, sizeof(uint32_t), err)};
    if (flows && bandwidths) {
        loads->messages = ta_alloc(allocation->links, sizeof(double), err);
        loads->seconds_per_byte =
            ta_alloc(flows->first[flows->ranks], sizeof(double), err);
        if (!loads->messages || !loads->seconds_per_byte)
            return -1;
    }
    if (!flows || !loads->bytes || !loads->used ||
        ta_route_init(&route, allocation, err))
        return -1;
    for (uint32_t a = 0; a < flows->ranks; a++) {
        for (size_t e = flows->first[a]; e < flows->first[a + 1]; e++) {
            uint32_t b = flows->peer[e];

            if (bandwidths)
                loads->seconds_per_byte[e] =
                    ta_bandwidths_seconds_per_byte(bandwidths, a, b);
            else
                ta_route_find(&route, allocation, a, b);
            add_flow(loads, e, bandwidths ? &bandwidths->route : &route);
            loads->internode_bytes += flows->bytes[e];
            loads->hop_bytes +=
                flows->bytes[e] * ta_allocation_distance(allocation, a, b);
        }
    }
    ta_route_clear(&route);
    return 0;
}

void ta_link_loads_clear(struct ta_link_loads *loads)
{
    ta_traffic_destroy(loads->flows);
    free(loads->bytes);
    free(loads->used);
    free(loads->messages);
    free(loads->seconds_per_byte);
}
