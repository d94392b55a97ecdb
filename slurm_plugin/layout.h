/* layout.h - read and rewrite the ranks in Slurm's public step layout.
 * node_of gives each rank's node, by its position in the layout. */
#ifndef TA_PLUGIN_LAYOUT_H
#define TA_PLUGIN_LAYOUT_H

#include <slurm/slurm.h>
#include <stdbool.h>

#include "lib/base/error.h"

/* Are each node's ranks consecutive, and not by the user's own list? */
bool ta_layout_is_block(const slurm_step_layout_t *layout);

void ta_layout_read(const slurm_step_layout_t *layout, uint32_t *node_of);

/* node_of must keep each node's count. A failure changes nothing. */
int ta_layout_write(slurm_step_layout_t *layout, const uint32_t *node_of,
                    struct ta_error *err);

/* Make mpi/pmi2 describe the layout's real ranks instead of assuming block. */
void ta_layout_mark_irregular(slurm_step_layout_t *layout);

#endif
