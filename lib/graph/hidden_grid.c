/* The heavy edges of a grid are a product of paths and rings. A breadth-first
 * search from a corner gives each vertex its coordinates from those of its
 * parents, and ta_grid_recognise() then judges the renumbered graph. */
#include "lib/graph/hidden_grid.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

/* A ring of four looks like two axes of two until the end. */
#define MAX_AXES (2 * TA_GRID_MAX_AXES)
#define MAX_FACES (2 * TA_GRID_MAX_AXES)
#define PROBES 16
#define UNSEEN UINT32_MAX

struct point {
    int32_t at[MAX_AXES];
};

struct search {
    const struct ta_graph *graph;
    float share; /* of a vertex's heaviest edge, which a face must have */
    unsigned axes;
    uint32_t *depth;
    uint32_t *queue;
    struct point *points;
};

/* List a vertex's faces, and return their number; MAX_FACES + 1 for more. */
static unsigned faces_of(const struct search *search, uint32_t vertex,
                         uint32_t faces[MAX_FACES])
{
    const struct ta_graph *graph = search->graph;
    float heaviest = 0;
    unsigned count = 0;

    for (size_t e = graph->first[vertex]; e < graph->first[vertex + 1]; e++)
        heaviest = graph->weight[e] > heaviest ? graph->weight[e] : heaviest;
    for (size_t e = graph->first[vertex]; e < graph->first[vertex + 1]; e++) {
        if (graph->weight[e] < search->share * heaviest)
            continue;
        if (count == MAX_FACES)
            return MAX_FACES + 1;
        faces[count++] = graph->peer[e];
    }
    return count;
}

/* Do a and b, both next to origin, span a square with it? If not, they lie
 * on either side of it along one axis. */
static bool span_square(const struct search *search, uint32_t origin,
                        uint32_t a, uint32_t b)
{
    uint32_t of_a[MAX_FACES];
    uint32_t of_b[MAX_FACES];
    unsigned count_a = faces_of(search, a, of_a);
    unsigned count_b = faces_of(search, b, of_b);

    for (unsigned i = 0; count_a <= MAX_FACES && i < count_a; i++)
        for (unsigned j = 0; count_b <= MAX_FACES && j < count_b; j++)
            if (of_a[i] == of_b[j] && of_a[i] != origin)
                return true;
    return false;
}

/* In a grid, each face has at most one other that it spans no square with. */
static bool looks_like_grid(const struct search *search, uint32_t vertex)
{
    uint32_t faces[MAX_FACES];
    unsigned count = faces_of(search, vertex, faces);

    if (count == 0 || count > MAX_FACES)
        return false;
    for (unsigned i = 0; i < count; i++) {
        unsigned opposite = 0;

        for (unsigned j = 0; j < count; j++)
            opposite +=
                j != i && !span_square(search, vertex, faces[i], faces[j]);
        if (opposite > 1)
            return false;
    }
    return true;
}

static bool promising(const struct search *search)
{
    uint64_t vertices = search->graph->vertices;

    for (unsigned i = 0; i < PROBES; i++)
        if (!looks_like_grid(search, (uint32_t)(vertices * i / PROBES)))
            return false;
    return true;
}

/* A vertex with the fewest faces is at the end of every path. */
static bool find_corner(const struct search *search, uint32_t *corner)
{
    uint32_t faces[MAX_FACES];
    unsigned fewest = MAX_FACES + 1;

    for (uint32_t v = 0; v < search->graph->vertices; v++) {
        unsigned count = faces_of(search, v, faces);

        if (count == 0 || count > MAX_FACES)
            return false;
        if (count < fewest) {
            fewest = count;
            *corner = v;
        }
    }
    return true;
}

static void name_axes(struct search *search, uint32_t corner)
{
    uint32_t faces[MAX_FACES];
    bool named[MAX_FACES] = {false};
    unsigned count = faces_of(search, corner, faces);

    search->axes = 0;
    for (unsigned i = 0; i < count; i++) {
        if (named[i])
            continue;
        search->points[faces[i]].at[search->axes] = 1;
        for (unsigned j = i + 1; j < count; j++) {
            if (!named[j] && !span_square(search, corner, faces[i], faces[j])) {
                search->points[faces[j]].at[search->axes] = -1;
                named[j] = true;
                break;
            }
        }
        search->axes++;
    }
}

/* A vertex has heard from all its parents. Off the axes, their farthest
 * coordinates are its own; on an axis, it is one step farther out. */
static bool settle(const struct search *search, uint32_t vertex)
{
    int32_t *at = search->points[vertex].at;
    uint32_t distance = 0;
    unsigned used = 0;
    unsigned axis = 0;

    for (unsigned a = 0; a < search->axes; a++) {
        distance += (uint32_t)abs(at[a]);
        used += at[a] != 0;
        axis = at[a] ? a : axis;
    }
    if (used == 1 && distance + 1 == search->depth[vertex]) {
        at[axis] += at[axis] > 0 ? 1 : -1;
        distance++;
    }
    return distance == search->depth[vertex];
}

