/* graph.h - traffic as an undirected graph. */
#ifndef TA_GRAPH_GRAPH_H
#define TA_GRAPH_GRAPH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/traffic.h"

/* Each edge stands in the rows of both its ends, with the same weight. */
struct ta_graph {
    uint32_t vertices;
    size_t *first; /* vertices + 1 */
    uint32_t *peer;
    float *weight; /* the bytes of both directions, above 0 */
    float *sent;   /* the part of weight that the row's vertex sends */
};

/* Zeroed, with room for `arcs` ends of edges. */
struct ta_graph *ta_graph_create(uint32_t vertices, size_t arcs,
                                 struct ta_error *err);

/* Peers ascend in each row. Pairs that exchange no bytes have no edge.
 * A large clique becomes a band, which joins each member to the next few. */
struct ta_graph *ta_graph_from_traffic(const struct ta_traffic *traffic,
                                       struct ta_error *err);

/* The graph of groups, where vertex v is in group_of[v]. Peers come in no
 * particular order. */
struct ta_graph *ta_graph_fold(const struct ta_graph *graph,
                               const uint32_t *group_of, uint32_t groups,
                               struct ta_error *err);

/* Drop the lightest edges, in place, as long as they hold no more than `part`
 * of the weight. Returns whether any were dropped. */
bool ta_graph_prune(struct ta_graph *graph, double part);

/* Accepts NULL. */
void ta_graph_destroy(struct ta_graph *graph);

#endif
