#include "lib/mapping/refine/assignment.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

static void insert(struct ta_assignment *assignment, uint32_t v, uint32_t node)
{
    uint32_t after = assignment->head[node];

    assignment->next[v] = after;
    assignment->previous[v] = TA_NO_VERTEX;
    if (after != TA_NO_VERTEX)
        assignment->previous[after] = v;
    assignment->head[node] = v;
    assignment->node_of[v] = node;
    assignment->excess[node]++;
}

int ta_assignment_init(struct ta_assignment *assignment,
                       const struct ta_graph *graph,
                       const struct ta_target *target, const uint32_t *pin,
                       uint32_t *node_of, struct ta_error *err)
{
    *assignment = (struct ta_assignment){
        .graph = graph,
        .target = target,
        .pin = pin,
        .node_of = node_of,
        .head = ta_alloc(target->nodes, sizeof(uint32_t), err),
        .next = ta_alloc(graph->vertices, sizeof(uint32_t), err),
        .previous = ta_alloc(graph->vertices, sizeof(uint32_t), err),
        .excess = ta_alloc(target->nodes, sizeof(int32_t), err)};
    if (!assignment->head || !assignment->next || !assignment->previous ||
        !assignment->excess) {
        ta_assignment_clear(assignment);
        return -1;
    }
    for (uint32_t n = 0; n < target->nodes; n++) {
        assignment->head[n] = TA_NO_VERTEX;
        assignment->excess[n] = -(int32_t)target->slots[n];
    }
    for (uint32_t v = graph->vertices; v-- > 0;)
        insert(assignment, v, node_of[v]);
    return 0;
}

void ta_assignment_clear(struct ta_assignment *assignment)
{
    free(assignment->head);
    free(assignment->next);
    free(assignment->previous);
    free(assignment->excess);
    *assignment = (struct ta_assignment){0};
}

void ta_assignment_move(struct ta_assignment *assignment, uint32_t v,
                        uint32_t to)
{
    uint32_t from = assignment->node_of[v];
    uint32_t before = assignment->previous[v];
    uint32_t after = assignment->next[v];

    *(before == TA_NO_VERTEX ? &assignment->head[from]
                             : &assignment->next[before]) = after;
    if (after != TA_NO_VERTEX)
        assignment->previous[after] = before;
    assignment->excess[from]--;
    insert(assignment, v, to);
}

float ta_assignment_change_by_leaves(const struct ta_assignment *assignment,
                                     uint32_t v, uint32_t to)
{
    const struct ta_graph *graph = assignment->graph;
    const struct ta_target *target = assignment->target;
    const uint32_t *node_of = assignment->node_of;
    const uint32_t *leaf = target->leaf;
    uint32_t from = node_of[v];
    const uint8_t *after =
        target->leaf_table + (size_t)leaf[to] * target->leaves;
    const uint8_t *before =
        target->leaf_table + (size_t)leaf[from] * target->leaves;
    float change = 0;

    /* Most moves stay under one switch, and so as far from all other nodes. */
    if (after == before) {
        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            uint32_t there = node_of[graph->peer[e]];

            change +=
                graph->weight[e] * (float)((there == from) - (there == to));
        }
        return change * (float)after[leaf[to]];
    }
    for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
        uint32_t there = node_of[graph->peer[e]];

        change += graph->weight[e] *
                  (float)((after[leaf[there]] & -(there != to)) -
                          (before[leaf[there]] & -(there != from)));
    }
    return change;
}

double ta_assignment_cost(const struct ta_graph *graph,
                          const struct ta_target *target,
                          const uint32_t *node_of)
{
    double cost = 0;

    for (uint32_t v = 0; v < graph->vertices; v++) {
        float own = 0;

        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            uint32_t there = node_of[graph->peer[e]];

            if (target->table || there > node_of[v])
                own += graph->weight[e] *
                       (float)ta_target_distance(target, node_of[v], there);
        }
        cost += own;
    }
    return target->table ? cost / 2 : cost;
}
