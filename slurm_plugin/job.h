/* job.h - what only Slurm's controller knows of a step and its job.
 *
 * srun's options and variables do not tell: a step inherits its job's GPUs,
 * and a job's id can come again. */
#ifndef TA_PLUGIN_JOB_H
#define TA_PLUGIN_JOB_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/launch/move.h"
#include "slurm_plugin/place.h"

struct ta_job_facts {
    uint64_t start_s;   /* of this run of it, since 1970 */
    uint64_t end_s;     /* at the latest */
    uint32_t array_job; /* 0 if it is no task of an array */
    uint32_t array_task;
    enum ta_gpus gpus; /* of the step */
};

/* Ask about one component of a step, in a copy of srun that is abandoned after
 * limit_s or at a signal that asks srun to stop. */
int ta_job_describe(const struct ta_step *step, unsigned component,
                    double limit_s, struct ta_job_facts *result,
                    struct ta_error *err);

#endif
