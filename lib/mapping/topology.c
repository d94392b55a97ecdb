/* Topology order: ranks fill the nodes along a walk of the network, switch by
 * switch, as Slurm's own block order does from 26.05. It needs no traffic. */
#include "lib/mapping/topology.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/mapping/algorithm.h"
#include "lib/mapping/settings.h"
#include "lib/mapping/target/decomposition.h"

/* Of each domain's halves, the one with the lowest rank comes first. So the
 * walk starts on rank 0's node. lowest and start are by domain. */
static void walk_domains(const struct ta_decomposition *deco,
                         const uint32_t *lowest_on, uint32_t *lowest,
                         uint32_t *start, uint32_t *walk)
{
    for (uint32_t d = deco->domains; d--;) {
        uint32_t half = deco->domain[d].half;

        lowest[d] = half ? lowest[half + (lowest[half + 1] < lowest[half])]
                         : lowest_on[deco->order[deco->domain[d].first]];
    }
    for (uint32_t d = 0; d < deco->domains; d++) {
        uint32_t half = deco->domain[d].half;

        if (!half) {
            walk[start[d]] = deco->order[deco->domain[d].first];
            continue;
        }
        uint32_t swapped = lowest[half + 1] < lowest[half];

        start[half + swapped] = start[d];
        start[half + !swapped] = start[d] + deco->domain[half + swapped].count;
    }
}

/* The hops from each rank to the next. */
static double length_of(const struct ta_problem *problem,
                        const uint32_t *node_of)
{
    double hops = 0;

    for (uint32_t r = 1; r < problem->traffic->ranks; r++)
        hops += ta_allocation_distance(problem->allocation, node_of[r - 1],
                                       node_of[r]);
    return hops;
}

int ta_topology_order(const struct ta_run *run, uint32_t *node_of,
                      struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    size_t nodes = problem->allocation->nodes;
    uint32_t ranks = problem->traffic->ranks;
    struct ta_decomposition deco = {0};
    /* There are fewer than two domains to a node. */
    uint32_t *room = ta_alloc(6 * nodes, sizeof(*room), err);

    if (!room || ta_decomposition_init(&deco, problem->allocation, err)) {
        free(room);
        return -1;
    }
    uint32_t *lowest_on = room;
    uint32_t *walk = room + nodes;

    for (uint32_t r = ranks; r--;)
        lowest_on[problem->initial[r]] = r;
    walk_domains(&deco, lowest_on, room + 2 * nodes, room + 4 * nodes, walk);
    for (uint32_t i = 0, r = 0; i < nodes; i++)
        for (uint32_t slot = 0; slot < run->slots[walk[i]]; slot++)
            node_of[r++] = walk[i];
    /* The baseline may be another walk that is as good. */
    if (length_of(problem, node_of) >= length_of(problem, problem->initial))
        for (uint32_t r = 0; r < ranks; r++)
            node_of[r] = problem->initial[r];
    ta_decomposition_clear(&deco);
    free(room);
    return 0;
}

static int run_topology(struct ta_run *run, struct ta_error *err)
{
    if (ta_settings_read(run->options, NULL, 0, err))
        return -1;
    return ta_topology_order(run, run->node_of, err);
}

const struct ta_algorithm ta_algorithm_topology = {
    "topology", "ranks fill the nodes switch by switch, whatever their traffic",
    run_topology};
