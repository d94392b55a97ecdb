/* srun with no plugin: the distribution `arbitrary` gives the order. */
#include <argz.h>
#include <string.h>

#include "lib/slurm/pmi_map.h"
#include "tools/topoaware/run/job.h"
#include "tools/topoaware/run/launchers.h"

#define EXPORT "--export"

/* An option whose value is optional takes it only after =, so it has 0 here. */
static const struct option_row options[] = {
    {OPTION_COUNT, 1, "n ntasks"},
    {OPTION_LAYOUT, 1,
     "N nodes ntasks-per-node tasks-per-node w nodelist x exclude r relative"},
    {OPTION_PLACES, 1, "m distribution F nodefile"},
    {OPTION_FOLDER, 1, "D chdir"},
    {OPTION_EFFECT, 1,
     "o output e error i input open-mode prolog epilog task-prolog task-epilog "
     "profile acctg-freq bcast-exclude container container-image "
     "container-mounts container-workdir container-name container-save "
     "container-env"},
    {OPTION_EFFECT, 0,
     "multi-prog pty u unbuffered bcast compress send-libs container-writable "
     "container-readonly container-remap-root no-container-remap-root "
     "container-mount-home no-container-mount-home container-entrypoint "
     "no-container-entrypoint"},
    {OPTION_KEEP, 1,
     "c cpus-per-task cpu-bind cpu_bind mem-bind cpu-freq hint mpi export "
     "threads-per-core ntasks-per-core ntasks-per-socket sockets-per-node "
     "cores-per-socket B extra-node-info mem mem-per-cpu mem-per-gpu gres "
     "gres-flags G gpus gpus-per-node gpus-per-task gpus-per-socket gpu-bind "
     "gpu-freq cpus-per-gpu ntasks-per-gpu tres-per-task tres-bind J job-name "
     "t time W wait A account p partition q qos C constraint comment network "
     "signal msg-timeout slurmd-debug T threads"},
    {OPTION_KEEP, 0,
     "l label K kill-on-bad-exit k no-kill Q quiet v verbose O overcommit s "
     "oversubscribe overlap exact exclusive whole E preserve-env propagate "
     "resv-ports X disable-status quit-on-interrupt I immediate"},
    {0},
};

static bool is_srun(const char *path, const char *folder)
{
    (void)folder;
    return strcmp(basename(path), "srun") == 0;
}

/* As srun works its binding out from the options and the job's variables. */
static enum ta_gpus gpus_of(const struct command *command)
{
    const char *gres = command_value(command, "gres", "");
    const char *bind = command_value(command, "tres-bind", "SLURM_TRES_BIND");
    const char *how = command_value(command, "gpu-bind", "SLURM_GPU_BIND");
    const char *sharing =
        command_value(command, "ntasks-per-gpu", "SLURM_NTASKS_PER_GPU");

    if (gres && strcasecmp(gres, "none") == 0)
        return TA_GPUS_NONE;
    if (bind && strstr(bind, "gpu:"))
        how = strstr(bind, "gpu:") + strlen("gpu:");
    if (how)
        return ta_move_gpus_bound(how);
    if (command_value(command, "gpus-per-task", "SLURM_GPUS_PER_TASK") ||
        ta_move_names_gpus(
            command_value(command, "tres-per-task", "SLURM_TRES_PER_TASK")) ||
        (sharing && strcmp(sharing, "1") == 0))
        return TA_GPUS_OWN;
    return TA_GPUS_SHARED;
}

/* What follows "NAME = " at the start of a line of `scontrol show config`. */
static const char *setting_of(const char *config, const char *name)
{
    const char *at = strstr(config, name);

    return at ? at + strlen(name) + strspn(at + strlen(name), " =") : "";
}

static int inspect_pmi(const struct command *command, const char *config,
                       struct launcher_facts *facts, struct ta_error *err)
{
    const char *type = command_value(command, "mpi", "SLURM_MPI_TYPE");

    if (!type)
        type = setting_of(config, "\nMpiDefault ");
    if (strncmp(type, "cray", 4) == 0)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "only the plugin can order ranks for Cray MPICH");
    if (strncmp(type, "pmix", 4) == 0) {
        facts->pmi = "pmix";
        facts->pmi_bytes = TA_PMIX_MAP_BYTES;
    } else if (strncmp(type, "pmi2", 4) == 0) {
        facts->pmi = "pmi2";
        facts->pmi_bytes = TA_PMI2_MAP_BYTES;
        if (strverscmp(setting_of(config, "\nSLURM_VERSION "), "24.05") < 0)
            return TA_FAIL(err, TA_EUNSUPPORTED,
                           "before Slurm 24.05, an order would turn MPI's "
                           "shared memory off under --mpi=pmi2; use mpiexec");
    }
    return 0;
}

