#include "lib/profile/shape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/graph/hidden_grid.h"

#define DIGITS 3
#define MAX_SAMPLED_ROWS 4096
/* Axes that differ by less than this carry the same traffic, plus noise. */
#define NOISE 0.03
/* A weaker grid is a fair start for the mapper, but no advice for a user. */
#define LEAST_EXPLAINED 0.7

static double to_digits(double value)
{
    double scale = pow(10, DIGITS - ceil(log10(value)));

    return scale >= 1 ? round(value * scale) / scale
                      : round(value * scale) * round(1 / scale);
}

/* What a rank's diagonals on two axes would weigh, were each as heavy as the
 * lighter of its axes. Those that wrap around are left out. */
static double full_diagonals(const struct ta_pattern *grid, uint32_t rank)
{
    unsigned sides[TA_GRID_MAX_AXES];
    double sum = 0;

    for (unsigned a = grid->axes; a--;) {
        uint32_t at = rank % grid->extent[a];

        rank /= grid->extent[a];
        sides[a] = (at > 0) + (at + 1 < grid->extent[a]) +
                   (grid->periodic[a] && grid->extent[a] == 2);
        for (unsigned b = a + 1; b < grid->axes; b++)
            sum += sides[a] * sides[b] * fmin(grid->weight[a], grid->weight[b]);
    }
    return sum * 2 * (double)grid->bytes;
}

/* The part of that which they do weigh. */
static double diagonal_factor(const struct ta_graph *graph,
                              const struct ta_pattern *grid)
{
    uint32_t step = graph->vertices / MAX_SAMPLED_ROWS + 1;
    double diagonals = 0;
    double faces = 0;

    for (uint32_t v = 0; v < graph->vertices; v += step) {
        faces += full_diagonals(grid, v);
        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            uint32_t a = v;
            uint32_t b = graph->peer[e];
            unsigned steps = 0;

            for (unsigned axis = grid->axes; axis--;) {
                uint32_t extent = grid->extent[axis];
                int gap = abs((int)(a % extent) - (int)(b % extent));

                steps += (unsigned)gap;
                steps += gap > 1 ? 2 : 0;
                a /= extent;
                b /= extent;
            }
            diagonals += steps == 2 ? graph->weight[e] : 0;
        }
    }
    return diagonals > 0 ? fmin(to_digits(diagonals / faces), 1) : 0;
}

/* Two ranks on an axis look the same whether or not it is periodic, so such
 * an axis is taken to be like the others. */
static void describe_axes(const struct ta_grid *grid,
                          struct ta_pattern *pattern)
{
    double bytes[TA_GRID_MAX_AXES];
    double least = HUGE_VAL;
    unsigned periodic = 0;
    unsigned bounded = 0;

    for (unsigned a = 0; a < grid->axes; a++) {
        periodic += grid->periodic[a];
        bounded += !grid->periodic[a] && grid->extent[a] > 2;
    }
    pattern->axes = grid->axes;
    for (unsigned a = 0; a < grid->axes; a++) {
        bool doubled = grid->extent[a] == 2 && periodic && !bounded;

        pattern->extent[a] = grid->extent[a];
        pattern->periodic[a] = grid->periodic[a] || doubled;
        bytes[a] = grid->face_weight[a] / (doubled ? 4 : 2);
        least = fmin(least, bytes[a]);
    }
    pattern->bytes =
        (uint64_t)fmax(fmin(round(least), TA_MAX_PATTERN_BYTES), 1);
    for (unsigned a = 0; a < grid->axes; a++) {
        double weight = bytes[a] / (double)pattern->bytes;

        pattern->weight[a] = fabs(weight - 1) < NOISE
                                 ? 1
                                 : fmin(to_digits(weight), TA_MAX_WEIGHT);
    }
}

static void open_extents(struct ta_shape *shape, uint32_t ranks)
{
    struct ta_pattern *scaled = &shape->scaled;

    *scaled = shape->pattern;
    memset(scaled->extent, 0, sizeof(scaled->extent));
    for (int split = TA_SPLIT_BALANCED; split <= TA_SPLIT_ASCENDING; split++) {
        uint32_t extent[TA_GRID_MAX_AXES] = {0};

        scaled->split = (enum ta_split)split;
        shape->scales =
            !ta_dims_create(ranks, scaled->axes, scaled->split, extent, NULL) &&
            !memcmp(extent, shape->pattern.extent, sizeof(extent));
        if (shape->scales)
            return;
    }
}

static double share_in_rows(const struct ta_traffic *traffic)
{
    const struct ta_cliques *cliques = &traffic->cliques;
    double rows = 0;
    double dense = 0;

    for (size_t c = 0; c < cliques->count; c++)
        dense += ta_clique_pairs(&cliques->at[c]) * cliques->at[c].bytes;
    for (size_t e = 0; e < traffic->first[traffic->ranks]; e++)
        rows += (double)traffic->bytes[e];
    return dense > 0 ? rows / (rows + dense) : 1;
}

int ta_shape_find(const struct ta_traffic *traffic, struct ta_shape *shape,
                  struct ta_error *err)
{
    /* A band in place of a clique would look like a stencil. */
    struct ta_traffic rows = *traffic;

    rows.cliques = (struct ta_cliques){0};
    struct ta_graph *graph = ta_graph_from_traffic(&rows, err);
    uint32_t *cell_of = ta_alloc(traffic->ranks, sizeof(*cell_of), err);
    struct ta_grid grid;
    int status = -1;

    *shape = (struct ta_shape){0};
    if (!graph || !cell_of ||
        ta_pattern_init(&shape->pattern, ta_span_of("stencil"), err))
        goto out;
    shape->is_grid = shape->in_order = ta_grid_recognise(graph, &grid);
    if (!shape->is_grid &&
        ta_hidden_grid_find(graph, &grid, cell_of, &shape->is_grid, err))
        goto out;
    if (shape->is_grid)
        grid.explained *= share_in_rows(traffic);
    if (shape->is_grid && grid.explained < LEAST_EXPLAINED)
        shape->is_grid = shape->in_order = false;
    if (shape->is_grid) {
        shape->explained = grid.explained;
        describe_axes(&grid, &shape->pattern);
    }
    if (shape->in_order) {
        shape->pattern.diagonals =
            grid.diagonals ? diagonal_factor(graph, &shape->pattern) : 0;
        open_extents(shape, traffic->ranks);
    }
    status = 0;
out:
    ta_graph_destroy(graph);
    free(cell_of);
    return status;
}
