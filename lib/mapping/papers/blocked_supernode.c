/* The blocked supernodes mapping (BSM) of Bhatele et al. (2011). */
#include "lib/mapping/algorithm.h"
#include "lib/mapping/papers/blocking.h"

static int run_blocked_supernode(struct ta_run *run, struct ta_error *err)
{
    return ta_blocking_run(run, TA_TIER_SUPERNODE, TA_DEAL_IN_ORDER, err);
}

const struct ta_algorithm ta_algorithm_blocked_supernode = {
    "blocked-supernode", "nested boxes for nodes, drawers and supernodes",
    run_blocked_supernode};
