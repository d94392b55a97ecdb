/* Hop-bytes are the sum, over each count of hops, of the bytes that go farther.
 * Those are bounded in two ways, and the higher is taken: by each rank's
 * heaviest partners (Gilmore, 1962), and on a grid by the least surface that so
 * many cells can have. */
#include "lib/cost/bound.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/cost/room.h"
#include "lib/graph/grid.h"

/* A graph's weights have single precision. */
#define ROUNDING 5e-7

/* Put the `count` heaviest of the weights first, in any order. */
static void select_heaviest(float *weight, size_t size, size_t count)
{
    for (size_t low = 0, high = size; low < count && count < high;) {
        float pivot = weight[low + (high - low) / 2];
        size_t heavier = low;
        size_t lighter = high;

        for (size_t i = low; i < lighter;) {
            float own = weight[i];
            size_t to = own > pivot ? heavier++ : own < pivot ? --lighter : i;

            weight[i] = weight[to];
            weight[to] = own;
            i += own >= pivot;
        }
        if (count <= heavier)
            high = heavier;
        else
            low = lighter;
    }
}

/* The sum of all but the `count` heaviest, which it puts first. */
static double sum_lightest(float *weight, size_t size, size_t count)
{
    double sum = 0;

    select_heaviest(weight, size, count);
    for (size_t i = count; i < size; i++)
        sum += weight[i];
    return sum;
}

/* Add to beyond[] the bytes of the partners that cannot all be near. Returns
 * the most that one rank must send out of its node, or receive. */
static double bound_partners(const struct ta_graph *graph,
                             const struct ta_room *room, float *row,
                             double *beyond)
{
    size_t mates = room->level[0].ranks - 1;
    double most = 0;

    for (uint32_t v = 0; v < graph->vertices; v++) {
        const float *weight = graph->weight + graph->first[v];
        const float *sent = graph->sent + graph->first[v];
        size_t degree = graph->first[v + 1] - graph->first[v];
        size_t near = degree;
        double far = 0;

        if (degree <= mates)
            continue;
        for (size_t i = 0; i < degree; i++)
            row[i] = weight[i];
        for (unsigned l = room->levels; l-- > 0;) {
            if (room->level[l].ranks - 1 < near) {
                far += sum_lightest(row, near, room->level[l].ranks - 1);
                near = room->level[l].ranks - 1;
            }
            beyond[l] += far / 2;
        }
        for (int way = 0; way < 2 && far > most; way++) {
            for (size_t i = 0; i < degree; i++)
                row[i] =
                    way ? sent[i] : weight[i] * (float)(1 - ROUNDING) - sent[i];
            most = fmax(most, sum_lightest(row, degree, mates));
        }
    }
    return most;
}

/* The lightest pair of neighbours along one axis of a grid. */
struct axis {
    double bytes;
    uint32_t extent;
    bool ring; /* the pairs that wrap round have as many */
};

/* Peers ascend in each row. */
static float weight_between(const struct ta_graph *graph, uint32_t v,
                            uint32_t u)
{
    size_t low = graph->first[v];

    for (size_t high = graph->first[v + 1]; low < high;) {
        size_t middle = low + (high - low) / 2;

        if (graph->peer[middle] < u)
            low = middle + 1;
        else
            high = middle;
    }
    return low < graph->first[v + 1] && graph->peer[low] == u
               ? graph->weight[low]
               : 0;
}

static struct axis measure_axis(const struct ta_graph *graph, uint32_t extent,
                                uint32_t stride)
{
    uint32_t span = (extent - 1) * stride;
    float inner = INFINITY;
    float wrapping = extent > 2 ? INFINITY : 0;

    for (uint32_t base = 0; base < graph->vertices && inner > 0;
         base += span + stride) {
        for (uint32_t v = base; v < base + span; v++)
            inner = fminf(inner, weight_between(graph, v, v + stride));
        for (uint32_t v = base; v < base + stride && wrapping > 0; v++)
            wrapping = fminf(wrapping, weight_between(graph, v, v + span));
    }
    bool ring = wrapping > inner * (1 - 1.0F / (float)extent);

    return (struct axis){ring ? fminf(inner, wrapping) : inner, extent, ring};
}

/* A cell whose group holds `length` cells of its line answers for this many of
 * the bytes that the line has between groups; plus the price of that length. */
static double line_cost(const struct axis *axis, double length, double price)
{
    double cuts = length == axis->extent ? 0
                  : axis->ring           ? 1 / length
                                         : 1 / length - 1.0 / axis->extent;

    return axis->bytes * cuts + price * log(length);
}

/* By Han's inequality, the logarithms of a cell's lengths add up on average to
 * no more than that of its group's size. So any price gives a bound. */
