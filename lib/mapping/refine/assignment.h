/* assignment.h - each vertex's node, each node's vertices, and move costs. */
#ifndef TA_MAPPING_REFINE_ASSIGNMENT_H
#define TA_MAPPING_REFINE_ASSIGNMENT_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/graph.h"
#include "lib/mapping/target/target.h"

#define TA_NO_VERTEX UINT32_MAX

/* Vertices are ranks, or the whole contents of nodes. Nodes are a target's. */
struct ta_assignment {
    const struct ta_graph *graph;
    const struct ta_target *target;
    const uint32_t *pin; /* each vertex's fixed node or TA_NO_NODE; or NULL */
    uint32_t *node_of;   /* the caller's */
    uint32_t *head;      /* each node's list of vertices */
    uint32_t *next;
    uint32_t *previous;
    int32_t *excess; /* each node's vertices less its slots */
};

int ta_assignment_init(struct ta_assignment *assignment,
                       const struct ta_graph *graph,
                       const struct ta_target *target, const uint32_t *pin,
                       uint32_t *node_of, struct ta_error *err);

/* Accepts one that is all zeros. */
void ta_assignment_clear(struct ta_assignment *assignment);

void ta_assignment_move(struct ta_assignment *assignment, uint32_t v,
                        uint32_t to);

/* Hop-bytes, in the target's units. */
double ta_assignment_cost(const struct ta_graph *graph,
                          const struct ta_target *target,
                          const uint32_t *node_of);

static inline bool ta_assignment_pinned(const struct ta_assignment *assignment,
                                        uint32_t v)
{
    return assignment->pin && assignment->pin[v] != TA_NO_NODE;
}

float ta_assignment_change_by_leaves(const struct ta_assignment *assignment,
                                     uint32_t v, uint32_t to);

/* What moving v alone would add to the cost. This is the search's hot loop. */
static inline float ta_assignment_change(const struct ta_assignment *assignment,
                                         uint32_t v, uint32_t to)
{
    const struct ta_graph *graph = assignment->graph;
    const struct ta_target *target = assignment->target;
    const uint32_t *node_of = assignment->node_of;
    size_t end = graph->first[v + 1];
    float change = 0;

    if (target->leaf_table)
        return ta_assignment_change_by_leaves(assignment, v, to);
    if (!target->table) {
        for (size_t e = graph->first[v]; e < end; e++) {
            uint32_t there = node_of[graph->peer[e]];

            change += graph->weight[e] *
                      (float)(ta_target_measure(target, to, there) -
                              ta_target_measure(target, node_of[v], there));
        }
        return change;
    }
    const uint8_t *after = target->table + (size_t)to * target->nodes;
    const uint8_t *before = target->table + (size_t)node_of[v] * target->nodes;

    for (size_t e = graph->first[v]; e < end; e++) {
        uint32_t there = node_of[graph->peer[e]];

        change += graph->weight[e] * (float)(after[there] - before[there]);
    }
    return change;
}

#endif
