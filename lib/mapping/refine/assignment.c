#include "lib/mapping/refine/assignment.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

static void sit(struct ta_seating *seating, uint32_t v, uint32_t node)
{
    uint32_t after = seating->head[node];

    seating->next[v] = after;
    seating->previous[v] = TA_NOBODY;
    if (after != TA_NOBODY)
        seating->previous[after] = v;
    seating->head[node] = v;
    seating->node_of[v] = node;
    seating->excess[node]++;
}

int ta_seating_init(struct ta_seating *seating, const struct ta_graph *graph,
                    const struct ta_site *site, const uint32_t *home,
                    uint32_t *node_of, struct ta_error *err)
{
    *seating = (struct ta_seating){
        .graph = graph,
        .site = site,
        .home = home,
        .node_of = node_of,
        .head = ta_alloc(site->nodes, sizeof(uint32_t), err),
        .next = ta_alloc(graph->vertices, sizeof(uint32_t), err),
        .previous = ta_alloc(graph->vertices, sizeof(uint32_t), err),
        .excess = ta_alloc(site->nodes, sizeof(int32_t), err)};
    if (!seating->head || !seating->next || !seating->previous ||
        !seating->excess) {
        ta_seating_clear(seating);
        return -1;
    }
    for (uint32_t n = 0; n < site->nodes; n++) {
        seating->head[n] = TA_NOBODY;
        seating->excess[n] = -(int32_t)site->slots[n];
    }
    for (uint32_t v = graph->vertices; v-- > 0;)
        sit(seating, v, node_of[v]);
    return 0;
}

void ta_seating_clear(struct ta_seating *seating)
{
    free(seating->head);
    free(seating->next);
    free(seating->previous);
    free(seating->excess);
    *seating = (struct ta_seating){0};
}

void ta_seating_move(struct ta_seating *seating, uint32_t v, uint32_t to)
{
    uint32_t from = seating->node_of[v];
    uint32_t before = seating->previous[v];
    uint32_t after = seating->next[v];

    *(before == TA_NOBODY ? &seating->head[from] : &seating->next[before]) =
        after;
    if (after != TA_NOBODY)
        seating->previous[after] = before;
    seating->excess[from]--;
    sit(seating, v, to);
}

double ta_seating_cost(const struct ta_graph *graph, const struct ta_site *site,
                       const uint32_t *node_of)
{
    double cost = 0;

    for (uint32_t v = 0; v < graph->vertices; v++) {
        float own = 0;

        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            uint32_t there = node_of[graph->peer[e]];

            if (site->table || there > node_of[v])
                own += graph->weight[e] *
                       (float)ta_site_distance(site, node_of[v], there);
        }
        cost += own;
    }
    return site->table ? cost / 2 : cost;
}
