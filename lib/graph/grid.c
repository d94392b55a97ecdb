/* Along an axis of a grid, ranks a fixed stride apart talk, except where a
 * line of the grid ends. Each stride divides the next one and the rank count,
 * so the axes are the best chain among a few heavy strides. */
#include "lib/graph/grid.h"

#include <stdlib.h>

#include "lib/base/random.h"

#define MAX_ROWS 384
#define MIN_ROWS 64
#define MAX_ARCS 32768 /* in the sample, once it has MIN_ROWS */
#define MAX_DIVISORS 512
#define MAX_STRIDES 20
#define WRAP_PROBES 16

/* A pair of face neighbours is missing below this part of the axis's mean. */
#define FAINT 0.1
#define MOST_MISSING 0.05
#define LEAST_WRAP 0.25 /* of a face's weight, on a periodic axis */
#define LEAST_EXPLAINED 0.55
#define LEAST_DIAGONALS 0.002
/* Where most ranks are neighbours anyway, only faces are evidence. */
#define LEAST_FACES_IF_SMALL 0.75

struct sample {
    const struct ta_graph *graph;
    unsigned rows;
    uint32_t rank[MAX_ROWS];
    unsigned strides;
    uint32_t stride[MAX_STRIDES + 1];   /* ascending, then the rank count */
    float ahead[MAX_STRIDES][MAX_ROWS]; /* the weight to rank + stride */
};

/* An axis from one stride up to a multiple of it. */
struct axis {
    double merit; /* above 0 if it could be one */
    double face_weight;
    bool periodic;
};

static void choose_rows(struct sample *sample)
{
    const struct ta_graph *graph = sample->graph;
    struct ta_random random = {0};
    size_t degree = graph->first[graph->vertices] / graph->vertices + 1;
    size_t rows = MAX_ARCS / degree;

    rows = rows < MIN_ROWS ? MIN_ROWS : rows > MAX_ROWS ? MAX_ROWS : rows;
    sample->rows = rows < graph->vertices ? (unsigned)rows : graph->vertices;
    for (unsigned i = 0; i < sample->rows; i++) {
        uint64_t low = (uint64_t)graph->vertices * i / sample->rows;
        uint64_t high = (uint64_t)graph->vertices * (i + 1) / sample->rows;

        sample->rank[i] =
            (uint32_t)low + ta_random_below(&random, (uint32_t)(high - low));
    }
}

struct divisor {
    uint32_t value;
    double weight;
};

static int by_value(const void *a, const void *b)
{
    const struct divisor *x = a;
    const struct divisor *y = b;

    return (x->value > y->value) - (x->value < y->value);
}

static int heaviest_first(const void *a, const void *b)
{
    const struct divisor *x = a;
    const struct divisor *y = b;

    if (x->weight != y->weight)
        return x->weight < y->weight ? 1 : -1;
    return by_value(a, b);
}

static void choose_strides(struct sample *sample)
{
    const struct ta_graph *graph = sample->graph;
    struct divisor divisors[MAX_DIVISORS];
    unsigned count = 0;

    for (unsigned i = 0; i < sample->rows; i++) {
        uint32_t rank = sample->rank[i];

        for (size_t e = graph->first[rank]; e < graph->first[rank + 1]; e++) {
            uint32_t gap = graph->peer[e] - rank;
            unsigned d = 0;

            if (graph->peer[e] <= rank || graph->vertices % gap)
                continue;
            while (d < count && divisors[d].value != gap)
                d++;
            if (d == count && count < MAX_DIVISORS)
                divisors[count++] = (struct divisor){gap, 0};
            if (d < count)
                divisors[d].weight += graph->weight[e];
        }
    }
    qsort(divisors, count, sizeof(*divisors), heaviest_first);
    sample->strides = count < MAX_STRIDES ? count : MAX_STRIDES;
    qsort(divisors, sample->strides, sizeof(*divisors), by_value);
    for (unsigned s = 0; s < sample->strides; s++)
        sample->stride[s] = divisors[s].value;
    sample->stride[sample->strides] = graph->vertices;
}

static float weight_between(const struct ta_graph *graph, uint32_t a,
                            uint32_t b)
{
    for (size_t e = graph->first[a]; e < graph->first[a + 1]; e++)
        if (graph->peer[e] == b)
            return graph->weight[e];
    return 0;
}

/* The sample may hold no end of a long line, so go to the ends. */
static double wrap_weight(const struct sample *sample, uint32_t stride,
                          uint32_t extent)
{
    double sum = 0;

    for (unsigned i = 0; i < WRAP_PROBES; i++) {
        uint32_t rank = sample->rank[i * sample->rows / WRAP_PROBES];
        uint32_t start = rank - rank / stride % extent * stride;

        sum +=
            weight_between(sample->graph, start, start + (extent - 1) * stride);
    }
    return sum / WRAP_PROBES;
}

