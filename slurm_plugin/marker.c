#include "slurm_plugin/marker.h"

#include <pthread.h>
#include <slurm/slurm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "slurm_plugin/env.h"
#include "slurm_plugin/imports.h"

#define JOB TA_ENV_PREFIX "JOB"
#define UNSTAMPED "new"
#define DISTRIBUTION "TOPOAWARE_DISTRIBUTION"

/* SLURM_TOPOAWARE_PROFILE for TOPOAWARE_PROFILE, with _N for later groups. */
static struct ta_env_name name_of(const char *variable, unsigned group)
{
    struct ta_env_name name;

    snprintf(name.text, sizeof(name.text), "SLURM_%s", variable);
    return group ? ta_env_numbered(name.text, group) : name;
}

static const char *read_value(const char *variable, unsigned group)
{
    const char *value = getenv(name_of(variable, group).text);

    return value ? strdup(value) : NULL;
}

void ta_marker_read(struct ta_marker *marker)
{
    const char *stamp = getenv(JOB);
    const char *job = getenv("SLURM_JOB_ID");
    unsigned groups = getenv("SLURM_HET_SIZE") ? TA_MAX_GROUPS : 1;

    if (!stamp || !job || strcmp(stamp, job) != 0)
        return;
    for (unsigned group = 0; group < groups; group++) {
        struct ta_choice *choice = &marker->group[group];

        choice->distribution = read_value(DISTRIBUTION, group);
        for (int option = 0; option < TA_PLUGIN_OPTIONS; option++)
            choice->option[option] =
                read_value(ta_plugin_option_variable(option), group);
    }
}

static void write_value(const char *variable, unsigned group, const char *value)
{
    if (value) {
        ta_env_set(NULL, name_of(variable, group).text, value);
        ta_env_set(NULL, JOB, UNSTAMPED);
    }
}

void ta_marker_write(const struct ta_marker *marker)
{
    ta_env_unset_all(TA_ENV_PREFIX);
    for (unsigned group = 0; group < TA_MAX_GROUPS; group++) {
        const struct ta_choice *choice = &marker->group[group];

        write_value(DISTRIBUTION, group, choice->distribution);
        for (int option = 0; option < TA_PLUGIN_OPTIONS; option++)
            write_value(ta_plugin_option_variable(option), group,
                        choice->option[option]);
    }
}

static void drop_block(spank_t remote)
{
    const char *for_sbatch = ta_env_get(remote, TA_SBATCH_DISTRIBUTION);
    bool any = false;

    for (unsigned group = 0; group < TA_MAX_GROUPS; group++) {
        if (ta_env_get(remote, name_of(DISTRIBUTION, group).text)) {
            ta_env_set(remote,
                       ta_env_of_group(TA_SLURM_DISTRIBUTION, group).text,
                       NULL);
            any = true;
        }
    }
    if (!any)
        return;
    /* Left in place, it would override the #SBATCH lines of other jobs. */
    if (for_sbatch && strncmp(for_sbatch, "block", strlen("block")) == 0)
        ta_env_set(remote, TA_SBATCH_DISTRIBUTION, NULL);
    ta_env_set(remote, TA_SLURM_DISTRIBUTION, NULL);
}

void ta_marker_stamp(spank_t remote)
{
    const char *stamp = ta_env_get(remote, JOB);

    if (!stamp || strcmp(stamp, UNSTAMPED) != 0)
        return;

    const char *job = ta_env_get(remote, "SLURM_JOB_ID");

    if (job && ta_env_set(remote, JOB, job))
        drop_block(remote);
}

/* An earlier fork may have stamped the id of a job that salloc runs inside. */
static void stamp_again(void)
{
    if (getenv(JOB) && ta_env_set(NULL, JOB, UNSTAMPED))
        ta_marker_stamp(NULL);
}

void ta_marker_stamp_at_fork(void)
{
    pthread_atfork(stamp_again, NULL, NULL);
}

static bool is_ours(const char *entry)
{
    return strncmp(entry, TA_ENV_PREFIX, strlen(TA_ENV_PREFIX)) == 0;
}

/* The job's environment with this process's marker. The strings are shared. */
static char **with_marker(const job_desc_msg_t *job, uint32_t *count)
{
    size_t room = job->env_size + 1;

    for (char **entry = environ; *entry; entry++)
        room++;

    char **entries = ta_alloc(room, sizeof(*entries), NULL);

    if (!entries)
        return NULL;
    *count = 0;
    for (uint32_t i = 0; i < job->env_size; i++)
        if (!is_ours(job->environment[i]))
            entries[(*count)++] = job->environment[i];
    for (char **entry = environ; *entry; entry++)
        if (is_ours(*entry))
            entries[(*count)++] = *entry;
    return entries;
}

/* The names of Slurm's list types differ between releases, hence void. */
static int submit_with_marker(void *jobs, submit_response_msg_t **response)
{
    void *iterator = slurm_list_iterator_create(jobs);
    job_desc_msg_t *first = slurm_list_next(iterator);
    char **environment = first->environment;
    uint32_t size = first->env_size;
    uint32_t count = 0;
    char **entries = with_marker(first, &count);

    slurm_list_iterator_destroy(iterator);
    if (entries) {
        first->environment = entries;
        first->env_size = count;
    }

    int status = slurm_submit_batch_het_job(jobs, response);

    first->environment = environment;
    first->env_size = size;
    free(entries);
    return status;
}

void ta_marker_complete_at_submit(void)
{
    if (getenv(JOB))
        ta_imports_redirect("slurm_submit_batch_het_job",
                            TA_ANY_FUNCTION(submit_with_marker));
}
