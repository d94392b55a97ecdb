/* bipartition.h - dual recursive bipartitioning (Pellegrini, 1994). */
#ifndef TA_MAPPING_INITIAL_BIPARTITION_H
#define TA_MAPPING_INITIAL_BIPARTITION_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/graph.h"
#include "lib/mapping/target/decomposition.h"

/* Nodes are numbered in the decomposition's order. */
struct ta_bipartition {
    const struct ta_graph *graph;
    const struct ta_decomposition *deco;
    const uint32_t *slots; /* of each node; NULL for one each */
    const uint32_t *pin;   /* as in assignment.h */
    double slack;          /* the part by which a cut may miss its size */
    unsigned tries;
    /* Above 1, vertices are first merged into clusters of up to so many, once
     * for all cuts. That is faster, and leaves rough edges and counts. */
    uint32_t cluster_size;
    /* Above 0, a level's domains are cut side by side, to the same answer on
     * any number. Not on a lattice, where each cut follows those before it. */
    unsigned threads;
    uint64_t seed;
    double deadline_s; /* past it, vertices fill the nodes in order */
};

/* Cut the graph as the decomposition cuts the nodes. On a lattice, each vertex
 * is pulled towards the half that is nearer to its neighbours elsewhere. With
 * no slack, every node gets exactly its slots. Pins only bias the cuts.
 */
int ta_bipartition(const struct ta_bipartition *split, uint32_t *node_of,
                   struct ta_error *err);

#endif
