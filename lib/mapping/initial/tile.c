#include "lib/mapping/initial/tile.h"

#include <math.h>
#include <string.h>

/* What uneven strips and ragged ends usually add to the cut. */
#define RAGGED 1.06

struct chooser {
    const struct ta_grid *grid;
    double size; /* of the mean part */
    bool equal;
    struct ta_tiling tiling;
    struct ta_tiling *best;
    size_t count;
    size_t most;
};

static uint32_t vertices_of(const struct ta_grid *grid)
{
    uint32_t vertices = 1;

    for (unsigned axis = 0; axis < grid->axes; axis++)
        vertices *= grid->extent[axis];
    return vertices;
}

static double cut_of(const struct ta_grid *grid, unsigned axis, double strips)
{
    bool ring = grid->periodic[axis] && grid->extent[axis] > 2;

    return strips <= 1 ? 0
                       : grid->face_weight[axis] * (strips - !ring) /
                             grid->extent[axis];
}

/* Exact tilings of one shape are the same whatever their columns' axis. */
static bool is_known(const struct chooser *chooser,
                     const struct ta_tiling *tiling)
{
    for (size_t i = 0; tiling->exact && i < chooser->count; i++)
        if (chooser->best[i].exact &&
            !memcmp(chooser->best[i].strips, tiling->strips,
                    sizeof(tiling->strips)))
            return true;
    return false;
}

static void consider(struct chooser *chooser, double section)
{
    const struct ta_grid *grid = chooser->grid;
    struct ta_tiling tiling = chooser->tiling;
    double length = chooser->size / section;
    double layers = grid->extent[tiling.along] / length;

    tiling.exact =
        chooser->equal && length == floor(length) && layers == floor(layers);
    tiling.strips[tiling.along] = tiling.exact ? (uint32_t)layers : 1;
    tiling.cut = cut_of(grid, tiling.along, layers);
    for (unsigned axis = 0; axis < grid->axes; axis++) {
        if (axis == tiling.along)
            continue;
        tiling.exact &= grid->extent[axis] % tiling.strips[axis] == 0;
        tiling.cut += cut_of(grid, axis, tiling.strips[axis]);
    }
    tiling.cut *= tiling.exact ? 1 : RAGGED;
    if (layers < 1 || is_known(chooser, &tiling))
        return;
    size_t at =
        chooser->count < chooser->most ? chooser->count++ : chooser->most;

    for (; at > 0 && chooser->best[at - 1].cut > tiling.cut; at--)
        if (at < chooser->most)
            chooser->best[at] = chooser->best[at - 1];
    if (at < chooser->most)
        chooser->best[at] = tiling;
}

/* Try the counts of strips that give each whole width, axis by axis. */
static void enumerate(struct chooser *chooser, unsigned axis, double section)
{
    if (axis == chooser->grid->axes) {
        consider(chooser, section);
        return;
    }
    if (axis == chooser->tiling.along) {
        enumerate(chooser, axis + 1, section);
        return;
    }
    uint32_t extent = chooser->grid->extent[axis];

    for (uint32_t width = 1, last = 0; width <= extent; width++) {
        uint32_t strips = (extent + width / 2) / width;
        double wider = section * extent / strips;

        if (wider > chooser->size)
            break;
        chooser->tiling.strips[axis] = strips;
        if (strips != last)
            enumerate(chooser, axis + 1, wider);
        last = strips;
    }
}

size_t ta_tile_choose(const struct ta_grid *grid, uint32_t parts, bool equal,
                      struct ta_tiling *tilings, size_t most)
{
    struct chooser chooser = {.grid = grid,
                              .size = (double)vertices_of(grid) / parts,
                              .equal = equal,
                              .best = tilings,
                              .most = most};

    for (unsigned axis = 0; axis < grid->axes; axis++) {
        chooser.tiling = (struct ta_tiling){.along = axis};
        enumerate(&chooser, 0, 1);
    }
    return chooser.count;
}

static void cut_exactly(const struct ta_grid *grid,
                        const struct ta_tiling *tiling, uint32_t *part_of)
{
    uint32_t vertices = 1;
    uint32_t parts = 1;

    /* Repeat what is done so far along each slower axis. */
    part_of[0] = 0;
    for (unsigned axis = grid->axes; axis-- > 0;) {
        uint32_t width = grid->extent[axis] / tiling->strips[axis];

        for (uint32_t at = 1; at < grid->extent[axis]; at++)
            for (uint32_t v = 0, base = at / width * parts; v < vertices; v++)
                part_of[at * vertices + v] = base + part_of[v];
        vertices *= grid->extent[axis];
        parts *= tiling->strips[axis];
    }
}

struct box {
    uint32_t low[TA_GRID_MAX_AXES];
    uint32_t width[TA_GRID_MAX_AXES];
};

/* The section of the nth column, in an order where each touches the last. */
static struct box column_at(const struct ta_grid *grid,
                            const struct ta_tiling *tiling, uint32_t nth)
{
    struct box box = {0};

    for (unsigned axis = grid->axes; axis-- > 0;) {
        uint64_t strips = axis == tiling->along ? 1 : tiling->strips[axis];
        uint64_t strip = nth % strips;

        nth /= strips;
        if (nth % 2)
            strip = strips - 1 - strip;
        box.low[axis] = (uint32_t)(strip * grid->extent[axis] / strips);
        box.width[axis] =
            (uint32_t)((strip + 1) * grid->extent[axis] / strips) -
            box.low[axis];
    }
    box.width[tiling->along] = 1;
    return box;
}

/* The nth vertex of a box, or UINT32_MAX past the last. */
static uint32_t vertex_at(const struct ta_grid *grid, const struct box *box,
                          uint32_t nth)
{
    uint32_t vertex = 0;
    uint32_t stride = 1;

    for (unsigned axis = grid->axes; axis-- > 0;) {
        vertex += stride * (box->low[axis] + nth % box->width[axis]);
        nth /= box->width[axis];
        stride *= grid->extent[axis];
    }
    return nth ? UINT32_MAX : vertex;
}

void ta_tile_cut(const struct ta_grid *grid, const struct ta_tiling *tiling,
                 const uint32_t *sizes, uint32_t *part_of)
{
    uint32_t length = grid->extent[tiling->along];
    uint32_t left = vertices_of(grid);
    uint32_t part = 0;
    uint32_t filled = 0;

    if (tiling->exact) {
        cut_exactly(grid, tiling, part_of);
        return;
    }
    for (uint32_t column = 0; left; column++) {
        struct box box = column_at(grid, tiling, column);

        for (uint32_t layer = 0; layer < length; layer++) {
            box.low[tiling->along] = column % 2 ? length - 1 - layer : layer;
            for (uint32_t i = 0, v;
                 (v = vertex_at(grid, &box, i)) != UINT32_MAX; i++) {
                if (filled == sizes[part]) {
                    part++;
                    filled = 0;
                }
                part_of[v] = part;
                filled++;
                left--;
            }
        }
    }
}

struct ta_grid ta_tile_coarsen(const struct ta_grid *grid,
                               const struct ta_tiling *tiling)
{
    struct ta_grid coarse = *grid;

    for (unsigned axis = 0; axis < grid->axes; axis++) {
        coarse.extent[axis] = tiling->strips[axis];
        /* In proportion, a box's face is the inverse of its width. */
        coarse.face_weight[axis] *=
            (double)tiling->strips[axis] / grid->extent[axis];
        if (grid->periodic[axis] && grid->extent[axis] > 2 &&
            coarse.extent[axis] == 2)
            coarse.face_weight[axis] *= 2;
    }
    return coarse;
}
