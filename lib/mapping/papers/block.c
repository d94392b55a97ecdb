/* By slot: consecutive ranks fill each node in turn. */
#include "lib/mapping/papers/common.h"
#include "lib/mapping/settings.h"

static int run_block(struct ta_run *run, struct ta_error *err)
{
    if (ta_settings_read(run->options, NULL, 0, err))
        return -1;
    ta_run_fill(run, NULL, NULL);
    return 0;
}

const struct ta_algorithm ta_algorithm_block = {
    "block", "consecutive ranks fill each node in turn (by slot)", run_block};
