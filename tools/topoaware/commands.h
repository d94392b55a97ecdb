/* commands.h - the commands, each in its own cmd_NAME.c.
 * argv[0] is the command's name, and the result is the exit status. */
#ifndef TA_TOOL_COMMANDS_H
#define TA_TOOL_COMMANDS_H

#include "tools/common/cli.h"

int cmd_map(int argc, char **argv);
int cmd_score(int argc, char **argv);
int cmd_compare(int argc, char **argv);
int cmd_report(int argc, char **argv);
int cmd_cores(int argc, char **argv);
int cmd_profile(int argc, char **argv);
int cmd_record(int argc, char **argv);
int cmd_machine(int argc, char **argv);
int cmd_explain(int argc, char **argv);
int cmd_replay(int argc, char **argv);
int cmd_probe(int argc, char **argv);
int cmd_fit(int argc, char **argv);
int cmd_status(int argc, char **argv);
int cmd_doctor(int argc, char **argv);

#endif
