#include "lib/mapping/papers/bisection.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/mapping/papers/common.h"
#include "lib/mapping/papers/fiedler.h"

/* Only the vector's median split is used, which settles early. */
#define TOLERANCE 1e-2
/* A square mesh converges in steps that grow with its side. A long line would
 * need far more, and gains little from them. */
#define LEAST_STEP_LIMIT 300
#define STEPS_A_SIDE 2

/* Places begin up to end of the order. */
struct range {
    uint32_t begin;
    uint32_t end;
};

struct bisection {
    struct ta_run *run;
    const struct ta_graph *graph;
    const bool *starts;
    uint32_t *order;
    uint32_t *place;       /* of each vertex in the order */
    struct ta_graph *part; /* the range at hand, numbered from 0 */
    double *value;         /* for each vertex of the part */
    uint32_t *scratch;
    double *key; /* for each vertex of the graph */
};

/* Sort a range by the values that its part's vertices have. */
static int sort_range(struct bisection *work, struct range range,
                      struct ta_error *err)
{
    for (uint32_t i = range.begin; i < range.end; i++)
        work->key[work->order[i]] = work->value[i - range.begin];
    if (ta_indices_sort(work->order + range.begin, range.end - range.begin,
                        work->key, err))
        return -1;
    for (uint32_t i = range.begin; i < range.end; i++)
        work->place[work->order[i]] = i;
    return 0;
}

static void extract(struct bisection *work, struct range range)
{
    const struct ta_graph *graph = work->graph;
    struct ta_graph *part = work->part;
    size_t arcs = 0;

    part->vertices = range.end - range.begin;
    for (uint32_t i = 0; i < part->vertices; i++) {
        uint32_t v = work->order[range.begin + i];

        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            uint32_t place = work->place[graph->peer[e]];

            if (place >= range.begin && place < range.end) {
                part->peer[arcs] = place - range.begin;
                part->weight[arcs++] = graph->weight[e];
            }
        }
        part->first[i + 1] = arcs;
    }
}

/* Write each vertex's component to value. Returns the places that the one
 * holding place `inside` takes once they are sorted. */
static struct range find_components(struct bisection *work, uint32_t inside)
{
    const struct ta_graph *part = work->part;
    uint32_t *queue = work->scratch;
    struct range holder = {0};
    uint32_t end = 0;

    for (uint32_t v = 0; v < part->vertices; v++)
        work->value[v] = -1;
    for (uint32_t root = 0; root < part->vertices; root++) {
        uint32_t begin = end;

        if (work->value[root] >= 0)
            continue;
        work->value[root] = root;
        queue[end++] = root;
        for (uint32_t i = begin; i < end; i++) {
            for (size_t e = part->first[queue[i]];
                 e < part->first[queue[i] + 1]; e++) {
                if (work->value[part->peer[e]] < 0) {
                    work->value[part->peer[e]] = root;
                    queue[end++] = part->peer[e];
                }
            }
        }
        if (begin <= inside)
            holder = (struct range){begin, end};
    }
    return holder;
}

/* An eigenvector's sign is free. Turn its low end to the vertices that come
 * before the range, so that the order runs on without a jump. */
static void orient(struct bisection *work, struct range range)
{
    const struct ta_graph *graph = work->graph;
    double pull = 0;

    for (uint32_t i = range.begin; i < range.end; i++) {
        uint32_t v = work->order[i];

        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            uint32_t place = work->place[graph->peer[e]];

            pull += work->value[i - range.begin] * graph->weight[e] *
                    ((place >= range.end) - (place < range.begin));
        }
    }
    for (uint32_t i = 0; pull < 0 && i < range.end - range.begin; i++)
        work->value[i] = -work->value[i];
}

/* The Fiedler vector of a graph in pieces only tells the pieces apart. So they
 * stay whole, but for the one that the cut falls in. */
static int split(struct bisection *work, struct range range, uint32_t cut,
                 struct ta_error *err)
{
    struct ta_fiedler_limits limits = {
        TOLERANCE,
        (unsigned)fmax(LEAST_STEP_LIMIT,
                       STEPS_A_SIDE * sqrt(range.end - range.begin)),
        work->run->options->deadline_s};
    double eigenvalue;

    extract(work, range);
    struct range holder = find_components(work, cut - range.begin);

    if (holder.end - holder.begin < range.end - range.begin) {
        if (sort_range(work, range, err))
            return -1;
        range = (struct range){range.begin + holder.begin,
                               range.begin + holder.end};
        if (range.begin == cut)
            return 0;
        extract(work, range);
    }
    if (ta_fiedler(work->part, limits, work->value, &eigenvalue, err))
        return -1;
    orient(work, range);
    return sort_range(work, range, err);
}

/* Returns range.begin if the range lies within one node. */
static uint32_t find_cut(const bool *starts, struct range range)
{
    uint32_t middle = range.begin + (range.end - range.begin) / 2;

    if (!starts)
        return middle;
    for (uint32_t step = 0; middle + step < range.end; step++) {
        if (starts[middle + step])
            return middle + step;
        if (step < middle - range.begin && starts[middle - step])
            return middle - step;
    }
    return range.begin;
}

/* Two cuts leave at most half of a range or a single node, so this is shallow.
 */
static int bisect(struct bisection *work, struct range range,
                  struct ta_error *err)
{
    uint32_t cut = find_cut(work->starts, range);

    if (cut == range.begin || ta_run_expired(work->run))
        return 0;
    /* The solver starts from the vertices' own order. */
    for (uint32_t i = range.begin; i < range.end; i++)
        work->value[i - range.begin] = work->order[i];
    if (sort_range(work, range, err) || split(work, range, cut, err) ||
        bisect(work, (struct range){range.begin, cut}, err))
        return -1;
    return bisect(work, (struct range){cut, range.end}, err);
}

int ta_bisection_order(struct ta_run *run, const struct ta_graph *graph,
                       const bool *starts, uint32_t *order,
                       struct ta_error *err)
{
    uint32_t count = graph->vertices;
    struct bisection work = {
        .run = run,
        .graph = graph,
        .starts = starts,
        .order = order,
        .place = ta_indices_create(count, err),
        .part = ta_graph_create(count, graph->first[count], err),
        .value = ta_alloc(count, sizeof(double), err),
        .scratch = ta_alloc(count, sizeof(uint32_t), err),
        .key = ta_alloc(count, sizeof(double), err),
    };
    int status =
        work.place && work.part && work.value && work.scratch && work.key
            ? bisect(&work, (struct range){0, count}, err)
            : -1;

    /* The solver may have stopped early in the last cut. */
    ta_run_expired(run);
    free(work.place);
    ta_graph_destroy(work.part);
    free(work.value);
    free(work.scratch);
    free(work.key);
    return status;
}
