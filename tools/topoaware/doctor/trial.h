/* trial.h - a real step that shows where ranks land, and what each node has. */
#ifndef TA_DOCTOR_TRIAL_H
#define TA_DOCTOR_TRIAL_H

#include "tools/topoaware/doctor/findings.h"
#include "tools/topoaware/doctor/srun.h"

struct trial {
    unsigned nodes;
    double limit_s;
    char **srun_options; /* the user's, such as a partition */
    int srun_option_count;
};

/* Add the findings "placement" and "nodes". True if the ranks landed as
 * planned. */
bool trial_run(const struct trial *trial, const struct plugin_settings *plugin,
               struct findings *findings);

#endif
