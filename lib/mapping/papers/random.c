/* Every placement that keeps the counts is equally likely. */
#include "lib/base/random.h"
#include "lib/mapping/algorithm.h"
#include "lib/mapping/settings.h"

static int run_random(struct ta_run *run, struct ta_error *err)
{
    struct ta_random random = {run->options->seed};

    if (ta_settings_read(run->options, NULL, 0, err))
        return -1;
    ta_random_shuffle(&random, run->node_of, run->problem->traffic->ranks);
    return 0;
}

const struct ta_algorithm ta_algorithm_random = {
    "random", "ranks are shuffled, by the seed", run_random};
