#include "lib/mapping/papers/places.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/names.h"
#include "lib/mapping/papers/common.h"

static struct ta_place locate(const struct ta_allocation *allocation,
                              uint32_t node)
{
    struct ta_place place = {.node = node,
                             .known = allocation->network &&
                                      allocation->position[node] != TA_NO_NODE};

    if (place.known)
        allocation->network->ops->locate(allocation->network,
                                         allocation->position[node], place.at);
    return place;
}

int ta_places_group(const struct ta_allocation *allocation, unsigned depth,
                    uint32_t *group_of, uint32_t *count, struct ta_error *err)
{
    struct ta_names *groups = ta_names_create(err);
    int status = groups ? 0 : -1;

    for (uint32_t n = 0; !status && n < allocation->nodes; n++) {
        struct ta_place place = locate(allocation, n);

        status = ta_names_add(groups, (const char *)place.at,
                              place.known ? depth * sizeof(*place.at) : 1,
                              &group_of[n], err);
    }
    if (!status)
        *count = ta_names_count(groups);
    ta_names_destroy(groups);
    return status;
}

/* The one axis on which two places differ, or TA_MAX_AXES. */
static unsigned only_difference(const uint32_t *a, const uint32_t *b,
                                unsigned axes)
{
    unsigned axis = TA_MAX_AXES;
    unsigned differences = 0;

    for (unsigned i = 0; i < axes; i++) {
        if (a[i] != b[i]) {
            axis = i;
            differences++;
        }
    }
    return differences == 1 ? axis : TA_MAX_AXES;
}

/* Each axis's bandwidth, from a route along it; 0 where there is none. */
static void probe_axes(struct ta_places *places, double *bandwidth)
{
    const struct ta_network *network = places->network;
    struct ta_route *route = &places->bandwidths.route;
    uint32_t origin[TA_MAX_AXES];
    uint32_t at[TA_MAX_AXES];

    network->ops->locate(network, 0, origin);
    for (uint32_t n = 1; n < network->nodes; n++) {
        network->ops->locate(network, n, at);
        unsigned axis = only_difference(origin, at, network->axes);

        if (axis == TA_MAX_AXES || bandwidth[axis] > 0)
            continue;
        size_t count =
            network->ops->route(network, 0, n, route->shares, route->scratch);

        for (size_t i = 0; i < count; i++) {
            struct ta_link link =
                network->ops->link(network, route->shares[i].link);

            if (!link.at_node)
                bandwidth[axis] = link.bandwidth;
        }
    }
}

static int set_axis_costs(struct ta_places *places, const double *given,
                          struct ta_error *err)
{
    const struct ta_network *network = places->network;
    unsigned axes = network && network->lattice ? network->axes : 0;
    double bandwidth[TA_MAX_AXES] = {0};
    double fastest = 0;

    if (axes > 0)
        probe_axes(places, bandwidth);
    for (unsigned i = 0; i < axes; i++)
        fastest = bandwidth[i] > fastest ? bandwidth[i] : fastest;
    for (unsigned i = 0; i < TA_MAX_AXES; i++) {
        if (i >= axes && given[i] > 0)
            return TA_FAIL(err, TA_EUNSUPPORTED,
                           "algorithm %s needs a torus or mesh with that axis "
                           "to give it a cost",
                           places->run->options->algorithm);
        places->axis_cost[i] = given[i] > 0       ? given[i]
                               : bandwidth[i] > 0 ? fastest / bandwidth[i]
                                                  : 1;
    }
    return 0;
}

int ta_places_init(struct ta_places *places, struct ta_run *run,
                   const double axis_cost[TA_MAX_AXES], struct ta_error *err)
{
    const struct ta_allocation *allocation = run->problem->allocation;
    const struct ta_network *network = allocation->network;

    *places = (struct ta_places){
        .run = run,
        .network = network,
        .count = allocation->nodes,
        .place_of = ta_indices_create(allocation->nodes, err),
        .place = ta_alloc(allocation->nodes, sizeof(struct ta_place), err),
        .measured = network && !strcmp(network->kind, "matrix"),
    };
    if (!places->place_of || !places->place ||
        ta_bandwidths_init(&places->bandwidths, allocation, err) ||
        set_axis_costs(places, axis_cost, err))
        return -1;
    if (!places->measured &&
        ta_places_group(allocation, network ? network->axes : 0,
                        places->place_of, &places->count, err))
        return -1;
    for (uint32_t n = allocation->nodes; n-- > 0;)
        places->place[places->place_of[n]] = locate(allocation, n);
    return 0;
}

void ta_places_clear(struct ta_places *places)
{
    free(places->place_of);
    free(places->place);
    ta_bandwidths_clear(&places->bandwidths);
    *places = (struct ta_places){0};
}

static double lattice_cost(const struct ta_places *places, const uint32_t *a,
                           const uint32_t *b, bool weighted)
{
    const struct ta_network *network = places->network;
    double cost = 0;

    for (unsigned i = 0; i < network->axes; i++) {
        uint32_t gap = a[i] > b[i] ? a[i] - b[i] : b[i] - a[i];

        if (network->wraps[i] && network->extent[i] - gap < gap)
            gap = network->extent[i] - gap;
        cost += weighted ? gap * places->axis_cost[i] : gap;
    }
    return cost;
}

/* Hops between switches. Among equals, those in more groups together are
 * nearer: a dragonfly's local link before its global one. */
static double nested_cost(const struct ta_network *network, uint32_t hops,
                          const uint32_t *a, const uint32_t *b)
{
    unsigned shared = 0;

    while (shared < network->axes && a[shared] == b[shared])
        shared++;
    return (hops > 2 ? hops - 2 : 1) +
           (double)(network->axes - shared) / (2 * TA_MAX_AXES);
}

static double find_cost(struct ta_places *places, uint32_t a, uint32_t b,
                        bool weighted)
{
    const struct ta_network *network = places->network;
    const uint32_t *position = places->run->problem->allocation->position;
    const struct ta_place *x = &places->place[a];
    const struct ta_place *y = &places->place[b];
    bool known = x->known && y->known;

    if (places->measured)
        return ta_bandwidths_seconds_per_byte(&places->bandwidths, x->node,
                                              y->node) +
               ta_bandwidths_seconds_per_byte(&places->bandwidths, y->node,
                                              x->node);
    if (known && network->lattice)
        return lattice_cost(places, x->at, y->at, weighted);
    uint32_t hops = known ? network->ops->hops(network, position[x->node],
                                               position[y->node])
                          : TA_NO_PATH;

    return hops == TA_NO_PATH ? 2.0 * (network->diameter + 1)
                              : nested_cost(network, hops, x->at, y->at);
}

double ta_places_cost(struct ta_places *places, uint32_t a, uint32_t b)
{
    return find_cost(places, a, b, true);
}

double ta_places_gap(struct ta_places *places, uint32_t a, uint32_t b)
{
    return find_cost(places, a, b, false);
}
