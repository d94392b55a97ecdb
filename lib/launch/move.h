/* move.h - when moving single ranks could do harm. */
#ifndef TA_LAUNCH_MOVE_H
#define TA_LAUNCH_MOVE_H

#include "lib/protocol/message.h"

enum ta_gpus {
    TA_GPUS_NONE,
    TA_GPUS_OWN,    /* Slurm gives each task its own */
    TA_GPUS_LISTED, /* by the user's map or masks */
    TA_GPUS_SHARED,
};

/* Does a list of Slurm's resources, which may be NULL, have GPUs or shares of
 * them? */
bool ta_move_names_gpus(const char *resources);

/* How a step that has GPUs gets them, by what follows "gpu:" in its binding.
 * That may be NULL. */
enum ta_gpus ta_move_gpus_bound(const char *how);

/* Is this binding of srun's, which may be NULL, a list such as map_cpu:0,4 or
 * quiet,mask_mem:0x1*2,0x2? */
bool ta_move_is_list(const char *binding);

/* Why only whole nodes should move, for the user; NULL if ranks are free. */
const char *ta_move_risk(enum ta_gpus gpus, bool binds_by_list);

/* Are some node's ranks not consecutive? If all are, it is a block order such
 * as Slurm itself gives, and MPI needs no protection. */
bool ta_move_parts_a_node(struct ta_numbers counts, const uint32_t *node_of);

#endif
