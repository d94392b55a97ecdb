/* ordering.h - order the traffic graph and the node graph, and match the two.
 * This is "the Titan study": Sreepathi, D'Azevedo, Philip and Worley,
 * "Communication Characterization and Optimization of Applications Using
 * Topology-Aware Task Mapping on Large Supercomputers" (2016). */
#ifndef TA_MAPPING_PAPERS_ORDERING_H
#define TA_MAPPING_PAPERS_ORDERING_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/graph/graph.h"
#include "lib/mapping/papers/places.h"

/* Each function is given order ascending, and permutes it. Past the deadline it
 * may leave any permutation. */
struct ta_ordering {
    /* If starts is not NULL, it says at which places of the order a node's
     * ranks begin; the order within a node does not matter. */
    int (*order_graph)(struct ta_run *run, const struct ta_graph *graph,
                       const bool *starts, uint32_t *order,
                       struct ta_error *err);
    /* NULL orders ta_places_graph() with order_graph. */
    int (*order_places)(struct ta_places *places, uint32_t *order,
                        struct ta_error *err);
    bool unweighted; /* give order_graph weights of 1 */
};

int ta_ordering_run(struct ta_run *run, const struct ta_ordering *ordering,
                    struct ta_error *err);

/* Drop the lightest edges, keeping at least this share of all weight. Edges of
 * equal weight stay or go together. */
void ta_ordering_thin(struct ta_graph *graph, double share);

#endif
