#include "tools/common/problem.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/machine/scontrol.h"
#include "lib/placement/formats.h"
#include "lib/profile/load.h"
#include "lib/slurm/hostlist.h"

#define SCONTROL_LIMIT_S 60

/* NULL if it is unset or empty. */
static const char *variable(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? value : NULL;
}

static const char *profile_name(const struct problem_args *args)
{
    return args->profile ? args->profile : variable("TOPOAWARE_PROFILE");
}

static const char *machine_name(const struct problem_args *args)
{
    if (args->machine)
        return args->machine;
    return variable("SLURM_JOB_NODELIST") ? "slurm" : NULL;
}

static int require_profile(const struct problem_args *args)
{
    return profile_name(args) ? CLI_OK : cli_usage("--profile is missing");
}

static int require_machine(const struct problem_args *args)
{
    if (machine_name(args))
        return CLI_OK;
    return cli_usage("--machine is needed outside a Slurm job");
}

static int read_profile(const struct problem_args *args, uint32_t ranks,
                        struct problem *problem)
{
    struct ta_warnings warnings = {0};
    struct ta_error err;

    ta_profile_destroy(problem->profile);
    problem->profile_name = profile_name(args);
    problem->profile =
        ta_profile_load(problem->profile_name, ranks, &warnings, &err);
    cli_warnings(&warnings);
    return problem->profile ? CLI_OK : cli_fail(&err);
}

static int require_ranks(const struct problem *problem)
{
    if (problem->profile->ranks)
        return CLI_OK;
    return cli_usage("%s fits many rank counts; give one, with "
                     "--tasks-per-node",
                     problem->profile_name);
}

int problem_load_profile(const struct problem_args *args, uint32_t ranks,
                         struct problem *problem)
{
    int status = require_profile(args);

    if (status == CLI_OK)
        status = read_profile(args, ranks, problem);
    return status == CLI_OK ? require_ranks(problem) : status;
}

/* Like ta_machine_load(), from the running Slurm. */
static struct ta_machine *ask_slurm(struct ta_machine_options options,
                                    struct ta_warnings *warnings,
                                    struct ta_error *err)
{
    struct ta_scontrol answer = {0};
    struct ta_machine *machine = NULL;
    char topology[TA_MAX_NAME_BYTES + 1];

    if (ta_scontrol_read(NULL, ta_clock_now_s() + SCONTROL_LIMIT_S, &answer,
                         err)) {
        ta_error_prefix(err,
                        "cannot get Slurm's topology (--machine takes a file)");
    } else if (answer.text.size == 0) {
        ta_error_set(err, TA_EUNSUPPORTED, "Slurm has no topology");
    } else {
        ta_scontrol_topology_of(answer.partitions.data,
                                variable("SLURM_JOB_PARTITION"), topology);
        if (!options.topology && *topology)
            options.topology = topology;
        if (!options.topology && answer.unsure)
            ta_warn(warnings, TA_SCONTROL_UNSURE "; --topology picks another");
        machine = ta_machine_parse(answer.text.data, answer.text.size,
                                   "Slurm's topology", &options, warnings, err);
    }
    ta_scontrol_clear(&answer);
    return machine;
}

int problem_load_machine(const struct problem_args *args,
                         struct problem *problem)
{
    const char *name = machine_name(args);
    struct ta_warnings warnings = {0};
    struct ta_error err;

    if (!name)
        return require_machine(args);
    if (strcmp(name, "none") == 0)
        return CLI_OK;
    if (strcmp(name, "slurm") == 0)
        problem->machine = ask_slurm(args->machine_options, &warnings, &err);
    else
        problem->machine =
            ta_machine_load(name, &args->machine_options, &warnings, &err);
    cli_warnings(&warnings);
    if (problem->machine)
        return CLI_OK;
    if (err.code != TA_EUNSUPPORTED)
        return cli_fail(&err);
    cli_note("warning: %s; taking all nodes to be under one switch",
             err.message);
    return CLI_OK;
}

/* The options' nodes and counts, or else those of the surrounding job. */
static struct ta_job choose_job(const struct problem_args *args)
{
    struct ta_job job = {args->nodes, args->tasks_per_node, false};

