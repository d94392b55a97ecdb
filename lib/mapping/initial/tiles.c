/* ta_start_tiles(): cut a grid into a tile for each node, then place tiles. */
#include "lib/mapping/initial/start.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/mapping/initial/bipartition.h"
#include "lib/mapping/initial/tile.h"
#include "lib/mapping/refine/assignment.h"

#define MAX_TILINGS 12

struct placer {
    const struct ta_start *start;
    struct ta_graph *tiles; /* tile t has as many vertices as node t slots */
    uint32_t *pin;          /* of each tile */
    uint32_t *best;         /* the node of each tile */
    double least;
    uint32_t *trial;
    uint32_t *sizes;
    uint32_t *spare;
};

static bool all_equal(const uint32_t *sizes, uint32_t count)
{
    return count < 2 || !memcmp(sizes, sizes + 1, (count - 1) * sizeof(*sizes));
}

static double cut_weight(const struct ta_graph *graph, const uint32_t *part_of)
{
    double cut = 0;

    for (uint32_t v = 0; v < graph->vertices; v++) {
        float own = 0;

        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++)
            own += graph->weight[e] *
                   (float)(part_of[graph->peer[e]] != part_of[v]);
        cut += own;
    }
    return cut;
}

static int by_cut(const void *a, const void *b)
{
    const struct ta_tiling *x = a;
    const struct ta_tiling *y = b;

    if (x->cut != y->cut)
        return x->cut < y->cut ? -1 : 1;
    int order = memcmp(x->strips, y->strips, sizeof(x->strips));

    return order ? order : (int)x->along - (int)y->along;
}

/* Estimates miss diagonals and ragged ends, so the likeliest few are measured.
 * Returns as a start does. */
static int cut_tiles(const struct ta_start *start, struct ta_tiling *chosen,
                     uint32_t *tile_of, struct ta_error *err)
{
    const struct ta_target *target = start->target;
    struct ta_tiling tilings[MAX_TILINGS];
    size_t most = start->variant + 2 * start->tries;
    size_t count = ta_tile_choose(
        start->grid, target->nodes, all_equal(target->slots, target->nodes),
        tilings, most < MAX_TILINGS ? most : MAX_TILINGS);

    if (start->variant >= count)
        return 0;
    for (size_t i = 0; i < count; i++) {
        ta_tile_cut(start->grid, &tilings[i], target->slots, tile_of);
        if (ta_start_to_vertices(start, tile_of, err))
            return -1;
        tilings[i].cut = cut_weight(start->graph, tile_of);
    }
    qsort(tilings, count, sizeof(*tilings), by_cut);
    *chosen = tilings[start->variant];
    ta_tile_cut(start->grid, chosen, target->slots, tile_of);
    return ta_start_to_vertices(start, tile_of, err) ? -1 : 1;
}

static int by_size(const void *a, const void *b, void *slots)
{
    uint32_t m = *(const uint32_t *)a;
    uint32_t n = *(const uint32_t *)b;
    const uint32_t *size = slots;

    if (size[m] != size[n])
        return size[m] < size[n] ? -1 : 1;
    return (m > n) - (m < n);
}

/* Reassign the tiles that are on a node of another size, then put pinned tiles
 * on their nodes. Keep the trial if it is the best. */
static void consider_trial(struct placer *placer)
{
    const struct ta_target *target = placer->start->target;
    uint32_t *trial = placer->trial;
    uint32_t *tiles = placer->sizes;
    uint32_t *nodes = placer->spare;
    uint32_t misfits = 0;

    for (uint32_t t = 0; t < target->nodes; t++) {
        if (target->slots[t] != target->slots[trial[t]]) {
            tiles[misfits] = t;
            nodes[misfits++] = trial[t];
        }
    }
    qsort_r(tiles, misfits, sizeof(*tiles), by_size, target->slots);
    qsort_r(nodes, misfits, sizeof(*nodes), by_size, target->slots);
    for (uint32_t i = 0; i < misfits; i++)
        trial[tiles[i]] = nodes[i];
    for (uint32_t t = 0; t < target->nodes; t++)
        tiles[trial[t]] = t;
    for (uint32_t t = 0; t < target->nodes; t++) {
        uint32_t pin = placer->pin[t];

        if (pin != TA_NO_NODE && target->slots[pin] == target->slots[t]) {
            trial[tiles[pin]] = trial[t];
            tiles[trial[t]] = tiles[pin];
            trial[t] = pin;
            tiles[pin] = t;
        }
    }
    double cost = ta_assignment_cost(placer->tiles, target, trial);

    if (cost < placer->least) {
        placer->least = cost;
        memcpy(placer->best, trial, target->nodes * sizeof(*trial));
    }
}

