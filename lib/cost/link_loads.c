#include "lib/cost/link_loads.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"

int ta_link_loads_start(struct ta_link_loads *loads,
                        const struct ta_allocation *allocation,
                        struct ta_error *err)
{
    *loads = (struct ta_link_loads){
        .allocation = allocation,
        .bytes = ta_alloc(allocation->links, sizeof(*loads->bytes), err),
        .marks = ta_alloc(allocation->links, sizeof(*loads->marks), err),
        .used = ta_alloc(allocation->links, sizeof(*loads->used), err)};
    if (!loads->bytes || !loads->marks || !loads->used)
        return -1;
    return ta_route_init(&loads->route, allocation, err);
}

static void lay(struct ta_link_loads *loads, const struct ta_route *route,
                double flow_bytes, double messages, uint8_t marks)
{
    for (size_t i = 0; i < route->count; i++) {
        struct ta_share share = route->shares[i];
        double bytes = flow_bytes * share.part;

        if (loads->bytes[share.link] == 0 && bytes > 0)
            loads->used[loads->used_count++] = share.link;
        loads->bytes[share.link] += bytes;
        if (marks && bytes > 0)
            loads->marks[share.link] |= marks;
        if (loads->messages)
            loads->messages[share.link] += messages * share.part;
    }
}

void ta_link_loads_add(struct ta_link_loads *loads, uint32_t a, uint32_t b,
                       double bytes, uint8_t marks)
{
    ta_route_find(&loads->route, loads->allocation, a, b);
    lay(loads, &loads->route, bytes, 0, marks);
}

/* A link that was emptied and then loaded would be listed twice. */
void ta_link_loads_reroute(struct ta_link_loads *loads,
                           const struct ta_node_flow *flows, size_t count)
{
    for (const struct ta_node_flow *at = flows; at < flows + count; at++) {
        ta_route_find_other(&loads->route, loads->allocation, at->a, at->b);
        lay(loads, &loads->route, at->bytes, 0, at->marks);
    }
    for (const struct ta_node_flow *at = flows; at < flows + count; at++)
        ta_link_loads_add(loads, at->a, at->b, -at->bytes, 0);
}

void ta_link_loads_merge(struct ta_link_loads *loads,
                         const struct ta_link_loads *more)
{
    for (size_t i = 0; i < more->used_count; i++) {
        uint32_t link = more->used[i];

        if (loads->bytes[link] == 0)
            loads->used[loads->used_count++] = link;
        loads->bytes[link] += more->bytes[link];
        loads->marks[link] |= more->marks[link];
    }
}

void ta_link_loads_reset(struct ta_link_loads *loads)
{
    for (; loads->used_count; loads->used_count--) {
        loads->bytes[loads->used[loads->used_count - 1]] = 0;
        loads->marks[loads->used[loads->used_count - 1]] = 0;
    }
}

int ta_link_loads_init(struct ta_link_loads *loads,
                       const struct ta_traffic *traffic,
                       const struct ta_allocation *allocation,
                       const uint32_t *node_of,
                       struct ta_bandwidths *bandwidths, struct ta_error *err)
{
    if (ta_link_loads_start(loads, allocation, err))
        return -1;
    struct ta_traffic *flows =
        ta_traffic_fold(traffic, node_of, allocation->nodes, err);

    loads->flows = flows;
    if (flows && bandwidths) {
        loads->messages = ta_alloc(allocation->links, sizeof(double), err);
        loads->seconds_per_byte =
            ta_alloc(flows->first[flows->ranks], sizeof(double), err);
        if (!loads->messages || !loads->seconds_per_byte)
            return -1;
    }
    for (uint32_t a = 0; flows && a < flows->ranks; a++) {
        for (size_t e = flows->first[a]; e < flows->first[a + 1]; e++) {
            uint32_t b = flows->peer[e];
            double bytes = (double)flows->bytes[e];

            if (bandwidths) {
                loads->seconds_per_byte[e] =
                    ta_bandwidths_seconds_per_byte(bandwidths, a, b);
                lay(loads, &bandwidths->route, bytes,
                    (double)flows->messages[e], 0);
            } else {
                ta_link_loads_add(loads, a, b, bytes, 0);
            }
            loads->internode_bytes += bytes;
            loads->hop_bytes +=
                bytes * ta_allocation_distance(allocation, a, b);
        }
    }
    return flows ? 0 : -1;
}

/* Relative to the busiest link, so that the powers stay in range. */
double ta_link_loads_norm(const struct ta_link_loads *loads, double busiest_s)
{
    double sum = 0;

    for (size_t i = 0; busiest_s > 0 && i < loads->used_count; i++) {
        struct ta_link link =
            ta_allocation_link(loads->allocation, loads->used[i]);
        double part = loads->bytes[loads->used[i]] / link.bandwidth / busiest_s;

        part *= part;
        part *= part;
        sum += part * part;
    }
    return busiest_s * sqrt(sqrt(sqrt(sum)));
}

void ta_link_loads_clear(struct ta_link_loads *loads)
{
    ta_route_clear(&loads->route);
    ta_traffic_destroy(loads->flows);
    free(loads->bytes);
    free(loads->marks);
    free(loads->used);
    free(loads->messages);
    free(loads->seconds_per_byte);
}
