/* The algorithm "scotch": Scotch's answer, with only its counts put right. */
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/mapping/algorithm.h"
#include "lib/mapping/initial/start.h"
#include "lib/mapping/settings.h"

static int run_scotch(struct ta_run *run, struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    uint32_t ranks = problem->traffic->ranks;

    if (ta_settings_read(run->options, NULL, 0, err))
        return -1;
    if (problem->allocation->nodes == 1)
        return 0;
    struct ta_graph *graph = ta_graph_from_traffic(problem->traffic, err);
    struct ta_target *target =
        ta_target_create(problem->allocation, run->slots,
                         (size_t)ta_traffic_pairs(problem->traffic), err);
    uint32_t *node_of = ta_alloc(ranks, sizeof(*node_of), err);
    struct ta_start start = {.graph = graph,
                             .target = target,
                             .seed = run->options->seed,
                             .deadline_s = run->options->deadline_s,
                             .abandon_scotch = run->options->abandon_scotch};
    int made =
        graph && target && node_of ? ta_start_scotch(&start, node_of, err) : -1;

    for (uint32_t r = 0; made > 0 && r < ranks; r++)
        run->node_of[r] = target->deco.order[node_of[r]];
    run->cut_short = ta_clock_passed(start.deadline_s);
    free(node_of);
    ta_target_destroy(target);
    ta_graph_destroy(graph);
    return made < 0 ? -1 : 0;
}

const struct ta_algorithm ta_algorithm_scotch = {
    .name = "scotch",
    .summary = "Scotch's default mapping, with each node's count put right",
    .run = run_scotch,
};
