#include "slurm_plugin/job.h"

#include <slurm/slurm.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/launch/process.h"
#include "slurm_plugin/signals.h"

static bool job_asks_for_gpus(const job_info_t *job)
{
    return ta_move_names_gpus(job->tres_per_job) ||
           ta_move_names_gpus(job->tres_per_node) ||
           ta_move_names_gpus(job->tres_per_socket) ||
           ta_move_names_gpus(job->tres_per_task);
}

/* srun turns --gpus-per-task, --ntasks-per-gpu, --tres-per-task and their
 * variables into a binding, such as "gres/gpu:verbose,per_task:1+gres/nic:..."
 */
static enum ta_gpus gpus_of(const job_info_t *job, const job_step_info_t *step)
{
    const char *how = step->tres_bind ? strstr(step->tres_bind, "gpu:") : NULL;

    /* A step that names no resources has been given its job's requests. One
     * that is left without, as by --gres=none, has declined them. */
    if (job_asks_for_gpus(job) && !ta_move_names_gpus(step->tres_per_step) &&
        !ta_move_names_gpus(step->tres_per_node) &&
        !ta_move_names_gpus(step->tres_per_socket) &&
        !ta_move_names_gpus(step->tres_per_task))
        return TA_GPUS_NONE;
    return ta_move_gpus_bound(how ? how + strlen("gpu:") : NULL);
}

static enum ta_gpus ask_for_gpus(const job_info_t *job,
                                 const struct ta_step *step, unsigned component)
{
    /* Asked for one step, the controller gives only one of its components. */
    slurm_step_id_t id = {.job_id = job->job_id,
                          .step_id = step->count > 1 ? NO_VAL : step->id,
                          .step_het_comp = NO_VAL};
    job_step_info_response_msg_t *reply = NULL;

#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 11, 0)
    if (slurm_get_job_steps(&id, &reply, SHOW_ALL) || !reply)
#else
    if (slurm_get_job_steps(0, id.job_id, id.step_id, &reply, SHOW_ALL) ||
        !reply)
#endif
        return TA_GPUS_SHARED;
    for (uint32_t i = 0; i < reply->job_step_count; i++) {
        const slurm_step_id_t *found = &reply->job_steps[i].step_id;

        if (found->job_id == id.job_id && found->step_id == step->id &&
            (found->step_het_comp == NO_VAL ||
             found->step_het_comp == component))
            return gpus_of(job, &reply->job_steps[i]);
    }
    return TA_GPUS_SHARED;
}

/* The reply also holds the other tasks of an array, and the other components
 * of a heterogeneous job, each of which is a job to the controller. */
static const job_info_t *ask_for_job(const struct ta_step *step,
                                     unsigned component)
{
    slurm_step_id_t id = {
        .job_id = step->job, .step_id = NO_VAL, .step_het_comp = NO_VAL};
    job_info_msg_t *reply = NULL;

#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(26, 5, 0)
    if (slurm_load_job(&reply, id, SHOW_ALL) || !reply)
#else
    if (slurm_load_job(&reply, id.job_id, SHOW_ALL) || !reply)
#endif
        return NULL;
    for (uint32_t i = 0; i < reply->record_count; i++) {
        const job_info_t *job = &reply->job_array[i];

        if (step->count > 1 && job->het_job_id
                ? job->het_job_offset == step->components[component].group
                : job->job_id == step->job)
            return job;
    }
    return NULL;
}

/* In the copy, which ends before anything needs freeing. */
static void tell(int socket, const struct ta_step *step, unsigned component)
{
    const job_info_t *info = ask_for_job(step, component);
    struct ta_job_facts job = {0};

    if (!info)
        return;
    job.start_s = (uint64_t)info->start_time;
    job.end_s = (uint64_t)info->end_time;
    job.array_job = info->array_job_id;
    job.array_task = info->array_task_id;
    /* An exclusive job has its nodes' GPUs without asking. */
    if (job_asks_for_gpus(info) || ta_move_names_gpus(info->gres_total) ||
        ta_move_names_gpus(info->tres_alloc_str))
        job.gpus = ask_for_gpus(info, step, component);
    send(socket, &job, sizeof(job), MSG_NOSIGNAL);
}

int ta_job_describe(const struct ta_step *step, unsigned component,
                    double limit_s, struct ta_job_facts *result,
                    struct ta_error *err)
{
    double deadline_s = ta_clock_now_s() + limit_s;
    struct ta_process copy;
    struct ta_job_facts told;
    int status = 0;

    if (ta_process_fork(&copy, err))
        return -1;
    if (!copy.id) {
        tell(copy.socket, step, component);
        _exit(0);
    }
    int stop = ta_signals_watch();
    bool interrupted = ta_process_interrupted(&copy, stop, deadline_s);

    if (stop >= 0)
        close(stop);
    if (interrupted)
        status = TA_FAIL(err, TA_ETIMEOUT, "interrupted");
    else if (recv(copy.socket, &told, sizeof(told), MSG_DONTWAIT) ==
             sizeof(told))
        *result = told;
    else
        status = TA_FAIL(err, TA_ESYSTEM,
                         "Slurm's controller did not describe the job%s",
                         ta_clock_passed(deadline_s) ? " in time" : "");
    ta_process_end(&copy, true);
    return status;
}
