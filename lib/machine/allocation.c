#include "lib/machine/allocation.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/limits.h"

/* With no machine, only ratios between placements mean anything. */
#define ASSUMED_BANDWIDTH 12.5e9

static uint32_t first_spare_link(const struct ta_allocation *allocation)
{
    return allocation->network ? allocation->network->links : 0;
}

static void warn_of_gaps(const struct ta_allocation *allocation,
                         const char *const *names, struct ta_warnings *warnings)
{
    const struct ta_network *network = allocation->network;
    const uint32_t *position = allocation->position;
    uint32_t unknown = 0;
    uint32_t first_unknown = 0;
    uint32_t first_known = TA_NO_NODE;
    bool parted = false;

    for (uint32_t n = 0; n < allocation->nodes; n++) {
        if (position[n] == TA_NO_NODE) {
            if (!unknown++)
                first_unknown = n;
        } else if (first_known == TA_NO_NODE) {
            first_known = n;
        } else if (!parted && position[n] != position[first_known] &&
                   network->ops->hops(network, position[first_known],
                                      position[n]) == TA_NO_PATH) {
            parted = true;
            ta_warn(warnings,
                    "the machine has no path from %s to %s; such pairs count "
                    "as farthest apart",
                    names[first_known], names[n]);
        }
    }
    if (unknown)
        ta_warn(warnings,
                "the machine lacks %u of the %u nodes, %s first; they count as "
                "farthest away",
                unknown, allocation->nodes, names[first_unknown]);
}

static int narrow(struct ta_allocation *allocation, struct ta_error *err)
{
    const struct ta_network *network = allocation->network;

    if (network->ops->narrow &&
        network->ops->narrow(network, allocation->position, allocation->nodes,
                             &allocation->narrowed, err))
        return -1;
    if (allocation->narrowed)
        allocation->network = allocation->narrowed;
    return 0;
}

static void take_latencies(struct ta_allocation *allocation)
{
    struct ta_latencies latencies = {0};

    if (allocation->network)
        latencies = allocation->network->latencies;
    for (enum ta_latency_kind k = 0; k < TA_LATENCY_KINDS; k++)
        allocation->latency_s[k] = ta_latencies_us(&latencies, k) * TA_MICRO;
}

struct ta_allocation *ta_allocation_create(const struct ta_machine *machine,
                                           const char *const *names,
                                           uint32_t nodes,
                                           struct ta_warnings *warnings,
                                           struct ta_error *err)
{
    if (nodes == 0 || nodes > TA_MAX_NODES) {
        ta_error_set(err, nodes ? TA_ELIMIT : TA_EINPUT,
                     "%u nodes; expected 1 to %d", nodes, TA_MAX_NODES);
        return NULL;
    }
    struct ta_allocation *allocation = ta_alloc(1, sizeof(*allocation), err);
    uint32_t *position = ta_alloc(nodes, sizeof(*position), err);

    if (!allocation || !position) {
        free(allocation);
        free(position);
        return NULL;
    }
    allocation->network = machine ? ta_machine_network(machine) : NULL;
    allocation->nodes = nodes;
    allocation->position = position;
    allocation->links = first_spare_link(allocation) + 2 * nodes;
    take_latencies(allocation);
    for (uint32_t n = 0; n < nodes; n++)
        position[n] = machine ? ta_machine_find(machine, names[n]) : TA_NO_NODE;
    if (machine && warnings)
        warn_of_gaps(allocation, names, warnings);
    if (machine && narrow(allocation, err)) {
        ta_allocation_destroy(allocation);
        return NULL;
    }
    return allocation;
}

void ta_allocation_destroy(struct ta_allocation *allocation)
{
    if (!allocation)
        return;
    if (allocation->narrowed)
        allocation->narrowed->ops->destroy(allocation->narrowed);
    free(allocation->position);
    free(allocation);
}

double ta_allocation_distance(const struct ta_allocation *allocation,
                              uint32_t a, uint32_t b)
{
    const struct ta_network *network = allocation->network;
    uint32_t from = allocation->position[a];
    uint32_t to = allocation->position[b];

    if (a == b || (from == to && from != TA_NO_NODE))
        return 0;
    if (!network)
        return TA_HOPS_UNDER_ONE_SWITCH;
    uint32_t hops = from == TA_NO_NODE || to == TA_NO_NODE
                        ? TA_NO_PATH
                        : network->ops->hops(network, from, to);

    if (hops == TA_NO_PATH)
        return network->diameter > TA_HOPS_UNDER_ONE_SWITCH
                   ? network->diameter
                   : TA_HOPS_UNDER_ONE_SWITCH;
    return network->ops->distance ? network->ops->distance(network, from, to)
                                  : hops;
}

double ta_allocation_node_bandwidth(const struct ta_allocation *allocation,
                                    uint32_t node)
{
    const struct ta_network *network = allocation->network;
    uint32_t position = allocation->position[node];

    if (!network || network->nodes == 0)
        return ASSUMED_BANDWIDTH;
    double bandwidth = network->ops->node_bandwidth(
        network, position == TA_NO_NODE ? 0 : position);

    return bandwidth > 0 ? bandwidth : ASSUMED_BANDWIDTH;
}

