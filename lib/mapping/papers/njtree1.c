/* NJTREE1 of the Titan study: the costs between nodes are their hops. */
#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/mapping/papers/common.h"
#include "lib/mapping/papers/join.h"

#define MOST_PLACES 16384 /* whose matrix takes 537 MB */

struct matrix {
    uint32_t count;
    float *cost; /* the lower triangle */
    bool *merged;
};

static float *cost_at(const struct matrix *matrix, size_t a, size_t b)
{
    return &matrix->cost[a > b ? a * (a - 1) / 2 + b : b * (b - 1) / 2 + a];
}

static uint32_t nearest(void *context, uint32_t cluster, uint32_t favourite)
{
    const struct matrix *matrix = context;
    uint32_t best = favourite;
    float least =
        best == TA_NO_CLUSTER ? HUGE_VALF : *cost_at(matrix, cluster, best);

    for (uint32_t c = 0; c < matrix->count; c++) {
        if (c != cluster && !matrix->merged[c] &&
            *cost_at(matrix, cluster, c) < least) {
            least = *cost_at(matrix, cluster, c);
            best = c;
        }
    }
    return best;
}

static int merge(void *context, uint32_t low, uint32_t high,
                 struct ta_error *err)
{
    struct matrix *matrix = context;

    (void)err;
    matrix->merged[high] = true;
    for (uint32_t c = 0; c < matrix->count; c++)
        if (c != low && !matrix->merged[c] &&
            *cost_at(matrix, high, c) > *cost_at(matrix, low, c))
            *cost_at(matrix, low, c) = *cost_at(matrix, high, c);
    return 0;
}

static int order_by_hops(struct ta_places *places, uint32_t *order,
                         struct ta_error *err)
{
    uint32_t count = places->count;

    if (count > MOST_PLACES)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "algorithm njtree1 needs nodes on at most %d switches, "
                       "not %u; njtree0 has no such limit",
                       MOST_PLACES, count);
    struct matrix matrix = {
        count, ta_alloc((size_t)count * (count - 1) / 2, sizeof(float), err),
        ta_alloc(count, sizeof(bool), err)};
    int status = -1;

    if (matrix.cost && matrix.merged) {
        for (uint32_t a = 1; a < count && !ta_run_expired(places->run); a++)
            for (uint32_t b = 0; b < a; b++)
                *cost_at(&matrix, a, b) = (float)ta_places_cost(places, a, b);
        status = ta_join_order(
            places->run, &(struct ta_clusters){count, nearest, merge, &matrix},
            order, err);
    }
    free(matrix.cost);
    free(matrix.merged);
    return status;
}

static int run_njtree1(struct ta_run *run, struct ta_error *err)
{
    static const struct ta_ordering ordering = {
        .order_graph = ta_join_order_graph, .order_places = order_by_hops};

    return ta_ordering_run(run, &ordering, err);
}

const struct ta_algorithm ta_algorithm_njtree1 = {
    "njtree1", "order ranks and nodes by join trees, on hops", run_njtree1};