static int inspect(struct command *command, const char *folder,
                   double deadline_s, struct launcher_facts *facts,
                   struct ta_error *err)
{
    const char *distribution = command_value(command, "", "SLURM_DISTRIBUTION");
    const char *nodes = command_value(command, "w nodelist", "");
    struct ta_buffer config = {0};

    (void)folder;
    if (command->part_count > 1)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "only the plugin can order a heterogeneous step");
    if (distribution && strcmp(distribution, "topoaware") != 0)
        return TA_FAIL(err, TA_EINPUT,
                       "SLURM_DISTRIBUTION places the ranks already");
    if (command_value(command, "", "SLURM_HOSTFILE"))
        return TA_FAIL(err, TA_EINPUT,
                       "SLURM_HOSTFILE places the ranks already");
    facts->picks_nodes = !nodes && !command_value(command, "r relative", "");
    facts->gpus = gpus_of(command);
    facts->binds_by_list =
        ta_move_is_list(
            command_value(command, "cpu-bind cpu_bind", "SLURM_CPU_BIND")) ||
        ta_move_is_list(command_value(command, "mem-bind", "SLURM_MEM_BIND"));

    bool failed = job_scontrol("config", NULL, deadline_s, &config, err) ||
                  inspect_pmi(command, config.data, facts, err);

    ta_buffer_clear(&config);
    return failed ? -1 : 0;
}

static void order(const struct command *command,
                  const struct launcher_facts *facts,
                  const struct layout *layout, const uint32_t *slot_of,
                  struct launch *launch)
{
    struct ta_buffer hosts = {0};

    (void)command;
    (void)facts;
    layout_write_hosts(layout, slot_of, &hosts);
    launch_add(launch, "--distribution=arbitrary");
    launch_add(launch, "--nodelist=%s", launch_file(launch, &hosts));
}

/* The word that has the value of the first --export, or NULL. */
static char *find_export(const struct launch *launch)
{
    char *value = NULL;

    for (char *word = launch->words.at;
         (word = launch_next(&launch->words, word));) {
        if (strncmp(word, EXPORT "=", sizeof(EXPORT)) == 0)
            value = word;
        else if (strcmp(word, EXPORT) == 0)
            value = launch_next(&launch->words, word);
        if (value)
            break;
    }
    return value;
}

static bool assigns(const char *list, const char *name)
{
    struct ta_span rest = ta_span_of(list);
    struct ta_span entry;

    while (ta_span_word(&rest, ",", &entry))
        if (ta_span_starts(entry, name) && entry.at[strlen(name)] == '=')
            return true;
    return false;
}

/* Unless it starts with ALL, the list names every variable that tasks get. */
static void forward(const char *folder, struct launch *launch)
{
    char *word = find_export(launch);
    size_t start = word && *word == '-' ? sizeof(EXPORT) : 0;
    const char *old =
        word ? word + start : launch_get(launch, "SLURM_EXPORT_ENV");
    struct ta_buffer list = {0};

    (void)folder;
    /* srun's own environment may outrank a value in the list. */
    for (char *name = NULL;
         word && (name = launch_next(&launch->needed, name));)
        if (assigns(old, name) && !getenv(name))
            launch_set(launch, name, NULL);
    if (!old || strncasecmp(old, "ALL", 3) == 0)
        return;
    ta_buffer_add(&list, word, start);
    if (strcasecmp(old, "NONE") != 0)
        ta_buffer_printf(&list, "%s,", old);
    for (char *name = NULL; (name = launch_next(&launch->needed, name));)
        if (!word || !assigns(old, name))
            ta_buffer_printf(&list, "%s,", name);
    if (!ta_buffer_check(&list, &launch->failure)) {
        ta_buffer_truncate(&list, list.size - 1);
        if (word) {
            word = launch_insert(launch, word, list.data);
            argz_delete(&launch->words.at, &launch->words.size, word);
        } else {
            launch_set(launch, "SLURM_EXPORT_ENV", list.data);
        }
    }
    ta_buffer_clear(&list);
}

const struct launcher launcher_srun = {
    .is_at = is_srun,
    .options = options,
    .rank_variable = "SLURM_PROCID",
    .size_variable = "SLURM_STEP_NUM_TASKS",
    .effect_variables = "SLURM_STDOUTMODE= SLURM_STDERRMODE= SLURM_PROLOG= "
                        "SLURM_EPILOG= SLURM_TASK_PROLOG= SLURM_TASK_EPILOG= "
                        "SLURM_BCAST SRUN_OUTPUT= SRUN_ERROR= SRUN_CONTAINER",
    .layout_variables = "SLURM_NTASKS_PER_NODE=",
    .inspect = inspect,
    .order = order,
    .forward = forward,
};
