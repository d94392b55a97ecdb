/* A scattered allocation has few links of its own. Its graph is each place's
 * nearest neighbours, and a minimum spanning tree to join the islands. */
#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/graph/builder.h"
#include "lib/mapping/papers/common.h"
#include "lib/mapping/papers/places.h"

#define MOST_NEAREST (2 * TA_MAX_AXES)
#define NEAREST_BY_BANDWIDTH 6
#define MOST_TIES 64

struct builder {
    struct ta_places *places;
    struct ta_flow *edges;
    size_t count;
    size_t capacity;
    double *gap; /* from the place at hand to every other */
    /* Prim's algorithm: each place's way into the tree; below 0 once in it. */
    double *reach;
    uint32_t *parent;
};

static int add_edge(struct builder *builder, uint32_t a, uint32_t b,
                    struct ta_error *err)
{
    if (ta_grow(&builder->edges, &builder->capacity, builder->count + 1,
                sizeof(*builder->edges), err))
        return -1;
    builder->edges[builder->count++] = (struct ta_flow){a, b, 1, 0};
    return 0;
}

/* The gap to the last of the nearest few places. */
static double find_radius(const struct builder *builder)
{
    const struct ta_places *places = builder->places;
    unsigned wanted = places->measured           ? NEAREST_BY_BANDWIDTH
                      : places->network->lattice ? 2 * places->network->axes
                                                 : 1;
    double least[MOST_NEAREST];

    for (unsigned i = 0; i < MOST_NEAREST; i++)
        least[i] = HUGE_VAL;
    for (uint32_t p = 0; p < places->count; p++) {
        unsigned at = wanted - 1;

        if (builder->gap[p] >= least[at])
            continue;
        for (; at > 0 && least[at - 1] > builder->gap[p]; at--)
            least[at] = least[at - 1];
        least[at] = builder->gap[p];
    }
    return least[wanted - 1];
}

/* On a lattice, a place is no neighbour if another lies on the way to it. */
static bool is_hidden(const struct builder *builder, uint32_t place,
                      const uint32_t *near, unsigned count)
{
    for (unsigned i = 0; builder->places->network->lattice && i < count; i++)
        if (near[i] != place &&
            builder->gap[near[i]] +
                    ta_places_gap(builder->places, near[i], place) <=
                builder->gap[place])
            return true;
    return false;
}

static int join_nearest(struct builder *builder, uint32_t from,
                        struct ta_error *err)
{
    uint32_t places = builder->places->count;
    double radius = find_radius(builder);
    uint32_t near[MOST_NEAREST + MOST_TIES];
    unsigned count = 0;
    unsigned ties = 0;

    for (uint32_t step = 1; step < places; step++) {
        uint32_t p = from + step - (from + step < places ? 0 : places);

        if (builder->gap[p] < radius ||
            (builder->gap[p] == radius && ties++ < MOST_TIES))
            near[count++] = p;
    }
    for (unsigned i = 0; i < count; i++)
        if (!is_hidden(builder, near[i], near, count) &&
            add_edge(builder, from, near[i], err))
            return -1;
    return 0;
}

/* Take `from` into the tree, and return the place that is now nearest to it. */
static uint32_t extend_tree(struct builder *builder, uint32_t from)
{
    uint32_t next = from;

    builder->reach[from] = -1;
    for (uint32_t p = 0; p < builder->places->count; p++) {
        if (builder->reach[p] < 0)
            continue;
        if (builder->gap[p] <= builder->reach[p]) {
            builder->reach[p] = builder->gap[p];
            builder->parent[p] = from;
        }
        if (next == from || builder->reach[p] < builder->reach[next])
            next = p;
    }
    return next;
}

static int find_edges(struct builder *builder, struct ta_error *err)
{
    struct ta_places *places = builder->places;

    for (uint32_t p = 0; p < places->count; p++)
        builder->reach[p] = HUGE_VAL;
    for (uint32_t from = 0;
         places->count > 1 && !ta_run_expired(places->run);) {
        for (uint32_t p = 0; p < places->count; p++)
            builder->gap[p] =
                p == from ? HUGE_VAL : ta_places_gap(places, from, p);
        uint32_t next = extend_tree(builder, from);

        if (join_nearest(builder, from, err))
            return -1;
        if (next == from)
            break;
        if (add_edge(builder, next, builder->parent[next], err))
            return -1;
        from = next;
    }
    return 0;
}

struct ta_graph *ta_places_graph(struct ta_places *places, struct ta_error *err)
{
    struct builder builder = {
        .places = places,
        .gap = ta_alloc(places->count, sizeof(double), err),
        .reach = ta_alloc(places->count, sizeof(double), err),
        .parent = ta_alloc(places->count, sizeof(uint32_t), err)};
    struct ta_traffic *edges = NULL;

    if (builder.gap && builder.reach && builder.parent &&
        !find_edges(&builder, err))
        edges = ta_traffic_from_flows(places->count, builder.edges,
                                      builder.count, err);
    struct ta_graph *graph = edges ? ta_graph_from_traffic(edges, err) : NULL;

    for (uint32_t p = 0; graph && p < places->count; p++) {
        for (size_t e = graph->first[p]; e < graph->first[p + 1]; e++) {
            graph->weight[e] =
                (float)(1 / ta_places_cost(places, p, graph->peer[e]));
            graph->sent[e] = graph->weight[e] / 2;
        }
    }
    ta_traffic_destroy(edges);
    free(builder.edges);
    free(builder.gap);
    free(builder.reach);
    free(builder.parent);
    return graph;
}
