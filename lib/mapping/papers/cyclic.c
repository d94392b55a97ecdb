/* By node: ranks are dealt round the nodes that still have room. */
#include <stdlib.h>

#include "lib/mapping/papers/common.h"
#include "lib/mapping/settings.h"

static int run_cyclic(struct ta_run *run, struct ta_error *err)
{
    if (ta_settings_read(run->options, NULL, 0, err))
        return -1;
    uint32_t count = run->problem->allocation->nodes;
    uint32_t *open = ta_indices_create(count, err);
    uint32_t rank = 0;

    if (!open)
        return -1;
    for (uint32_t round = 1; count > 0; round++) {
        uint32_t kept = 0;

        for (uint32_t i = 0; i < count; i++) {
            run->node_of[rank++] = open[i];
            if (run->slots[open[i]] > round)
                open[kept++] = open[i];
        }
        count = kept;
    }
    free(open);
    return 0;
}

const struct ta_algorithm ta_algorithm_cyclic = {
    "cyclic", "ranks are dealt round the nodes (by node)", run_cyclic};
