/* record.h - srun --topoaware-record=NAME. `topoaware record` does the work,
 * in children of srun. Whatever goes wrong, the step runs. */
#ifndef TA_PLUGIN_RECORD_H
#define TA_PLUGIN_RECORD_H

#include <slurm/spank.h>

#include "slurm_plugin/place.h"

/* In srun, just before the launch: if the step is to be recorded, get a folder
 * for it and tell its tasks. */
void ta_record_begin(spank_t spank, const struct ta_step *step);

/* In each task, before it starts: preload the recorder if srun asked for it. */
void ta_record_task(spank_t remote);

/* As srun exits: register what was recorded, if anything. */
void ta_record_end(void);

/* In srun: learning watches the step, if its answer has such a folder. */
void ta_record_watch(const char *run_folder, bool applied);

#endif
