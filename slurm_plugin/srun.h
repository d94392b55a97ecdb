/* srun.h - follow srun from its options to its launch. */
#ifndef TA_PLUGIN_SRUN_H
#define TA_PLUGIN_SRUN_H

#include <slurm/spank.h>

#include "slurm_plugin/config.h"

/* After each component's options. config must outlive the launch. */
void ta_srun_add_component(spank_t spank, const struct ta_config *config);

/* Once the step exists, and before its tasks are launched. */
void ta_srun_before_launch(spank_t spank);

#endif
