/* ta_start_wrap(): if the target is a full box of equal nodes on a lattice, and
 * its sides can be shared out so that they divide the grid's, put neighbouring
 * tiles on neighbouring routers. */
#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/mapping/initial/start.h"
#include "lib/mapping/initial/tile.h"

#define NODE_LINKS 2

/* Side 0 runs over one router's nodes; the others are the lattice's axes. */
struct box {
    unsigned sides;
    uint32_t low[TA_DECOMPOSITION_AXES];
    uint32_t length[TA_DECOMPOSITION_AXES];
};

struct wrapping {
    unsigned axis_of[TA_DECOMPOSITION_AXES]; /* the grid's, for each side */
    struct ta_tiling tiling;
};

static bool measure_box(const struct ta_target *target, struct box *box)
{
    const struct ta_decomposition *deco = &target->deco;
    uint64_t routers = 1;

    if (!deco->lattice || target->nodes % target->leaves)
        return false;
    *box = (struct box){.sides = deco->axes,
                        .length = {target->nodes / target->leaves}};
    for (uint32_t n = 0; n < target->nodes; n++)
        if (deco->place[n][0] || target->slots[n] != target->slots[0] ||
            target->leaf[n] != n / box->length[0])
            return false;
    for (unsigned side = 1; side < box->sides && routers <= target->leaves;
         side++) {
        uint32_t high = 0;

        box->low[side] = UINT32_MAX;
        for (uint32_t n = 0; n < target->nodes; n++) {
            uint32_t at = deco->place[n][side];

            box->low[side] = at < box->low[side] ? at : box->low[side];
            high = at > high ? at : high;
        }
        box->length[side] = high - box->low[side] + 1;
        routers *= box->length[side];
    }
    return routers == target->leaves;
}

/* The hops along each line of tiles, by weight. INFINITY if it does not fit. */
static double cost_of(const struct ta_grid *grid,
                      const struct ta_target *target, const struct box *box,
                      struct wrapping *wrapping)
{
    double cost = 0;

    for (unsigned axis = 0; axis < grid->axes; axis++) {
        uint32_t tiles = 1;
        double hops = 0;
        double way_back = 0;

        for (unsigned side = 0; side < box->sides; side++) {
            uint32_t length = box->length[side];

            if (wrapping->axis_of[side] != axis || length <= 1)
                continue;
            hops = hops * length + (length - 1.0) * (NODE_LINKS + (side > 0));
            tiles *= length;
            way_back =
                NODE_LINKS + (side == 0                           ? 0
                              : target->deco.ring[side] == length ? 1
                                                                  : length - 1);
        }
        if (grid->extent[axis] % tiles)
            return INFINITY;
        if (grid->periodic[axis] && grid->extent[axis] > 2)
            hops += way_back;
        wrapping->tiling.strips[axis] = tiles;
        cost += grid->face_weight[axis] * hops / grid->extent[axis];
    }
    return cost;
}

static bool choose(const struct ta_grid *grid, const struct ta_target *target,
                   const struct box *box, struct wrapping *best)
{
    struct wrapping wrapping = {.tiling.exact = true};
    double least = INFINITY;

    for (unsigned side = 0; side < box->sides;) {
        double cost = cost_of(grid, target, box, &wrapping);

        if (cost < least) {
            least = cost;
            *best = wrapping;
        }
        for (side = 0; side < box->sides; side++) {
            if (box->length[side] > 1 && ++wrapping.axis_of[side] < grid->axes)
                break;
            wrapping.axis_of[side] = 0;
        }
    }
    return least < INFINITY;
}

/* Where several sides serve one axis, its tiles snake through them. */
static uint32_t tile_of(const struct ta_grid *grid,
                        const struct ta_target *target, const struct box *box,
                        const struct wrapping *wrapping, uint32_t node)
{
    const uint32_t *place = target->deco.place[target->deco.order[node]];
    uint32_t tile = 0;

    for (unsigned axis = 0; axis < grid->axes; axis++) {
        uint32_t along = 0;

        for (unsigned side = box->sides; side-- > 0;) {
            uint32_t length = box->length[side];
            uint32_t at = side ? place[side] - box->low[side] : node % length;

            if (wrapping->axis_of[side] == axis)
                along = along * length + (along % 2 ? length - 1 - at : at);
        }
        tile = tile * wrapping->tiling.strips[axis] + along;
    }
    return tile;
}

static int wrap(const struct ta_grid *grid, const struct ta_target *target,
                uint32_t *node_of, struct ta_error *err)
{
    struct box box;
    struct wrapping wrapping = {0};

    if (!measure_box(target, &box) || !choose(grid, target, &box, &wrapping))
        return 0;
    uint32_t *node_of_tile = ta_alloc(target->nodes, sizeof(uint32_t), err);

    if (!node_of_tile)
        return -1;
    for (uint32_t n = 0; n < target->nodes; n++)
        node_of_tile[tile_of(grid, target, &box, &wrapping, n)] = n;
    ta_tile_cut(grid, &wrapping.tiling, target->slots, node_of);
    for (uint32_t v = 0; v < target->nodes * target->slots[0]; v++)
        node_of[v] = node_of_tile[node_of[v]];
    free(node_of_tile);
    return 1;
}

int ta_start_wrap(const struct ta_start *start, uint32_t *node_of,
                  struct ta_error *err)
{
    int made = start->grid ? wrap(start->grid, start->target, node_of, err) : 0;

    if (made > 0 && (ta_start_to_vertices(start, node_of, err) ||
                     ta_start_balance(start, node_of, err)))
        return -1;
    return made;
}
