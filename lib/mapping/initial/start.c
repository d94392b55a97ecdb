#include "lib/mapping/initial/start.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/mapping/initial/bipartition.h"
#include "lib/mapping/refine/anneal.h"
#include "lib/mapping/refine/balance.h"

#define SLACK 0.02
#define MIN_SLOTS_FOR_SLACK 4
#define CLUSTERS_PER_NODE 8
/* Work for each arc, which falls to the second past the ceiling. */
#define SMOOTHING_PER_ARC 170
#define LEAST_SMOOTHING_PER_ARC 100
#define SMOOTHING_CEILING 1e9

int ta_start_to_vertices(const struct ta_start *start, uint32_t *values,
                         struct ta_error *err)
{
    uint32_t vertices = start->graph->vertices;

    if (!start->cell_of)
        return 0;
    uint32_t *of_cell = ta_copy(values, vertices, sizeof(*values), err);

    if (!of_cell)
        return -1;
    for (uint32_t v = 0; v < vertices; v++)
        values[v] = of_cell[start->cell_of[v]];
    free(of_cell);
    return 0;
}

int ta_start_balance(const struct ta_start *start, uint32_t *node_of,
                     struct ta_error *err)
{
    return ta_balance(start->graph, start->target, start->pin,
                      start->deadline_s, node_of, err);
}

/* Anneal the ragged edges that clusters leave. */
static int smooth(const struct ta_start *start, uint32_t *node_of,
                  struct ta_error *err)
{
    double arcs = (double)start->graph->first[start->graph->vertices];
    double work = fmax(fmin(SMOOTHING_PER_ARC * arcs, SMOOTHING_CEILING),
                       LEAST_SMOOTHING_PER_ARC * arcs);
    struct ta_anneal anneal = {
        .graph = start->graph,
        .target = start->target,
        .pin = start->pin,
        .goal = {0, INFINITY, INFINITY},
        .pass = {TA_MOVES_SHIFTS, .hot = 1.5, .cold = 0.25, .work = work},
        .seed = start->seed,
        .deadline_s = start->deadline_s};

    for (uint32_t v = 0; start->pin && v < start->graph->vertices; v++)
        if (start->pin[v] != TA_NO_NODE)
            node_of[v] = start->pin[v];
    return ta_anneal(&anneal, node_of, err);
}

int ta_start_bipartition(const struct ta_start *start, uint32_t *node_of,
                         struct ta_error *err)
{
    /* Slack usually gives cleaner cuts than its repair spoils, but not on
     * regular graphs, so the variants take turns. Those with slack also cut
     * clusters, in about half the time. */
    uint32_t slots = start->graph->vertices / start->target->nodes;
    bool slack = start->variant % 2 == 0 && slots >= MIN_SLOTS_FOR_SLACK;
    struct ta_bipartition split = {.graph = start->graph,
                                   .deco = &start->target->deco,
                                   .slots = start->target->slots,
                                   .pin = start->pin,
                                   .slack = slack ? SLACK : 0,
                                   .cluster_size =
                                       slack ? slots / CLUSTERS_PER_NODE : 1,
                                   .tries = start->tries,
                                   .threads = start->threads,
                                   .seed = start->seed,
                                   .deadline_s = start->deadline_s};

    if (ta_bipartition(&split, node_of, err) ||
        (split.cluster_size > 1 && smooth(start, node_of, err)) ||
        ta_start_balance(start, node_of, err))
        return -1;
    return 1;
}
