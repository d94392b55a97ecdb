#include "slurm_plugin/choose.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "lib/launch/move.h"
#include "lib/launch/trial.h"
#include "slurm_plugin/distribution.h"
#include "slurm_plugin/env.h"
#include "slurm_plugin/marker.h"

static struct ta_command_line command_line;
static bool hooked;
static bool in_sbatch;
static bool in_het_job;
static const char *own_job; /* the one that srun runs in */
static struct ta_wish environment;
static struct ta_wish group_environment[TA_MAX_GROUPS];
static struct ta_marker inherited; /* from the job that srun runs in */
static struct ta_marker outgoing;

/* glibc gives a library's constructors the program's arguments. */
__attribute__((constructor)) static void note_arguments(int argc, char **argv)
{
    command_line = (struct ta_command_line){.argc = argc, .argv = argv};
}

static struct ta_wish first_said(struct ta_wish first, struct ta_wish second)
{
    return first.answer != TA_UNSAID ? first : second;
}

static void start_srun(void)
{
    const char *job = getenv("SLURM_JOB_ID");

    if (!job)
        job = getenv("SLURM_JOBID");
    own_job = job ? strdup(job) : NULL;
    in_het_job = getenv("SLURM_HET_SIZE") != NULL;
    ta_marker_read(&inherited);
    outgoing = inherited;
    environment = ta_distribution_take(TA_SLURM_DISTRIBUTION);
    for (unsigned group = 0; group < TA_MAX_GROUPS; group++) {
        struct ta_env_name own = ta_env_of_group(TA_SLURM_DISTRIBUTION, group);
        const char *of_job = inherited.group[group].distribution;

        group_environment[group] = ta_distribution_take(own.text);
        /* Put back what the stamp took away, for its lower levels. */
        if (of_job && environment.answer == TA_UNSAID)
            setenv(in_het_job ? own.text : TA_SLURM_DISTRIBUTION, of_job, 0);
    }
}

void ta_choose_start(bool hook)
{
    bool in_srun = spank_context() == S_CTX_LOCAL;

    /* Sites rename the real command when they put a wrapper in its place. */
    in_sbatch = !in_srun && !strstr(program_invocation_short_name, "salloc");
    if (in_srun)
        start_srun();
    else if (in_sbatch)
        environment = ta_distribution_take(TA_SBATCH_DISTRIBUTION);
    else
        ta_marker_stamp_at_fork();
    ta_env_unset_all(TA_ENV_PREFIX);
    hooked = hook && ta_distribution_hook(in_sbatch);
}

void ta_choose_for_job(spank_t spank)
{
    static unsigned group;
    struct ta_wish options;
    struct ta_wish script;

    if (group == TA_MAX_GROUPS)
        return;

    struct ta_choice *choice = &outgoing.group[group];

    ta_distribution_collect(&options, &script);
    choice->distribution =
        first_said(options, first_said(environment, script)).distribution;
    ta_plugin_options_collect(spank, choice);
    ta_marker_write(&outgoing);
    if (in_sbatch && group > 0)
        ta_marker_complete_at_submit();
    group++;
}

static bool is_other_job(const char *job)
{
    return job && (!own_job || strcmp(job, own_job) != 0);
}

static bool is_list(const char *binding, const char *variable)
{
    return ta_move_is_list(binding ? binding : getenv(variable));
}

struct ta_component ta_choose_for_step(spank_t spank)
{
    struct ta_segment segment = ta_command_line_next(&command_line, optind);
    struct ta_component component = {
        .group = segment.group,
        .command = segment.command,
        .is_async = segment.is_async,
        .folder = segment.folder ? segment.folder : getenv("SLURM_WORKING_DIR"),
        .job = segment.job ? segment.job : own_job,
        .binds_by_list = is_list(segment.cpu_bind, "SLURM_CPU_BIND") ||
                         is_list(segment.mem_bind, "SLURM_MEM_BIND")};
    struct ta_wish wish;
    struct ta_wish unused;

    ta_distribution_collect(&wish, &unused);
    if (!hooked && segment.has_distribution && wish.answer == TA_UNSAID)
        wish.answer = TA_UNWANTED;
    wish = first_said(
        wish, first_said(group_environment[segment.group], environment));

    if (is_other_job(segment.job))
        outgoing = (struct ta_marker){0};
    else
        component.choice = inherited.group[in_het_job ? segment.group : 0];
    if (wish.answer != TA_UNSAID)
        component.choice.distribution = wish.distribution;
    /* A distribution of the user's own may have lower levels. */
    if (!component.choice.distribution && ta_trial_role())
        component.choice.distribution =
            wish.answer == TA_UNWANTED ? "block:*" : "block";
    ta_plugin_options_collect(spank, &component.choice);

    if (wish.answer == TA_UNWANTED)
        for (unsigned group = 0; group < TA_MAX_GROUPS; group++)
            outgoing.group[group].distribution = NULL;
    outgoing.group[segment.group] = component.choice;
    ta_marker_write(&outgoing);
    return component;
}
