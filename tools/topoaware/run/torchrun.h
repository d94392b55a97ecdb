/* torchrun.h - launchers that run inside a step's tasks, and number the nodes
 * themselves. */
#ifndef TA_TOOL_RUN_TORCHRUN_H
#define TA_TOOL_RUN_TORCHRUN_H

#include "lib/protocol/message.h"
#include "tools/topoaware/run/launchers.h"
#include "tools/topoaware/run/options.h"

/* Does the command start torchrun, and no other launcher before it? */
bool torchrun_is_started(char *const *argv);

/* For such a command. In a task, become it, with SLURM_PROCID for the node's
 * rank. Elsewhere, start such a task on each node. Gives an exit status. */
int torchrun_launch(const struct run_options *options, char *const *argv);

/* Set the variables that the answer wants for each task of `each` on a node, by
 * a shell before the command's program. Free *storage after the launch. */
int torchrun_follow(struct command *command, const struct launcher *launcher,
                    struct ta_answer *answer, uint32_t each, void **storage,
                    struct ta_error *err);

#endif
