/* assignment.h - who is on which node, and what a move would cost. */
#ifndef TA_MAPPING_REFINE_ASSIGNMENT_H
#define TA_MAPPING_REFINE_ASSIGNMENT_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/graph.h"
#include "lib/mapping/target/target.h"

#define TA_NOBODY UINT32_MAX

/* Vertices are ranks, or the whole contents of nodes. Nodes are a site's. */
struct ta_seating {
    const struct ta_graph *graph;
    const struct ta_site *site;
    const uint32_t *home; /* of each pinned vertex, else TA_NO_NODE; or NULL */
    uint32_t *node_of;    /* the caller's */
    uint32_t *head;       /* each node's list of vertices */
    uint32_t *next;
    uint32_t *previous;
    int32_t *excess; /* each node's vertices less its slots */
};

int ta_seating_init(struct ta_seating *seating, const struct ta_graph *graph,
                    const struct ta_site *site, const uint32_t *home,
                    uint32_t *node_of, struct ta_error *err);

/* Accepts one that is all zeros. */
void ta_seating_clear(struct ta_seating *seating);

void ta_seating_move(struct ta_seating *seating, uint32_t v, uint32_t to);

/* Hop-bytes, in the site's units. */
double ta_seating_cost(const struct ta_graph *graph, const struct ta_site *site,
                       const uint32_t *node_of);

static inline bool ta_seating_pinned(const struct ta_seating *seating,
                                     uint32_t v)
{
    return seating->home && seating->home[v] != TA_NO_NODE;
}

/* What moving v alone would add to the cost. This is the search's hot loop. */
static inline float ta_seating_change(const struct ta_seating *seating,
                                      uint32_t v, uint32_t to)
{
    const struct ta_graph *graph = seating->graph;
    const struct ta_site *site = seating->site;
    const uint32_t *node_of = seating->node_of;
    size_t end = graph->first[v + 1];
    float change = 0;

    if (!site->table) {
        for (size_t e = graph->first[v]; e < end; e++) {
            uint32_t there = node_of[graph->peer[e]];

            change += graph->weight[e] *
                      (float)(ta_site_measure(site, to, there) -
                              ta_site_measure(site, node_of[v], there));
        }
        return change;
    }
    const uint8_t *after = site->table + (size_t)to * site->nodes;
    const uint8_t *before = site->table + (size_t)node_of[v] * site->nodes;

    for (size_t e = graph->first[v]; e < end; e++) {
        uint32_t there = node_of[graph->peer[e]];

        change += graph->weight[e] * (float)(after[there] - before[there]);
    }
    return change;
}

#endif