static struct axis judge_axis(const struct sample *sample, unsigned from,
                              unsigned to)
{
    uint32_t stride = sample->stride[from];
    uint32_t extent = sample->stride[to] / stride;
    const float *ahead = sample->ahead[from];
    bool inside[MAX_ROWS];
    double faces = 0;
    double beyond = 0;
    unsigned pairs = 0;
    unsigned missing = 0;

    for (unsigned i = 0; i < sample->rows; i++) {
        inside[i] = sample->rank[i] / stride % extent != extent - 1;
        pairs += inside[i];
        *(inside[i] ? &faces : &beyond) += ahead[i];
    }
    if (faces <= 0)
        return (struct axis){0};
    struct axis axis = {.face_weight = faces / pairs};

    for (unsigned i = 0; i < sample->rows; i++)
        missing += inside[i] && ahead[i] < FAINT * axis.face_weight;
    if (missing > MOST_MISSING * pairs)
        return (struct axis){0};
    double wrap = extent > 2 ? wrap_weight(sample, stride, extent) : 0;

    axis.periodic = wrap >= LEAST_WRAP * axis.face_weight;
    /* The weight for each rank. Talk past the end of a line is a sign that
     * this axis is part of a longer one. */
    axis.merit =
        (axis.face_weight * (extent - 1) + axis.periodic * wrap) / extent -
        0.5 * beyond / sample->rows;
    return axis;
}

struct chain {
    double merit; /* 0 if there is none */
    unsigned next;
    struct axis axis;
};

/* best[k][s] is the best chain of k + 1 axes from stride s to the end. */
static bool choose_axes(const struct sample *sample, struct ta_grid *grid)
{
    struct chain best[TA_GRID_MAX_AXES][MAX_STRIDES] = {0};
    unsigned end = sample->strides;
    unsigned last = 0;

    for (unsigned from = end; from--;) {
        for (unsigned to = from + 1; to <= end; to++) {
            if (sample->stride[to] % sample->stride[from])
                continue;
            struct axis axis = judge_axis(sample, from, to);

            if (axis.merit > 0 && to == end)
                best[0][from] = (struct chain){axis.merit, to, axis};
            for (unsigned k = 1;
                 axis.merit > 0 && to < end && k < TA_GRID_MAX_AXES; k++) {
                double rest = best[k - 1][to].merit;

                if (rest > 0 && axis.merit + rest > best[k][from].merit)
                    best[k][from] = (struct chain){axis.merit + rest, to, axis};
            }
        }
    }
    for (unsigned k = 1; k < TA_GRID_MAX_AXES; k++)
        if (best[k][0].merit > best[last][0].merit)
            last = k;
    if (sample->stride[0] != 1 || best[last][0].merit <= 0)
        return false;
    grid->axes = last + 1;
    for (unsigned a = grid->axes, s = 0; a--; s = best[a][s].next) {
        grid->extent[a] = sample->stride[best[a][s].next] / sample->stride[s];
        grid->periodic[a] = best[a][s].axis.periodic;
        grid->face_weight[a] = best[a][s].axis.face_weight;
    }
    return true;
}

/* On how many axes two ranks are one step apart; 0 if more on any. */
static unsigned steps_between(const struct ta_grid *grid, uint32_t a,
                              uint32_t b)
{
    unsigned steps = 0;

    for (unsigned axis = grid->axes; axis--;) {
        uint32_t extent = grid->extent[axis];
        uint32_t gap = (uint32_t)abs((int)(a % extent) - (int)(b % extent));

        if (gap > 1 && !(grid->periodic[axis] && gap == extent - 1))
            return 0;
        steps += gap > 0;
        a /= extent;
        b /= extent;
    }
    return steps;
}

static bool explains(const struct sample *sample, struct ta_grid *grid)
{
    const struct ta_graph *graph = sample->graph;
    double weight[3] = {0}; /* farther, faces, diagonals */
    double neighbourhood = 1;

    for (unsigned i = 0; i < sample->rows; i++) {
        uint32_t rank = sample->rank[i];

        for (size_t e = graph->first[rank]; e < graph->first[rank + 1]; e++) {
            unsigned steps = steps_between(grid, rank, graph->peer[e]);

            weight[steps < 2 ? steps : 2] += graph->weight[e];
        }
    }
    double total = weight[0] + weight[1] + weight[2];

    for (unsigned a = 0; a < grid->axes; a++)
        neighbourhood *= grid->periodic[a] ? 3 : 3 - 2.0 / grid->extent[a];
    grid->explained = (weight[1] + weight[2]) / total;
    grid->diagonals = weight[2] >= LEAST_DIAGONALS * total;
    if (2 * neighbourhood > graph->vertices)
        return weight[1] >= LEAST_FACES_IF_SMALL * total;
    return grid->explained >= LEAST_EXPLAINED;
}

bool ta_grid_recognise(const struct ta_graph *graph, struct ta_grid *grid)
{
    struct sample sample = {.graph = graph};

    *grid = (struct ta_grid){0};
    if (graph->vertices < 2)
        return false;
    choose_rows(&sample);
    choose_strides(&sample);
    for (unsigned s = 0; s < sample.strides; s++)
        for (unsigned i = 0; i < sample.rows; i++)
            sample.ahead[s][i] = weight_between(
                graph, sample.rank[i], sample.rank[i] + sample.stride[s]);
    return choose_axes(&sample, grid) && explains(&sample, grid);
}