double ta_allocation_latency(const struct ta_allocation *allocation, uint32_t a,
                             uint32_t b)
{
    const struct ta_network *network = allocation->network;
    const double *seconds = allocation->latency_s;
    double hops = ta_allocation_distance(allocation, a, b);
    double least = network ? ta_network_least_hops(network) : hops;

    if (hops == 0)
        return seconds[TA_LATENCY_WITHIN_NODE];
    return seconds[TA_LATENCY_BETWEEN_NODES] +
           (hops > least ? (hops - least) * seconds[TA_LATENCY_HOP] : 0);
}

double ta_allocation_copy_bandwidth(const struct ta_allocation *allocation)
{
    const struct ta_network *network = allocation->network;

    if (network && network->within_node_bandwidth > 0)
        return network->within_node_bandwidth;
    return TA_USUAL_WITHIN_NODE_BANDWIDTH;
}

unsigned ta_allocation_guesses(const struct ta_allocation *allocation)
{
    const struct ta_network *network = allocation->network;

    if (!network)
        return TA_GUESSED_BANDWIDTH | TA_GUESSED_LATENCY |
               TA_GUESSED_COPY_BANDWIDTH;

    const bool *known = network->latencies.known;
    unsigned guesses = network->guessed_bandwidth ? TA_GUESSED_BANDWIDTH : 0;
    bool has_further_hops = false;

    if (network->within_node_bandwidth == 0)
        guesses |= TA_GUESSED_COPY_BANDWIDTH;
    for (uint32_t n = 0; n < allocation->nodes; n++) {
        uint32_t first = allocation->position[0];
        uint32_t at = allocation->position[n];
        uint32_t hops = at == TA_NO_NODE ? TA_NO_PATH
                        : at == first    ? 0
                                      : network->ops->hops(network, first, at);

        /* Nothing is known of the way to such a node. */
        if (hops == TA_NO_PATH)
            return guesses | TA_GUESSED_BANDWIDTH | TA_GUESSED_LATENCY;
        has_further_hops |= hops > ta_network_least_hops(network);
    }
    if (!known[TA_LATENCY_WITHIN_NODE] || !known[TA_LATENCY_BETWEEN_NODES] ||
        (has_further_hops && !known[TA_LATENCY_HOP]))
        guesses |= TA_GUESSED_LATENCY;
    return guesses;
}

bool ta_allocation_has_domains(const struct ta_allocation *allocation)
{
    return allocation->network && allocation->network->of_blocks;
}

bool ta_allocation_share_domain(const struct ta_allocation *allocation,
                                uint32_t a, uint32_t b)
{
    return ta_allocation_distance(allocation, a, b) <= TA_HOPS_UNDER_ONE_SWITCH;
}

struct ta_link ta_allocation_link(const struct ta_allocation *allocation,
                                  uint32_t link)
{
    uint32_t spare = first_spare_link(allocation);

    if (link < spare)
        return allocation->network->ops->link(allocation->network, link);
    return (struct ta_link){.bandwidth = ta_allocation_node_bandwidth(
                                allocation, (link - spare) / 2),
                            .at_node = true};
}

int ta_route_init(struct ta_route *route,
                  const struct ta_allocation *allocation, struct ta_error *err)
{
    const struct ta_network *network = allocation->network;

    route->count = 0;
    route->shares = ta_alloc(2 + (network ? network->max_route : 0),
                             sizeof(*route->shares), err);
    route->scratch = ta_alloc(network ? network->scratch_bytes : 0, 1, err);
    if (route->shares && route->scratch)
        return 0;
    ta_route_clear(route);
    return -1;
}

void ta_route_clear(struct ta_route *route)
{
    free(route->shares);
    free(route->scratch);
    *route = (struct ta_route){0};
}

void ta_route_find(struct ta_route *route,
                   const struct ta_allocation *allocation, uint32_t a,
                   uint32_t b)
{
    const struct ta_network *network = allocation->network;
    uint32_t from = allocation->position[a];
    uint32_t to = allocation->position[b];
    uint32_t spare = first_spare_link(allocation);

    route->count = 0;
    if (a == b || (from == to && from != TA_NO_NODE))
        return;
    if (network && from != TA_NO_NODE && to != TA_NO_NODE)
        route->count = network->ops->route(network, from, to, route->shares,
                                           route->scratch);
    if (route->count == 0) {
        route->shares[0] = (struct ta_share){spare + 2 * a, 1};
        route->shares[1] = (struct ta_share){spare + 2 * b + 1, 1};
        route->count = 2;
    }
}

bool ta_route_find_other(struct ta_route *route,
                         const struct ta_allocation *allocation, uint32_t a,
                         uint32_t b)
{
    const struct ta_network *network = allocation->network;
    uint32_t from = allocation->position[a];
    uint32_t to = allocation->position[b];

    route->count = 0;
    if (network && network->ops->other_route && from != to &&
        from != TA_NO_NODE && to != TA_NO_NODE)
        route->count =
            network->ops->other_route(network, from, to, route->shares);
    return route->count;
}
