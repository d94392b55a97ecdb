/* move.h - may a step's ranks move one by one, only as whole nodes, or not at
 * all? */
#ifndef TA_PLUGIN_MOVE_H
#define TA_PLUGIN_MOVE_H

#include "lib/protocol/message.h"
#include "slurm_plugin/choose.h"
#include "slurm_plugin/job.h"

/* Is this the daemon that mpirun or mpiexec starts on each node? */
bool ta_move_is_for_mpirun(struct ta_strings command);

/* Fails if the value of --topoaware-move is wrong. */
int ta_move_check(const struct ta_component *component, struct ta_error *err);

/* Why only whole nodes may move, for the user; NULL if ranks are free. */
const char *ta_move_limit(const struct ta_component *component,
                          const struct ta_request *request, enum ta_gpus gpus,
                          bool can_protect);

#endif
