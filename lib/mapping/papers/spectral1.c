/* SPECTRAL1 of the Titan study: edges weigh their bytes, or the inverse of
 * their hops. */
#include "lib/mapping/algorithm.h"
#include "lib/mapping/papers/bisection.h"

static int run_spectral1(struct ta_run *run, struct ta_error *err)
{
    static const struct ta_ordering ordering = {.order_graph =
                                                    ta_bisection_order};

    return ta_ordering_run(run, &ordering, err);
}

const struct ta_algorithm ta_algorithm_spectral1 = {
    "spectral1", "order ranks and nodes by spectral bisection, weighted",
    run_spectral1};
