/* bisect.h - cut a graph in two: multilevel Fiduccia-Mattheyses. */
#ifndef TA_MAPPING_INITIAL_BISECT_H
#define TA_MAPPING_INITIAL_BISECT_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/base/random.h"

/* A graph whose vertices have sizes and prefer a side. One allocation. */
struct ta_subgraph {
    uint32_t vertices;
    uint32_t *first;
    uint32_t *peer;
    float *weight;
    uint32_t *size;
    float *external_gain; /* what a vertex saves by being on side 1 */
    uint8_t *side;        /* the answer */
};

/* Not zeroed. Release it with free(). */
struct ta_subgraph *ta_subgraph_create(uint32_t vertices, size_t arcs,
                                       struct ta_error *err);

/* Merge vertices across heavy edges, into clusters of at most max_size. They
 * are numbered from 0, in the order of their first vertices. */
int ta_subgraph_cluster(const struct ta_subgraph *sub, uint32_t max_size,
                        struct ta_random *random, uint32_t *cluster_of,
                        uint32_t *clusters, struct ta_error *err);

struct ta_bisection {
    uint32_t whole; /* the sum of all sizes */
    uint32_t size;  /* wanted on side 1 */
    uint32_t slack;
    unsigned tries; /* at the coarsest level */
};

/* Fill sub->side, for a low cut weight less the external gains of side 1. With
 * sizes of 1, side 1 ends within the slack of what is wanted. */
int ta_bisect(struct ta_subgraph *sub, const struct ta_bisection *wanted,
              struct ta_random *random, struct ta_error *err);

#endif
