/* The blocked drawers mapping (BDM) of Bhatele et al. (2011). */
#include "lib/mapping/algorithm.h"
#include "lib/mapping/papers/blocking.h"

static int run_blocked_drawer(struct ta_run *run, struct ta_error *err)
{
    return ta_blocking_run(run, TA_TIER_DRAWER, TA_DEAL_IN_ORDER, err);
}

const struct ta_algorithm ta_algorithm_blocked_drawer = {
    "blocked-drawer", "nested boxes of the grid for nodes and drawers",
    run_blocked_drawer};
