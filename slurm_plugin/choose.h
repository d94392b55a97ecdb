/* choose.h - decide what the user wants for each component, in Slurm's order:
 * the command line, the environment, then #SBATCH lines or the job's choice. */
#ifndef TA_PLUGIN_CHOOSE_H
#define TA_PLUGIN_CHOOSE_H

#include <slurm/spank.h>
#include <stdbool.h>

#include "slurm_plugin/command_line.h"
#include "slurm_plugin/options.h"

/* One component of a step. An ordinary step has one. */
struct ta_component {
    unsigned group; /* its number in a heterogeneous job */
    struct ta_choice choice;
    struct ta_strings command;
    bool is_async;      /* Slurm launches it, and srun does not */
    const char *folder; /* where the tasks start, or NULL for here */
    /* The id of a job that was there before srun, and may have more steps. */
    const char *job;
    bool binds_by_list; /* of CPUs or memory, with an entry for each task */
};

/* Before srun, sbatch or salloc parses anything. */
void ta_choose_start(bool hook);

/* After each component's options. */
void ta_choose_for_job(spank_t spank);
struct ta_component ta_choose_for_step(spank_t spank);

#endif
