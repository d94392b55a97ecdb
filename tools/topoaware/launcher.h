/* launcher.h - the command line that `topoaware record` runs. */
#ifndef TA_TOOL_LAUNCHER_H
#define TA_TOOL_LAUNCHER_H

#include "lib/base/error.h"

/* Refuse a command whose program plainly cannot be recorded. Launchers differ
 * in their options, so the program is taken to be among the words that name
 * executable files. *script becomes the place in words where the first of
 * those is, if it is a script, and otherwise NULL. */
int launcher_inspect(char **words, char ***script, struct ta_error *err);

#endif
