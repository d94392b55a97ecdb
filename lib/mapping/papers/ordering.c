#include "lib/mapping/papers/ordering.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/mapping/papers/common.h"
#include "lib/mapping/settings.h"

#define PAPER_VOLUME_SHARE 0.95
#define LEAST_AXIS_COST 1e-3
#define MOST_AXIS_COST 1e3

static double weight_from(const struct ta_graph *graph, float least)
{
    double sum = 0;

    for (size_t e = 0; e < graph->first[graph->vertices]; e++)
        sum += graph->weight[e] >= least ? graph->weight[e] : 0;
    return sum;
}

/* Positive floats ascend with their bits, so 31 passes need no sorted copy. */
static float find_least_weight(const struct ta_graph *graph, double share)
{
    double wanted = share * weight_from(graph, 0);
    union {
        uint32_t bits;
        float value;
    } least = {0}, next;

    for (uint32_t bit = 1U << 30; bit > 0 && share < 1; bit /= 2) {
        next.bits = least.bits | bit;
        if (weight_from(graph, next.value) >= wanted)
            least = next;
    }
    return least.value;
}

void ta_ordering_thin(struct ta_graph *graph, double share)
{
    float least = find_least_weight(graph, share);
    size_t kept = 0;
    size_t e = 0;

    for (uint32_t v = 0; v < graph->vertices; v++) {
        for (; e < graph->first[v + 1]; e++) {
            if (graph->weight[e] >= least) {
                graph->peer[kept] = graph->peer[e];
                graph->weight[kept] = graph->weight[e];
                graph->sent[kept++] = graph->sent[e];
            }
        }
        graph->first[v + 1] = kept;
    }
}

/* This takes over graph, which may be NULL after a failure. */
static int order_graph(struct ta_run *run, const struct ta_ordering *ordering,
                       struct ta_graph *graph, const bool *starts,
                       uint32_t *order, struct ta_error *err)
{
    if (!graph)
        return -1;
    for (size_t e = 0;
         ordering->unweighted && e < graph->first[graph->vertices]; e++)
        graph->weight[e] = 1;
    int status = ta_run_expired(run)
                     ? 0
                     : ordering->order_graph(run, graph, starts, order, err);

    ta_graph_destroy(graph);
    return status;
}

static int order_nodes(struct ta_places *places,
                       const struct ta_ordering *ordering, uint32_t *nodes,
                       struct ta_error *err)
{
    uint32_t count = places->run->problem->allocation->nodes;
    uint32_t *order = ta_indices_create(places->count, err);
    double *key = ta_alloc(count, sizeof(*key), err);
    int status = -1;

    if (order && key)
        status =
            ordering->order_places
                ? ordering->order_places(places, order, err)
                : order_graph(places->run, ordering,
                              ta_places_graph(places, err), NULL, order, err);
    if (!status) {
        for (uint32_t i = 0; i < places->count; i++)
            key[places->place[order[i]].node] = i;
        for (uint32_t n = 0; n < count; n++)
            key[n] = key[places->place[places->place_of[n]].node];
        status = ta_indices_sort(nodes, count, key, err);
    }
    free(order);
    free(key);
    return status;
}

static int order_ranks(struct ta_run *run, const struct ta_ordering *ordering,
                       double share, const uint32_t *nodes, uint32_t *ranks,
                       struct ta_error *err)
{
    const struct ta_traffic *traffic = run->problem->traffic;
    bool *starts = ta_alloc(traffic->ranks, sizeof(*starts), err);

    if (!starts)
        return -1;
    for (uint32_t i = 0, at = 0; at < traffic->ranks;
         at += run->slots[nodes[i++]])
        starts[at] = true;
    struct ta_graph *graph = ta_graph_from_traffic(traffic, err);

    if (graph)
        ta_ordering_thin(graph, share);
    int status = order_graph(run, ordering, graph, starts, ranks, err);

    free(starts);
    return status;
}

int ta_ordering_run(struct ta_run *run, const struct ta_ordering *ordering,
                    struct ta_error *err)
{
    double share = PAPER_VOLUME_SHARE;
    double cost[TA_MAX_AXES] = {0};
    const struct ta_setting settings[] = {
        {"threshold", &share, 0, 1, false},
        {"x-cost", &cost[0], LEAST_AXIS_COST, MOST_AXIS_COST, false},
        {"y-cost", &cost[1], LEAST_AXIS_COST, MOST_AXIS_COST, false},
        {"z-cost", &cost[2], LEAST_AXIS_COST, MOST_AXIS_COST, false},
    };

    if (ta_settings_read(run->options, settings, TA_COUNT(settings), err))
        return -1;
    uint32_t *nodes = ta_indices_create(run->problem->allocation->nodes, err);
    uint32_t *ranks = ta_indices_create(run->problem->traffic->ranks, err);
    struct ta_places places = {0};
    int status = -1;

    if (nodes && ranks && !ta_places_init(&places, run, cost, err) &&
        !order_nodes(&places, ordering, nodes, err) &&
        (ta_run_expired(run) ||
         !order_ranks(run, ordering, share, nodes, ranks, err))) {
        ta_run_fill(run, ranks, nodes);
        status = 0;
    }
    ta_places_clear(&places);
    free(nodes);
    free(ranks);
    return status;
}
