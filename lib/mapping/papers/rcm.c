/* Reverse Cuthill-McKee, as in the Titan study: a breadth-first order from a
 * vertex on the rim, which ignores the weights. */
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/mapping/papers/common.h"
#include "lib/mapping/papers/ordering.h"

struct sweep {
    const struct ta_graph *graph;
    double *degree;
    uint32_t *level; /* from 1; 0 if not reached */
    uint32_t *order; /* of the component at hand */
    uint32_t count;
};

/* Visit root's component, each vertex's neighbours in ascending degree. */
static int visit(struct sweep *sweep, uint32_t root, struct ta_error *err)
{
    const struct ta_graph *graph = sweep->graph;

    while (sweep->count > 0)
        sweep->level[sweep->order[--sweep->count]] = 0;
    sweep->order[sweep->count++] = root;
    sweep->level[root] = 1;
    for (uint32_t i = 0; i < sweep->count; i++) {
        uint32_t v = sweep->order[i];
        uint32_t begin = sweep->count;

        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            if (!sweep->level[graph->peer[e]]) {
                sweep->level[graph->peer[e]] = sweep->level[v] + 1;
                sweep->order[sweep->count++] = graph->peer[e];
            }
        }
        if (sweep->count - begin > 1 &&
            ta_indices_sort(sweep->order + begin, sweep->count - begin,
                            sweep->degree, err))
            return -1;
    }
    return 0;
}

/* George and Liu's search: start again from the last level's vertex of lowest
 * degree, for as long as that adds levels. */
static int visit_from_rim(struct ta_run *run, struct sweep *sweep,
                          uint32_t root, struct ta_error *err)
{
    for (uint32_t depth = 0; !visit(sweep, root, err);) {
        root = sweep->order[sweep->count - 1];
        if (sweep->level[root] <= depth || sweep->count == 1 ||
            ta_run_expired(run))
            return 0;
        depth = sweep->level[root];
        for (uint32_t i = sweep->count;
             i-- > 0 && sweep->level[sweep->order[i]] == depth;)
            if (sweep->degree[sweep->order[i]] < sweep->degree[root])
                root = sweep->order[i];
    }
    return -1;
}

static int order_graph(struct ta_run *run, const struct ta_graph *graph,
                       const bool *starts, uint32_t *order,
                       struct ta_error *err)
{
    struct sweep sweep = {
        .graph = graph,
        .degree = ta_alloc(graph->vertices, sizeof(double), err),
        .level = ta_alloc(graph->vertices, sizeof(uint32_t), err),
        .order = order};
    int status = sweep.degree && sweep.level ? 0 : -1;

    (void)starts;
    for (uint32_t v = 0; !status && v < graph->vertices; v++)
        sweep.degree[v] = (double)(graph->first[v + 1] - graph->first[v]);
    for (uint32_t v = 0; !status && v < graph->vertices; v++) {
        if (sweep.level[v])
            continue;
        status = visit_from_rim(run, &sweep, v, err);
        for (uint32_t i = 0; i < sweep.count / 2; i++) {
            uint32_t vertex = sweep.order[i];

            sweep.order[i] = sweep.order[sweep.count - 1 - i];
            sweep.order[sweep.count - 1 - i] = vertex;
        }
        sweep.order += sweep.count;
        sweep.count = 0;
    }
    free(sweep.degree);
    free(sweep.level);
    return status;
}

static int run_rcm(struct ta_run *run, struct ta_error *err)
{
    static const struct ta_ordering ordering = {.order_graph = order_graph};

    return ta_ordering_run(run, &ordering, err);
}

const struct ta_algorithm ta_algorithm_rcm = {
    "rcm", "order ranks and nodes by reverse Cuthill-McKee", run_rcm};
