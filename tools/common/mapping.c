#include "tools/common/mapping.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/parallel.h"
#include "lib/mapping/algorithm.h"
#include "lib/mpi/exposure.h"
#include "lib/mpi/protect.h"
#include "lib/placement/ranks.h"
#include "lib/profile/profile.h"

#define DEFAULT_MAX_THREADS 8
#define PROGRESS_DELAY_S 1.0
#define PROGRESS_PERIOD_S 0.2

static int join_settings(struct mapping_args *args, struct ta_error *err)
{
    size_t used = 0;

    for (size_t i = 0; i < args->settings.count; i++) {
        const char *setting = args->settings.values[i];
        size_t room = sizeof(args->joined_settings) - used;
        int size = snprintf(args->joined_settings + used, room, "%s%s",
                            i ? "," : "", setting);

        if (!strchr(setting, '='))
            return TA_FAIL(err, TA_EINPUT, "--set takes KEY=VALUE, not '%.60s'",
                           setting);
        if (size < 0 || (size_t)size >= room)
            return TA_FAIL(err, TA_ELIMIT, "the settings are over %zu bytes",
                           sizeof(args->joined_settings) - 1);
        used += (size_t)size;
    }
    return 0;
}

int mapping_options(struct mapping_args *args, struct ta_map_options *options)
{
    unsigned cpus = ta_parallel_cpus();
    struct ta_error err;

    *options = ta_map_defaults();
    if ((args->algorithm && !ta_algorithm_find(args->algorithm, &err)) ||
        (args->objective &&
         ta_objective_parse(args->objective, &options->objective, &err)) ||
        (args->effort &&
         ta_effort_parse(args->effort, &options->effort, &err)) ||
        (args->move && ta_move_parse(args->move, &options->move, &err)) ||
        join_settings(args, &err))
        return cli_usage("%s", err.message);
    if (args->pin && ta_ranks_mark(args->pin, TA_MAX_RANKS, NULL, &err))
        return cli_usage("--pin: %s", err.message);

    if (args->algorithm)
        options->algorithm = args->algorithm;
    if (args->settings.count)
        options->settings = args->joined_settings;
    if (args->time_limit_s > 0)
        options->deadline_s = ta_clock_now_s() + args->time_limit_s;
    options->abandon_scotch = true;
    options->seed = args->seed;
    options->threads = args->threads;
    if (options->threads == 0)
        options->threads =
            cpus < DEFAULT_MAX_THREADS ? cpus : DEFAULT_MAX_THREADS;
    return CLI_OK;
}

static int mark_pins(const char *list, struct problem *problem)
{
    uint32_t ranks = problem->profile->ranks;
    struct ta_error err;
    bool *pinned = ta_alloc(ranks, sizeof(*pinned), &err);
    int status = pinned ? CLI_OK : cli_fail(&err);

    if (pinned && list && ta_ranks_mark(list, ranks, pinned, &err))
        status = cli_usage("--pin: %s", err.message);
    for (uint32_t r = 0; pinned && r < ranks; r++)
        if (pinned[r])
            ta_problem_pin(problem->view, r);
    free(pinned);
    return status;
}

int mapping_prepare(const struct mapping_args *args, struct problem *problem,
                    struct ta_map_options *options)
{
    options->time_model = ta_machine_time_model(problem->machine);
    if (problem->profile->gpus && !args->move)
        options->move = TA_MOVE_NODES;
    return mark_pins(args->pin, problem);
}

void mapping_keep_safe(const struct mapping_args *args,
                       const struct problem *problem,
                       struct ta_map_options *options)
{
    if (args->move || options->move == TA_MOVE_NODES ||
        problem->view->traffic->ranks == problem->view->allocation->nodes)
        return;
    struct ta_exposure exposure = ta_exposure_of_job(
        ta_exposure_of_library(problem->profile->about.mpi_library));

    if (!exposure.faults)
        return;
    options->move = TA_MOVE_NODES;
    cli_note("moving only whole nodes: %s, and in other orders "
             "collectives can return wrong data",
             exposure.cause);
    for (unsigned fault = 1; fault <= exposure.faults; fault <<= 1)
        if (exposure.faults & fault)
            cli_note("to move single ranks, run this before both map and the "
                     "job: %s",
                     ta_protect_command(fault));
}

static void show_progress(void *context, double fraction_done)
{
    struct mapping_progress *progress = context;
    double now_s = ta_clock_now_s();

    if (now_s < progress->next_s)
        return;
    fprintf(stderr, "\rtopoaware: mapping, %3.0f%% after %.0f s",
            100 * fraction_done, now_s - progress->start_s);
    progress->next_s = now_s + PROGRESS_PERIOD_S;
    progress->shown = true;
}

void mapping_watch(struct mapping_progress *progress,
                   struct ta_map_options *options)
{
    double now_s = ta_clock_now_s();

    *progress =
        (struct mapping_progress){now_s, now_s + PROGRESS_DELAY_S, false};
    if (isatty(STDERR_FILENO) && !options->progress && !options->better) {
        options->progress = show_progress;
        options->context = progress;
    }
}

void mapping_unwatch(const struct mapping_progress *progress)
{
    if (progress->shown)
        fputs("\r\033[K", stderr);
}

int mapping_run(const struct problem *problem,
                const struct ta_map_options *options, uint32_t *node_of,
                struct ta_map_result *result, struct ta_error *err)
{
    struct ta_map_options watched = *options;
    struct mapping_progress progress;

    mapping_watch(&progress, &watched);
    int status = ta_map(problem->view, &watched, node_of, result, err);

    mapping_unwatch(&progress);
    return status;
}
