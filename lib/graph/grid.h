/* grid.h - recognise a Cartesian grid of ranks in their traffic. */
#ifndef TA_GRAPH_GRID_H
#define TA_GRAPH_GRID_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/graph/graph.h"

#define TA_GRID_MAX_AXES 5

/* Rank numbers run through the grid with the last axis fastest. */
struct ta_grid {
    unsigned axes;
    uint32_t extent[TA_GRID_MAX_AXES]; /* each at least 2 */
    bool periodic[TA_GRID_MAX_AXES];
    /* Mean weight of an edge between face neighbours along each axis. */
    double face_weight[TA_GRID_MAX_AXES];
    bool diagonals;
    /* The part of all weight that joins ranks at most one step apart on
     * every axis. */
    double explained;
};

/* True if one grid of 1 to 5 axes explains most of the weight. Diagonal
 * neighbours, longer strides and a tail of small messages are tolerated.
 * It reads a bounded sample of rows, so it is cheap on any graph. */
bool ta_grid_recognise(const struct ta_graph *graph, struct ta_grid *grid);

#endif
