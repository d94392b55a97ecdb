/* start.h - first placements, for annealing to improve. */
#ifndef TA_MAPPING_START_START_H
#define TA_MAPPING_START_START_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/graph.h"
#include "lib/graph/grid.h"
#include "lib/mapping/site/site.h"

/* Nodes are the site's. */
struct ta_start {
    const struct ta_graph *graph;
    const struct ta_site *site;
    const uint32_t *home;       /* as in seating.h */
    const struct ta_grid *grid; /* NULL if the graph is none */
    unsigned variant;           /* 0 is the likeliest to be good */
    unsigned tries;             /* for each cut */
    uint64_t seed;
    double deadline_s;
};

/* Each writes a placement that keeps every count and pin, and returns 1; or
 * returns 0 if it does not apply or ran out of time, and -1 on failure. */

/* Cut the graph and the site in halves, again and again. */
int ta_start_split(const struct ta_start *start, uint32_t *node_of,
                   struct ta_error *err);

/* A box of the grid for each node, and boxes of those for its switches. */
int ta_start_tiles(const struct ta_start *start, uint32_t *node_of,
                   struct ta_error *err);

/* The grid's axes along the machine's. */
int ta_start_wrap(const struct ta_start *start, uint32_t *node_of,
                  struct ta_error *err);

/* Scotch's default mapping onto the site. */
int ta_start_scotch(const struct ta_start *start, uint32_t *node_of,
                    struct ta_error *err);

#endif
