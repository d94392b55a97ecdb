/* Deveci et al. (2015), section III-C: refine for volume congestion. */
#include "lib/mapping/algorithm.h"
#include "lib/mapping/papers/congestion.h"
#include "lib/mapping/papers/greedy.h"

static int refine_mc(struct ta_tasks *tasks, const struct ta_refinement *how,
                     struct ta_error *err)
{
    return ta_congestion_refine(tasks, TA_LOAD_SECONDS, how->candidates, err);
}

static int run_greedy_mc(struct ta_run *run, struct ta_error *err)
{
    return ta_greedy_run(
        run, (struct ta_refinement){refine_mc, 0, TA_PAPER_CANDIDATES}, err);
}

const struct ta_algorithm ta_algorithm_greedy_mc = {
    "greedy-mc", "greedy, then swaps that relieve the busiest link",
    run_greedy_mc};