static bool spread(struct search *search, uint32_t corner)
{
    uint32_t vertices = search->graph->vertices;
    uint32_t reached = 1;

    memset(search->depth, 0xff, vertices * sizeof(*search->depth));
    memset(search->points, 0, vertices * sizeof(*search->points));
    name_axes(search, corner);
    search->queue[0] = corner;
    search->depth[corner] = 0;
    for (uint32_t next = 0; next < reached; next++) {
        uint32_t vertex = search->queue[next];
        uint32_t faces[MAX_FACES];
        const int32_t *at = search->points[vertex].at;

        if (!settle(search, vertex))
            return false;
        for (unsigned i = faces_of(search, vertex, faces); i--;) {
            int32_t *child = search->points[faces[i]].at;

            if (search->depth[faces[i]] == UNSEEN) {
                search->depth[faces[i]] = search->depth[vertex] + 1;
                search->queue[reached++] = faces[i];
            }
            if (search->depth[faces[i]] != search->depth[vertex] + 1)
                continue;
            for (unsigned a = 0; a < search->axes; a++)
                child[a] = abs(at[a]) > abs(child[a]) ? at[a] : child[a];
        }
    }
    return reached == vertices;
}

/* Append an axis to every cell's number, and return its extent. With
 * `folded`, the axis before and this one, both of two, become a ring of four:
 * that is their Gray code. */
static uint32_t add_axis(const struct search *search, unsigned axis,
                         bool folded, uint32_t *cell_of)
{
    uint32_t vertices = search->graph->vertices;
    int32_t low = 0;
    int32_t high = 0;

    for (uint32_t v = 0; v < vertices; v++) {
        int32_t at = search->points[v].at[axis];

        low = at < low ? at : low;
        high = at > high ? at : high;
    }
    uint32_t extent = (uint32_t)(high - low) + 1;

    for (uint32_t v = 0; cell_of && v < vertices; v++)
        cell_of[v] = cell_of[v] * extent +
                     ((uint32_t)(search->points[v].at[axis] - low) ^
                      (folded ? cell_of[v] & 1 : 0));
    return extent;
}

static bool number_cells(const struct search *search, uint32_t *cell_of)
{
    uint32_t vertices = search->graph->vertices;
    uint32_t extent[MAX_AXES];
    unsigned axes = search->axes;
    uint64_t cells = 1;
    bool open_pair = false;

    memset(cell_of, 0, vertices * sizeof(*cell_of));
    for (unsigned a = 0; a < search->axes; a++) {
        extent[a] = add_axis(search, a, false, NULL);
        cells = cells > vertices ? cells : cells * extent[a];
        if (extent[a] > 2)
            add_axis(search, a, false, cell_of);
    }
    for (unsigned a = 0; a < search->axes; a++) {
        bool folded = open_pair && axes > TA_GRID_MAX_AXES;

        if (extent[a] != 2)
            continue;
        add_axis(search, a, folded, cell_of);
        axes -= folded;
        open_pair = !folded;
    }
    memset(search->depth, 0, vertices * sizeof(*search->depth));
    for (uint32_t v = 0; cells == vertices && v < vertices; v++)
        if (search->depth[cell_of[v]]++)
            return false;
    return cells == vertices;
}

static int try_share(struct search *search, struct ta_grid *grid,
                     uint32_t *cell_of, bool *found, struct ta_error *err)
{
    uint32_t vertices = search->graph->vertices;
    uint32_t corner = 0;

    if (!promising(search) || !find_corner(search, &corner))
        return 0;
    if (!search->points) {
        search->depth = ta_alloc(vertices, sizeof(*search->depth), err);
        search->queue = ta_alloc(vertices, sizeof(*search->queue), err);
        search->points = ta_alloc(vertices, sizeof(*search->points), err);
    }
    if (!search->depth || !search->queue || !search->points)
        return -1;
    if (!spread(search, corner) || !number_cells(search, cell_of))
        return 0;
    struct ta_graph *renumbered =
        ta_graph_fold(search->graph, cell_of, vertices, err);

    if (!renumbered)
        return -1;
    *found = ta_grid_recognise(renumbered, grid);
    ta_graph_destroy(renumbered);
    return 0;
}

int ta_hidden_grid_find(const struct ta_graph *graph, struct ta_grid *grid,
                        uint32_t *cell_of, bool *found, struct ta_error *err)
{
    /* Somewhere among these, the lightest face parts from the diagonals. */
    static const float shares[] = {0.6F, 0.3F, 0.15F, 0.07F, 0.03F, 0.005F};
    struct search search = {.graph = graph};
    int status = 0;

    *found = false;
    for (size_t i = 0;
         graph->vertices > 1 && i < TA_COUNT(shares) && !status && !*found;
         i++) {
        search.share = shares[i];
        status = try_share(&search, grid, cell_of, found, err);
    }
    free(search.depth);
    free(search.queue);
    free(search.points);
    return status;
}
