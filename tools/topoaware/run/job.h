/* job.h - the Slurm job that `topoaware run` is in. */
#ifndef TA_TOOL_RUN_JOB_H
#define TA_TOOL_RUN_JOB_H

#include "lib/protocol/message.h"
#include "lib/slurm/hostlist.h"

/* Start from all zeros. */
struct job {
    uint32_t id;
    struct ta_hostlist *nodes; /* indexed */
    bool has_gpus;
    char array_task[16];
};

/* From the environment. Clear the job whatever this returns. */
int job_find(struct job *job, struct ta_error *err);
void job_clear(struct job *job);

/* Ask the controller, and fill the request's times and array. */
int job_describe(struct job *job, double deadline_s, struct ta_request *request,
                 struct ta_error *err);

/* A number for a launch's step record, as it may have no step of Slurm's. It is
 * above those of Slurm, and differs from the job's other such numbers. */
uint32_t job_next_step(const struct job *job);

/* The value of the plugin's variable for an option, such as TOPOAWARE_PROFILE,
 * or else what the job was submitted with; NULL for none. */
const char *job_option(const char *variable);

/* Put what `scontrol show WHAT [NAME]` prints in an empty buffer. */
int job_scontrol(const char *what, const char *name, double deadline_s,
                 struct ta_buffer *out, struct ta_error *err);

#endif
