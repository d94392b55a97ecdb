#include "lib/mapping/pmi/leaving.h"

#include <math.h>
#include <string.h>

double ta_leaving_count(const struct ta_graph *graph, const uint32_t *node_of,
                        uint32_t nodes, double *leaving)
{
    double most = 0;

    memset(leaving, 0, nodes * sizeof(*leaving));
    for (uint32_t v = 0; v < graph->vertices; v++) {
        double own = 0;

        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++)
            own += graph->weight[e] *
                   (float)(node_of[graph->peer[e]] != node_of[v]);
        leaving[node_of[v]] += own;
    }
    for (uint32_t n = 0; n < nodes; n++)
        most = fmax(most, leaving[n]);
    return most;
}

double ta_leaving_ceiling(const struct ta_run *run,
                          const struct ta_graph *graph, double *scratch)
{
    const struct ta_allocation *allocation = run->problem->allocation;
    const struct ta_score *before = &run->before;

    if (run->options->objective == TA_OBJECTIVE_HOPS)
        return INFINITY;
    double most = ta_leaving_count(graph, run->problem->initial,
                                   allocation->nodes, scratch);

    /* Where the fabric is busier, node links have room in both directions. */
    if (before->max_fabric_congestion < before->max_congestion)
        return most;
    return fmax(most, 2 * before->max_congestion *
                          ta_allocation_node_bandwidth(allocation, 0));
}
