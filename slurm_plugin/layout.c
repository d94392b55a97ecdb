#include "slurm_plugin/layout.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

bool ta_layout_is_block(const slurm_step_layout_t *layout)
{
    if ((layout->task_dist & SLURM_DIST_STATE_BASE) == SLURM_DIST_ARBITRARY)
        return false;
    for (uint32_t node = 0; node < layout->node_cnt; node++)
        for (uint32_t i = 1; i < layout->tasks[node]; i++)
            if (layout->tids[node][i] != layout->tids[node][0] + i)
                return false;
    return true;
}

void ta_layout_read(const slurm_step_layout_t *layout, uint32_t *node_of)
{
    for (uint32_t node = 0; node < layout->node_cnt; node++)
        for (uint32_t i = 0; i < layout->tasks[node]; i++)
            node_of[layout->tids[node][i]] = node;
}

int ta_layout_write(slurm_step_layout_t *layout, const uint32_t *node_of,
                    struct ta_error *err)
{
    uint32_t *filled = ta_alloc(layout->node_cnt, sizeof(*filled), err);

    if (!filled)
        return -1;
    /* Each node's ranks come out ascending, as mpi/pmix insists. */
    for (uint32_t rank = 0; rank < layout->task_cnt; rank++)
        layout->tids[node_of[rank]][filled[node_of[rank]]++] = rank;
    free(filled);
    return 0;
}

void ta_layout_mark_irregular(slurm_step_layout_t *layout)
{
    layout->task_dist &= SLURM_DIST_STATE_FLAGS;
    layout->task_dist |= SLURM_DIST_PLANE;
}
