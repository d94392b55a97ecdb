/* The random nodes mapping (RNM) of Bhatele et al. (2011). */
#include "lib/mapping/algorithm.h"
#include "lib/mapping/papers/blocking.h"

static int run_random_node(struct ta_run *run, struct ta_error *err)
{
    return ta_blocking_run(run, TA_TIER_NODE, TA_DEAL_AT_RANDOM, err);
}

const struct ta_algorithm ta_algorithm_random_node = {
    "random-node", "boxes of the grid on nodes taken at random",
    run_random_node};