/* Tile the grid of tiles for the groups of nodes that share `axes` axes. */
static void try_groups(struct placer *placer, const struct ta_grid *coarse,
                       unsigned axes, unsigned variant)
{
    const struct ta_target *target = placer->start->target;
    struct ta_tiling tilings[MAX_TILINGS];
    uint32_t *next_node = placer->spare;
    uint32_t groups = 0;

    for (uint32_t n = 0; n < target->nodes; n++) {
        if (n == 0 ||
            ta_decomposition_shared_axes(&target->deco, n - 1, n) < axes) {
            next_node[groups] = n;
            placer->sizes[groups++] = 0;
        }
        placer->sizes[groups - 1]++;
    }
    if (groups == 1 || groups == target->nodes ||
        ta_tile_choose(coarse, groups, all_equal(placer->sizes, groups),
                       tilings, variant + 1) <= variant)
        return;
    ta_tile_cut(coarse, &tilings[variant], placer->sizes, placer->trial);
    for (uint32_t t = 0; t < target->nodes; t++)
        placer->trial[t] = next_node[placer->trial[t]]++;
    consider_trial(placer);
}

static int place_tiles(struct placer *placer, const struct ta_tiling *tiling,
                       struct ta_error *err)
{
    const struct ta_start *start = placer->start;
    const struct ta_decomposition *deco = &start->target->deco;
    struct ta_bipartition split = {.graph = placer->tiles,
                                   .deco = deco,
                                   .pin = placer->pin,
                                   .tries = start->tries,
                                   .seed = start->seed,
                                   .deadline_s = start->deadline_s};

    if (ta_bipartition(&split, placer->trial, err))
        return -1;
    consider_trial(placer);
    if (deco->lattice || !tiling->exact)
        return 0;
    struct ta_grid coarse = ta_tile_coarsen(start->grid, tiling);

    for (unsigned axes = 2; axes <= deco->axes; axes++)
        for (unsigned v = 0; v < start->tries && v < MAX_TILINGS; v++)
            try_groups(placer, &coarse, axes, v);
    return 0;
}

int ta_start_tiles(const struct ta_start *start, uint32_t *node_of,
                   struct ta_error *err)
{
    size_t nodes = start->target->nodes;
    uint32_t vertices = start->graph->vertices;
    struct ta_tiling tiling;
    int made = start->grid ? cut_tiles(start, &tiling, node_of, err) : 0;

    if (made <= 0)
        return made;
    uint32_t *room = ta_alloc(5 * nodes, sizeof(*room), err);
    struct ta_graph *tiles = ta_graph_fold(start->graph, node_of, nodes, err);
    int status = -1;

    if (room && tiles) {
        struct placer placer = {.start = start,
                                .tiles = tiles,
                                .least = INFINITY,
                                .pin = room,
                                .best = room + nodes,
                                .trial = room + 2 * nodes,
                                .sizes = room + 3 * nodes,
                                .spare = room + 4 * nodes};

        for (size_t t = 0; t < nodes; t++)
            placer.pin[t] = TA_NO_NODE;
        for (uint32_t v = 0; start->pin && v < vertices; v++)
            if (start->pin[v] != TA_NO_NODE)
                placer.pin[node_of[v]] = start->pin[v];
        status = place_tiles(&placer, &tiling, err);
        for (uint32_t v = 0; !status && v < vertices; v++)
            node_of[v] = placer.best[node_of[v]];
    }
    free(room);
    ta_graph_destroy(tiles);
    if (status || ta_start_balance(start, node_of, err))
        return -1;
    return 1;
}
