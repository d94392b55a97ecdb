#include "lib/mapping/papers/boxes.h"

#include <math.h>

/* Face weights are means of a sample, so nearly equal costs are a tie. */
#define TIE 1e-3
/* More than any ratio between the costs of two boxes. */
#define NOT_TILING 1e9

struct search {
    const struct ta_grid *grid;
    const struct ta_box *inner;
    bool must_tile;
    struct ta_box box;
    struct ta_box best;
    double least;
};

struct ta_box ta_box_unit(void)
{
    struct ta_box box;

    for (unsigned a = 0; a < TA_GRID_MAX_AXES; a++)
        box.side[a] = 1;
    return box;
}

/* The weight cut for each rank, raised by the share that whole boxes miss. */
static double box_cost(const struct search *search)
{
    const struct ta_grid *grid = search->grid;
    double cut = 0;
    double covered = 1;

    for (unsigned a = 0; a < grid->axes; a++) {
        uint32_t side = search->box.side[a];

        cut += grid->face_weight[a] / side;
        covered *= 1 - (double)(grid->extent[a] % side) / grid->extent[a];
    }
    return cut / covered * (search->must_tile && covered < 1 ? NOT_TILING : 1);
}

/* Share out `count` inner boxes over the first `axes` axes. */
static void try_sides(struct search *search, unsigned axes, uint32_t count)
{
    if (axes == 0) {
        double cost = box_cost(search);

        if (count == 1 && cost < search->least * (1 - TIE)) {
            search->least = cost;
            search->best = search->box;
        }
        return;
    }
    uint32_t step = search->inner->side[axes - 1];
    uint32_t most = search->grid->extent[axes - 1] / step;

    for (uint32_t n = count < most ? count : most; n >= (axes == 1 ? count : 1);
         n--) {
        if (count % n == 0) {
            search->box.side[axes - 1] = n * step;
            try_sides(search, axes - 1, count / n);
        }
    }
}

struct ta_box ta_box_choose(const struct ta_grid *grid,
                            const struct ta_box *inner, uint32_t ranks,
                            bool must_tile)
{
    struct search search = {grid, inner, must_tile, *inner, *inner, HUGE_VAL};
    uint32_t count = ranks;
    uint32_t fitting = 1;

    for (unsigned a = 0; a < grid->axes; a++) {
        count /= inner->side[a];
        fitting *= grid->extent[a] / inner->side[a];
    }
    for (count = count < fitting ? count : fitting;
         count > 1 && isinf(search.least); count--)
        try_sides(&search, grid->axes, count);
    return search.best;
}

uint32_t ta_box_of(const struct ta_grid *grid, const struct ta_box *box,
                   uint32_t rank, bool *whole)
{
    uint32_t number = 0;
    uint32_t stride = 1;

    *whole = true;
    for (unsigned a = grid->axes; a-- > 0;) {
        uint32_t extent = grid->extent[a];
        uint32_t index = rank % extent / box->side[a];

        *whole &= index < extent / box->side[a];
        number += index * stride;
        stride *= (extent + box->side[a] - 1) / box->side[a];
        rank /= extent;
    }
    return number;
}