static double surface_at(const struct axis *axes, unsigned count,
                         double log_ranks, double price)
{
    double sum = -price * log_ranks;

    for (const struct axis *axis = axes; axis < axes + count; axis++) {
        double best =
            fmin(fmax(floor(axis->bytes / price), 1), axis->extent - 1);

        sum += fmin(line_cost(axis, axis->extent, price),
                    fmin(line_cost(axis, best, price),
                         line_cost(axis, best + 1, price)));
    }
    return sum;
}

/* The least bytes between groups, for each cell. It is concave in the price. */
static double least_surface(const struct axis *axes, unsigned count,
                            double log_ranks)
{
    double low = 0;
    double high = 0;

    for (unsigned a = 0; a < count; a++)
        high = fmax(high, 2 * axes[a].bytes);
    if (high == 0)
        return 0;
    for (int i = 0; i < 60; i++) {
        double left = low + (high - low) * 0.45;
        double right = low + (high - low) * 0.55;

        if (surface_at(axes, count, log_ranks, left) <
            surface_at(axes, count, log_ranks, right))
            low = left;
        else
            high = right;
    }
    return surface_at(axes, count, log_ranks, high);
}

/* Raise beyond[] to what the faces of a grid must send. */
static void bound_grid(const struct ta_graph *graph, const struct ta_room *room,
                       double *beyond)
{
    struct axis axes[TA_GRID_MAX_AXES];
    struct ta_grid grid;
    uint32_t stride = 1;

    if (!ta_grid_recognise(graph, &grid))
        return;
    for (unsigned a = grid.axes; a-- > 0; stride *= grid.extent[a])
        axes[a] = measure_axis(graph, grid.extent[a], stride);
    for (unsigned l = 0; l < room->levels; l++) {
        double log_ranks = room->level[l].mean_log_ranks;

        if (log_ranks < log(graph->vertices) - ROUNDING)
            beyond[l] =
                fmax(beyond[l], graph->vertices *
                                    least_surface(axes, grid.axes, log_ranks));
    }
}

static void bound_cliques(const struct ta_cliques *cliques,
                          const struct ta_room *room, double *beyond)
{
    for (size_t c = 0; c < cliques->count; c++) {
        const struct ta_clique *clique = &cliques->at[c];

        for (unsigned l = 0; l < room->levels; l++)
            if (clique->size > room->level[l].ranks)
                beyond[l] += floor(clique->bytes) * clique->size *
                             (clique->size - room->level[l].ranks);
    }
}

static int bound_graph(const struct ta_graph *graph,
                       const struct ta_cliques *cliques,
                       const struct ta_room *room, struct ta_bound *bound,
                       struct ta_error *err)
{
    float *row = ta_alloc(graph->vertices, sizeof(*row), err);
    double beyond[TA_ROOM_MAX_LEVELS] = {0};

    if (!row)
        return -1;
    double of_one_rank = bound_partners(graph, room, row, beyond);

    free(row);
    bound_grid(graph, room, beyond);
    bound_cliques(cliques, room, beyond);
    for (unsigned l = 0; l < room->levels; l++)
        bound->hop_bytes += (1 - ROUNDING) * room->level[l].step * beyond[l];
    bound->max_congestion =
        (1 - ROUNDING) * fmax(beyond[0] / room->all_bandwidth,
                              of_one_rank / room->best_bandwidth);
    return 0;
}

int ta_bound_find(const struct ta_traffic *traffic,
                  const struct ta_graph *graph,
                  const struct ta_allocation *allocation,
                  const uint32_t *node_of, struct ta_bound *bound,
                  struct ta_error *err)
{
    struct ta_traffic rows = *traffic;
    struct ta_graph *own = NULL;
    struct ta_room room;

    *bound = (struct ta_bound){0};
    if (ta_room_measure(&room, allocation, node_of, traffic->ranks,
                        traffic->first[traffic->ranks], err))
        return -1;
    /* The bands that stand for cliques in a graph are not true traffic. */
    rows.cliques = (struct ta_cliques){0};
    if (!graph || traffic->cliques.count)
        graph = own = ta_graph_from_traffic(&rows, err);
    int status =
        graph ? bound_graph(graph, &traffic->cliques, &room, bound, err) : -1;

    ta_graph_destroy(own);
    return status;
}

bool ta_bound_is_met(double figure, double bound)
{
    return figure <= bound * (1 + 4 * ROUNDING);
}

void ta_bound_json(struct ta_json *json, const struct ta_bound *bound)
{
    ta_json_open_object(json, "lower_bound");
    ta_json_put_double(json, "hop_bytes", bound->hop_bytes);
    ta_json_put_double(json, "max_congestion", bound->max_congestion);
    ta_json_close(json);
}
