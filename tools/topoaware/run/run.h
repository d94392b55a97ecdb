/* run.h - one launch in a better order: the plugin's work, done from outside.
 *
 * A rehearsal shows the launcher's own layout. topoaware-child gives the order,
 * as it does for the plugin. A second rehearsal shows that the launcher follows
 * it and binds as before. Whatever fails, the user's command runs as it is. */
#ifndef TA_TOOL_RUN_RUN_H
#define TA_TOOL_RUN_RUN_H

#include "tools/topoaware/run/options.h"

/* As a shell gives for a command that it cannot start. */
#define RUN_CANNOT_START 127

/* Would this command get an order only from run_launch()? An srun that has the
 * plugin gets one by itself. */
bool run_is_needed(char *const *argv);

/* Print the line, run argv to its end, and leave a step record. Gives the
 * status to exit with, which the caller should do next: signals stay blocked.
 */
int run_launch(const struct run_options *options, char *const *argv);

#endif
