/* log.h - the plugin's lines to the user. */
#ifndef TA_PLUGIN_LOG_H
#define TA_PLUGIN_LOG_H

#include "lib/base/error.h"

/* Print "topoaware: " and the text as a line on stderr, unless srun has -Q. */
void ta_log(const char *format, ...) TA_PRINTF(1, 2);

/* In an srun that mpirun started: if that has sent our stderr to /dev/null, as
 * Open MPI does, print all further lines where mpirun's own go. */
void ta_log_past_mpirun(void);

#endif
