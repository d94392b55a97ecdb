#include "tools/common/measuring.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"

#define MPI_OPTION(name)                                                       \
    {                                                                          \
        "mpi", "NAME", "openmpi or mpich (default: what suits the launcher)",  \
            .text = (name)                                                     \
    }

static void parse_copy(const struct ta_usage *usage, int argc, char **argv)
{
    struct ta_error err;
    char **copy = ta_copy(argv, (size_t)argc + 1, sizeof(*argv), &err);

    if (!copy)
        exit(cli_fail(&err));
    cli_parse(usage, argc, copy);
    free(copy);
}

void replay_parse(int argc, char **argv, struct replay_args *args)
{
    const struct ta_option options[] = {
        PROFILE_OPTION(&args->problem),
        MACHINE_OPTIONS(&args->problem),
        {"algorithms", "LIST",
         "whose placements to time against block, parted by commas (default: "
         "auto, unless there is a --placement)",
         .text = &args->algorithms},
        {"placement", "FILE",
         "also time this one, in any format that map writes; may be repeated",
         .list = &args->placements},
        {"samples", "N", "also time N random variations, for topoaware fit",
         .count = &args->samples, .max = 1000},
        {"rounds", "N", "how often to time each placement (default: 10)",
         .count = &args->rounds, .min = 1, .max = 1000},
        {"scale", "FRACTION", "send this part of the traffic (default: 1)",
         .real = &args->scale, .min = 1e-12, .max = 1e6},
        SEARCH_OPTIONS(&args->mapping),
        CLI_JSON_OPTION(&args->json),
        {"csv", NULL, "print CSV, a row for each round", .flag = &args->csv},
        CLI_OUTPUT_OPTION(&args->output),
        MPI_OPTION(&args->mpi),
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware replay",
        .summary = "Time a profile's traffic under several placements.",
        .options = options,
        .notes = "Start it as you would the application, with a task for each "
                 "rank:\n  srun --mpi=pmix -N 8 -n 32 topoaware replay "
                 "--profile lj32 --scale 0.1\n"};

    *args = (struct replay_args){.rounds = 10, .scale = 1};
    parse_copy(&usage, argc, argv);
    if (args->json && args->csv)
        exit(cli_usage("choose one of --json and --csv"));
    if (!args->algorithms)
        args->algorithms = args->placements.count ? "" : "auto";
}

void probe_parse(int argc, char **argv, struct probe_args *args)
{
    const struct ta_option options[] = {
        {"bytes", "N", "of the message that finds bandwidth (default: 1048576)",
         .count = &args->bytes, .min = 1024, .max = 1073741824},
        {"repeats", "N", "keep the best of N round trips (default: 5)",
         .count = &args->repeats, .min = 1, .max = 1000},
        {"rounds", "N",
         "at most; in each, a node measures with one other (default: 128)",
         .count = &args->rounds, .min = 2, .max = 4096},
        CLI_JSON_OPTION(&args->json),
        CLI_OUTPUT_OPTION(&args->output),
        MPI_OPTION(&args->mpi),
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware probe",
        .summary = "Measure the network, and write a machine file with the "
                   "switch groups it shows.",
        .options = options,
        .notes = "Start two tasks on each node, to measure inside nodes too:\n"
                 "  srun --mpi=pmix -N 8 --ntasks-per-node 2 topoaware probe "
                 "-o machine.yaml\n"};

    *args = (struct probe_args){.bytes = 1048576, .repeats = 5, .rounds = 128};
    parse_copy(&usage, argc, argv);
}

static bool any_is_set(const char *const *names)
{
    for (; *names; names++)
        if (getenv(*names))
            return true;
    return false;
}

static int become(const char *name, const char *mpi, char **argv)
{
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "%s/%s-%s", TA_PKGLIBEXECDIR, name, mpi);
    execv(path, argv);
    return errno;
}

int measuring_exec(const char *name, const char *mpi, char **argv)
{
    static const char *const pmix[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK",
                                       NULL};
    static const char *const pmi[] = {"PMI_RANK",          "PMI_FD",
                                      "PMI_PORT",          "PMI_CONTROL_PORT",
                                      "PMI_SHARED_SECRET", NULL};
    bool named = mpi != NULL;

    if (named && strcmp(mpi, "openmpi") != 0 && strcmp(mpi, "mpich") != 0)
        return cli_usage("--mpi takes openmpi or mpich, not '%.60s'", mpi);
    if (!named && !any_is_set(pmix) && !any_is_set(pmi))
        return cli_usage("%s is an MPI program: start it with srun --mpi=pmix, "
                         "srun --mpi=pmi2 or mpirun",
                         name);
    if (!named)
        mpi = any_is_set(pmix) ? "openmpi" : "mpich";

    int cause = become(name, mpi, argv);

    /* Either library can be built for either kind of launcher. */
    if (cause == ENOENT && !named)
        cause = become(name, any_is_set(pmix) ? "mpich" : "openmpi", argv);
    if (cause == ENOENT)
        return cli_failf("%s is not installed for %s; configure topoaware "
                         "--with-%s",
                         name, mpi, mpi);
    return cli_failf("cannot start %s for %s: %s", name, mpi, strerror(cause));
}

int measuring_output(struct ta_buffer *text, const char *path)
{
    struct ta_buffer spare = {0};
    struct ta_error err;

    if (ta_buffer_check(text, &err) || !path || !strcmp(path, "-"))
        return cli_output(text, path);
    ta_buffer_add(&spare, text->data, text->size);

    int status = cli_output(text, path);

    if (status != CLI_OK)
        cli_output(&spare, NULL);
    ta_buffer_clear(&spare);
    return status;
}
