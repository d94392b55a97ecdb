/* Deveci et al. (2015), section III-C: refine for message congestion. */
#include "lib/mapping/algorithm.h"
#include "lib/mapping/papers/congestion.h"
#include "lib/mapping/papers/greedy.h"

static int refine_mmc(struct ta_tasks *tasks, const struct ta_refinement *how,
                      struct ta_error *err)
{
    return ta_congestion_refine(tasks, TA_LOAD_MESSAGES, how->candidates, err);
}

static int run_greedy_mmc(struct ta_run *run, struct ta_error *err)
{
    return ta_greedy_run(
        run, (struct ta_refinement){refine_mmc, 0, TA_PAPER_CANDIDATES}, err);
}

const struct ta_algorithm ta_algorithm_greedy_mmc = {
    "greedy-mmc", "greedy, then swaps that lower the most messages on a link",
    run_greedy_mmc};
