/* The blocked nodes mapping (BNM) of Bhatele et al. (2011). */
#include "lib/mapping/algorithm.h"
#include "lib/mapping/papers/blocking.h"

static int run_blocked_node(struct ta_run *run, struct ta_error *err)
{
    return ta_blocking_run(run, TA_TIER_NODE, TA_DEAL_IN_ORDER, err);
}

const struct ta_algorithm ta_algorithm_blocked_node = {
    "blocked-node", "a box of the grid for each node", run_blocked_node};
