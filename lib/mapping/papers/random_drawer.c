/* The random drawers mapping (RDM) of Bhatele et al. (2011). */
#include "lib/mapping/algorithm.h"
#include "lib/mapping/papers/blocking.h"

static int run_random_drawer(struct ta_run *run, struct ta_error *err)
{
    return ta_blocking_run(run, TA_TIER_DRAWER, TA_DEAL_AT_RANDOM, err);
}

const struct ta_algorithm ta_algorithm_random_drawer = {
    "random-drawer", "boxes of the grid on drawers taken at random",
    run_random_drawer};
