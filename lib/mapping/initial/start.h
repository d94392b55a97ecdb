/* start.h - first placements, for annealing to improve. */
#ifndef TA_MAPPING_INITIAL_START_H
#define TA_MAPPING_INITIAL_START_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/cost/capacity.h"
#include "lib/graph/graph.h"
#include "lib/graph/grid.h"
#include "lib/mapping/target/target.h"

/* Nodes are the target's. */
struct ta_start {
    const struct ta_graph *graph;
    const struct ta_target *target;
    const uint32_t *pin;                    /* as in assignment.h */
    const struct ta_capacities *capacities; /* may be NULL */
    const struct ta_grid *grid;             /* NULL if the graph is none */
    const uint32_t *cell_of; /* in the grid; NULL for the identity */
    unsigned variant;        /* 0 is the likeliest to be good */
    unsigned tries;          /* for each cut */
    unsigned threads;        /* as in bipartition.h */
    uint64_t seed;
    double deadline_s;
    bool abandon_scotch; /* as in map.h */
};

/* Each writes a placement that keeps every count and pin, and returns 1; or
 * returns 0 if it does not apply or ran out of time, and -1 on failure. */
typedef int ta_start_fn(const struct ta_start *start, uint32_t *node_of,
                        struct ta_error *err);

/* Dual recursive bipartitioning of the graph and the target. */
ta_start_fn ta_start_bipartition;

/* A box of the grid for each node, and boxes of those for its switches. */
ta_start_fn ta_start_tiles;

/* The grid's axes along the machine's. */
ta_start_fn ta_start_wrap;

/* Scotch's default mapping onto the target; in a build that lacks Scotch, a
 * bipartition. */
ta_start_fn ta_start_scotch;
extern const bool ta_start_has_scotch;

/* For those above: turn a value for each cell of the grid into one for each
 * vertex, and put the counts and pins of a placement right. */
int ta_start_to_vertices(const struct ta_start *start, uint32_t *values,
                         struct ta_error *err);
int ta_start_balance(const struct ta_start *start, uint32_t *node_of,
                     struct ta_error *err);

#endif
