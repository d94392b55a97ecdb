/* hidden_grid.h - find a Cartesian grid whose ranks are numbered in any way:
 * by recursive bisection, block by block, or at random. */
#ifndef TA_GRAPH_HIDDEN_GRID_H
#define TA_GRAPH_HIDDEN_GRID_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/graph/grid.h"

/* Set *found. If there is a grid, cell_of[v] is the number that vertex v
 * would have in it with the last axis fastest; otherwise cell_of is scratch.
 * Faces must outweigh diagonals. It takes a few passes over a grid and gives
 * up early on other graphs. Try ta_grid_recognise() first. */
int ta_hidden_grid_find(const struct ta_graph *graph, struct ta_grid *grid,
                        uint32_t *cell_of, bool *found, struct ta_error *err);

#endif
