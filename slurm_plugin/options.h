/* options.h - the options that the plugin adds to srun, sbatch and salloc. */
#ifndef TA_PLUGIN_OPTIONS_H
#define TA_PLUGIN_OPTIONS_H

#include <slurm/spank.h>
#include <stdbool.h>

enum ta_plugin_option {
    TA_OPTION_PROFILE,
    TA_OPTION_ALGORITHM,
    TA_OPTION_OBJECTIVE,
    TA_OPTION_EFFORT,
    TA_OPTION_PIN,
    TA_OPTION_MOVE,
    TA_OPTION_TIME_LIMIT,
    TA_OPTION_RECORD,
    TA_OPTION_LEARN,
    TA_PLUGIN_OPTIONS,
};

/* What the user chose for a job, a step or one component of either. The
 * strings live as long as the process. */
struct ta_choice {
    const char *distribution; /* as Slurm sees it; NULL if topoaware is off */
    const char *option[TA_PLUGIN_OPTIONS]; /* NULL if not given */
};

/* False if another copy of the plugin has done so already. */
bool ta_plugin_options_register(spank_t spank);

/* The option's variable, such as TOPOAWARE_PROFILE. */
const char *ta_plugin_option_variable(enum ta_plugin_option option);

/* Once a component's options are parsed: overwrite those of choice with the
 * user's variables, if topoaware is on, and then with the options given. */
void ta_plugin_options_collect(spank_t spank, struct ta_choice *choice);

#endif
