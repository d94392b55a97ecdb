/* bind.h - exchange the CPU sets of a node's tasks, in order of locality.
 * Whatever goes wrong, the tasks keep the sets that Slurm gave them. */
#ifndef TA_PLUGIN_BIND_H
#define TA_PLUGIN_BIND_H

#include <slurm/spank.h>

#include "lib/protocol/message.h"
#include "slurm_plugin/sequence.h"

#define TA_BIND_VARIABLE TA_ENV_PREFIX "CORES"

/* In srun, for a step whose layout is answer->node_of: send each node its
 * order, unless the user has made a choice of cores or memory. distribution is
 * the one that Slurm sees. */
void ta_bind_send(const struct ta_request *request,
                  const struct ta_answer *answer,
                  const struct ta_sequence *sequence, const char *distribution);

/* In slurmstepd, before any task is forked. */
void ta_bind_receive(spank_t spank);

/* In slurmstepd, after each fork. hwloc_xml describes the node, or is NULL. */
void ta_bind_task_forked(spank_t spank, const char *hwloc_xml);

#endif
