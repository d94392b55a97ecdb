/* tile.h - cut a grid into boxes of given sizes. */
#ifndef TA_MAPPING_INITIAL_TILE_H
#define TA_MAPPING_INITIAL_TILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/graph/grid.h"

/* All axes but one are divided into strips, which makes columns. A path runs
 * up one column and down the next, and parts are cut from it. Where the sizes
 * divide the grid, that gives equal boxes; elsewhere the ends are ragged. */
struct ta_tiling {
    unsigned along;                    /* the columns' axis */
    uint32_t strips[TA_GRID_MAX_AXES]; /* on each other axis */
    bool exact;                        /* then strips[along] is set too */
    double cut;                        /* an estimate, for each vertex */
};

/* Write up to `most` tilings for `parts` parts, least cut first, and return
 * how many. Exact ones are offered only if `equal` says that the sizes are. */
size_t ta_tile_choose(const struct ta_grid *grid, uint32_t parts, bool equal,
                      struct ta_tiling *tilings, size_t most);

/* Part p gets sizes[p] vertices, and the sizes add up to the grid's. The parts
 * of an exact tiling are numbered as the vertices of ta_tile_coarsen(). */
void ta_tile_cut(const struct ta_grid *grid, const struct ta_tiling *tiling,
                 const uint32_t *sizes, uint32_t *part_of);

/* The grid that the boxes of an exact tiling form. An extent may be 1. */
struct ta_grid ta_tile_coarsen(const struct ta_grid *grid,
                               const struct ta_tiling *tiling);

#endif
