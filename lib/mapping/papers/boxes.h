/* boxes.h - cut a grid of ranks into nested boxes. */
#ifndef TA_MAPPING_PAPERS_BOXES_H
#define TA_MAPPING_PAPERS_BOXES_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/grid.h"

struct ta_box {
    uint32_t side[TA_GRID_MAX_AXES];
};

/* The box of one rank. */
struct ta_box ta_box_unit(void);

/* The box with least weight on its surface that is made of whole inner boxes
 * and has `ranks` ranks, or the most below that which fits the grid. With
 * must_tile, one that tiles the grid comes before all that do not. Among equals
 * it is longest on the fastest axes. */
struct ta_box ta_box_choose(const struct ta_grid *grid,
                            const struct ta_box *inner, uint32_t ranks,
                            bool must_tile);

/* The number of the box that holds rank, counting as ranks do. *whole is false
 * if the grid's edge cuts that box. */
uint32_t ta_box_of(const struct ta_grid *grid, const struct ta_box *box,
                   uint32_t rank, bool *whole);

#endif