    if (job.nodes)
        return job;
    job.nodes = variable("SLURM_JOB_NODELIST");
    job.assumed = job.nodes && !job.counts;
    /* Unless the job asked for tasks, Slurm's counts are merely its CPUs. */
    if (job.assumed && variable("SLURM_NTASKS"))
        job.counts = variable("SLURM_TASKS_PER_NODE");
    return job;
}

static int place_in_block(const struct ta_job *job, uint32_t ranks,
                          struct problem *problem)
{
    struct ta_error err;

    problem->placement =
        ta_placement_block(job->nodes, job->counts, ranks, &err);
    if (problem->placement)
        return CLI_OK;
    return cli_failf("nodes %.60s: %s", job->nodes, err.message);
}

static int load_ranks(const struct problem_args *args, struct ta_job job,
                      struct problem *problem)
{
    struct ta_error err;

    if (!args->hostfile && !job.counts) {
        int status = read_profile(args, 0, problem);

        if (status != CLI_OK)
            return status;
        uint32_t ranks = problem->profile->ranks;

        if (ranks == 0 && job.assumed)
            job.counts = variable("SLURM_TASKS_PER_NODE");
        if (!job.counts) {
            status = require_ranks(problem);
            return status ? status : place_in_block(&job, ranks, problem);
        }
    }
    if (!args->hostfile)
        return place_in_block(&job, 0, problem);
    problem->placement = ta_placement_load(args->hostfile, &job, &err);
    return problem->placement ? CLI_OK : cli_fail(&err);
}

static int make_view(struct problem *problem)
{
    struct ta_warnings warnings = {0};
    struct ta_error err;

    problem->node_names = ta_placement_names(problem->placement, &err);
    if (problem->node_names)
        problem->view =
            ta_problem_create_unpriced(problem->profile, problem->machine,
                                       problem->placement, &warnings, &err);
    cli_warnings(&warnings);
    return problem->view ? CLI_OK : cli_fail(&err);
}

int problem_load_baseline(const struct problem_args *args,
                          struct problem *problem)
{
    struct ta_job job = choose_job(args);

    if (require_profile(args) || require_machine(args))
        return CLI_USAGE;
    if (!job.nodes && !args->hostfile)
        return cli_usage("--hostfile or --nodes is needed outside a Slurm job");
    if (!job.nodes && job.counts)
        return cli_usage("--tasks-per-node needs --nodes");
    return load_ranks(args, job, problem);
}

int problem_load_unpriced(const struct problem_args *args,
                          struct problem *problem)
{
    int status = CLI_OK;

    if (!problem->profile || !problem->profile->ranks)
        status = problem_load_profile(args, problem->placement->ranks, problem);
    if (status == CLI_OK)
        status = problem_load_machine(args, problem);
    return status == CLI_OK ? make_view(problem) : status;
}

int problem_price(struct problem *problem)
{
    struct ta_error err;

    return ta_problem_price(problem->view, problem->profile, TA_NO_DEADLINE,
                            &err)
               ? cli_fail(&err)
               : CLI_OK;
}

int problem_load(const struct problem_args *args, struct problem *problem)
{
    int status = problem_load_baseline(args, problem);

    if (status == CLI_OK)
        status = problem_load_unpriced(args, problem);
    return status == CLI_OK ? problem_price(problem) : status;
}

int problem_load_rival(const struct problem *problem, const char *path,
                       struct ta_placement **rival)
{
    uint32_t nodes = problem->view->allocation->nodes;
    struct ta_buffer names = {0};
    struct ta_buffer tasks = {0};
    struct ta_error err;
    uint32_t *counts = ta_placement_counts(problem->placement, &err);

    *rival = NULL;
    if (counts)
        ta_counts_write(counts, nodes, &tasks);
    if (counts && ta_buffer_check(&tasks, &err) == 0 &&
        ta_hostlist_compress(problem->node_names, nodes, &names, &err) == 0 &&
        ta_buffer_check(&names, &err) == 0) {
        struct ta_job job = {names.data, tasks.data, false};

        *rival = ta_placement_load(path, &job, &err);
    }
    ta_buffer_clear(&names);
    ta_buffer_clear(&tasks);
    free(counts);
    return *rival ? CLI_OK : cli_fail(&err);
}

void problem_clear(struct problem *problem)
{
    ta_problem_destroy(problem->view);
    free(problem->node_names);
    ta_placement_destroy(problem->placement);
    ta_machine_destroy(problem->machine);
    ta_profile_destroy(problem->profile);
    *problem = (struct problem){0};
}
