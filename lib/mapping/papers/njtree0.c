/* NJTREE0 of the Titan study: the costs between nodes are the negated weights
 * of the network's sparse graph. */
#include "lib/mapping/algorithm.h"
#include "lib/mapping/papers/join.h"

static int run_njtree0(struct ta_run *run, struct ta_error *err)
{
    static const struct ta_ordering ordering = {.order_graph =
                                                    ta_join_order_graph};

    return ta_ordering_run(run, &ordering, err);
}

const struct ta_algorithm ta_algorithm_njtree0 = {
    "njtree0", "order ranks and nodes by join trees, on link weights",
    run_njtree0};
