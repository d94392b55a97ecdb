/* say.h - the plugin's lines to the user. */
#ifndef TA_PLUGIN_SAY_H
#define TA_PLUGIN_SAY_H

#include "lib/base/error.h"

/* Print "topoaware: " and the text as a line on stderr, unless srun has -Q. */
void ta_say(const char *format, ...) TA_PRINTF(1, 2);

#endif
