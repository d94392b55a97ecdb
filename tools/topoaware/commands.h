/* commands.h - the commands, each in its own cmd_NAME.c.
 * argv[0] is the command's name, and the result is the exit status. */
#ifndef TA_TOOL_COMMANDS_H
#define TA_TOOL_COMMANDS_H

#include "tools/common/cli.h"

#define COMMANDS(X)                                                            \
    X(run, "start a launcher with its ranks in a better order")                \
    X(map, "find a better placement of a job's ranks")                         \
    X(score, "judge a placement")                                              \
    X(compare, "set the algorithms side by side on one problem")               \
    X(report, "show a problem and its placement as a web page")                \
    X(cores, "count the bytes between the parts of a node")                    \
    X(profile, "register, list, show, export and remove traffic profiles")     \
    X(record, "run an MPI program and register its traffic")                   \
    X(machine, "show, query and import a machine's network")                   \
    X(explain, "tell what was done for a job step, and why")                   \
    X(history, "list an application's runs and trials")                        \
    X(trial, "time a program in block order and reordered")                    \
    X(replay, "replay a profile's traffic and time it (under srun)")           \
    X(probe, "measure the network (under srun)")                               \
    X(fit, "fit the machine's time model to measurements")                     \
    X(status, "show what this node's mapd has done")                           \
    X(doctor, "check the installation, and say how to mend it")

#define DECLARE(name, summary) int cmd_##name(int argc, char **argv);
COMMANDS(DECLARE)
#undef DECLARE

#endif
