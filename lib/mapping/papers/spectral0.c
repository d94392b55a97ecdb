/* SPECTRAL0 of the Titan study: every edge of both graphs counts alike. */
#include "lib/mapping/algorithm.h"
#include "lib/mapping/papers/bisection.h"

static int run_spectral0(struct ta_run *run, struct ta_error *err)
{
    static const struct ta_ordering ordering = {
        .order_graph = ta_bisection_order, .unweighted = true};

    return ta_ordering_run(run, &ordering, err);
}

const struct ta_algorithm ta_algorithm_spectral0 = {
    "spectral0", "order ranks and nodes by spectral bisection, unweighted",
    run_spectral0};
