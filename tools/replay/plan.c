#include "tools/replay/plan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/random.h"
#include "lib/mapping/compare.h"
#include "lib/slurm/hostlist.h"
#include "tools/mpi/world.h"

/* Block order on the nodes that we run on, however we were launched. */
static int load_problem(struct problem_args args,
                        const struct ta_placement *hosts,
                        struct problem *problem)
{
    uint32_t count = ta_names_count(hosts->nodes);
    struct ta_buffer nodes = {0};
    struct ta_buffer tasks = {0};
    struct ta_error err;
    const char **names = ta_placement_names(hosts, &err);
    uint32_t *counts = ta_placement_counts(hosts, &err);

    if (!names || !counts || ta_hostlist_compress(names, count, &nodes, &err))
        world_fail(&err);
    ta_counts_write(counts, count, &tasks);
    if (ta_buffer_check(&nodes, &err) || ta_buffer_check(&tasks, &err))
        world_fail(&err);
    args.nodes = nodes.data;
    args.tasks_per_node = tasks.data;

    int status = problem_load(&args, problem);

    ta_buffer_clear(&nodes);
    ta_buffer_clear(&tasks);
    free(names);
    free(counts);
    return status;
}

static int write_agenda(struct plan *plan, double scale)
{
    struct ta_error err;

    if (ta_agenda_write(plan->problem.profile, scale, &plan->agenda, &err))
        return cli_fail(&err);
    plan->sent = ta_agenda_traffic(&plan->agenda, &err);
    return plan->sent ? CLI_OK : cli_fail(&err);
}

static uint32_t *copy_of(const struct plan *plan, const uint32_t *node_of)
{
    uint32_t *copy = world_alloc(plan->agenda.ranks, sizeof(*copy));

    return memcpy(copy, node_of, plan->agenda.ranks * sizeof(*copy));
}

/* Takes node_of over. */
static void add(struct plan *plan, const char *name, uint32_t *node_of)
{
    struct ta_error err;
    struct ta_metrics *metrics = ta_metrics_create(
        plan->sent, plan->problem.view->allocation, node_of, &err);
    struct ta_timed *timed = ta_timings_add(&plan->timings, name, &err);

    if (!metrics || !timed ||
        ta_grow(&plan->node_of, &plan->capacity, plan->timings.count,
                sizeof(*plan->node_of), &err))
        world_fail(&err);
    plan->node_of[plan->timings.count - 1] = node_of;
    for (enum ta_metric m = 0; m < TA_METRICS; m++) {
        timed->metrics[m] = metrics->value[m];
        timed->measured[m] = true;
    }
    ta_metrics_destroy(metrics);
}

static int add_algorithms(struct plan *plan, const struct replay_args *args,
                          const struct ta_map_options *options)
{
    double limit_s = args->mapping.time_limit_s;
    struct ta_error err;
    struct ta_comparison *found =
        ta_compare(plan->problem.view, options,
                   *args->algorithms ? args->algorithms : "block",
                   limit_s > 0 ? limit_s : TA_NO_DEADLINE, &err);
    int status = found ? CLI_OK : cli_fail(&err);

    for (size_t i = 0; found && status == CLI_OK && i < found->count; i++) {
        const struct ta_method *method = &found->methods[i];

        if (method->node_of)
            add(plan, method->name, copy_of(plan, method->node_of));
        else
            status = cli_fail(&method->why_not);
        if (method->cut_short)
            cli_note("warning: the time limit cut %s short, so another run may "
                     "find another placement",
                     method->name);
    }
    ta_comparison_destroy(found);
    return status;
}

/* A file goes by its base name, unless that is another placement's too. */
static const char *name_of(const struct plan *plan,
                           const struct ta_option_list *paths, size_t index)
{
    const char *path = paths->values[index];

    for (size_t i = 0; i < paths->count; i++)
        if (i != index &&
            !strcasecmp(basename(paths->values[i]), basename(path)))
            return path;
    return ta_timings_find(&plan->timings, basename(path)) ? path
                                                           : basename(path);
}

static int add_files(struct plan *plan, const struct ta_option_list *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        const char *name = name_of(plan, paths, i);
        struct ta_placement *rival;

        if (ta_timings_find(&plan->timings, name))
            return cli_failf("two placements would be named %s; give the file "
                             "once, and with its folder",
                             name);
        if (problem_load_rival(&plan->problem, paths->values[i], &rival))
            return CLI_FAILED;
        add(plan, name, copy_of(plan, rival->node_of));
        ta_placement_destroy(rival);
    }
    return CLI_OK;
}

/* From 1 to about most, evenly on a logarithmic scale. */
static uint32_t some(struct ta_random *random, uint32_t most)
{
    return (uint32_t)pow(most + 1.0, ta_random_unit(random));
}

static void swap(uint32_t *items, uint32_t a, uint32_t b)
{
    uint32_t item = items[a];

    items[a] = items[b];
    items[b] = item;
}

static void swap_nodes(const struct plan *plan, struct ta_random *random,
                       uint32_t *node_of)
{
    uint32_t nodes = plan->problem.view->allocation->nodes;
    uint32_t *moved_to = world_alloc(nodes, sizeof(*moved_to));
    uint32_t *counts = world_alloc(nodes, sizeof(*counts));

    for (uint32_t n = 0; n < nodes; n++)
        moved_to[n] = n;
    for (uint32_t r = 0; r < plan->agenda.ranks; r++)
        counts[node_of[r]]++;
    for (uint32_t left = some(random, 2 * nodes); left > 0; left--) {
        uint32_t a = ta_random_below(random, nodes);
        uint32_t b = ta_random_below(random, nodes);

        if (counts[a] == counts[b])
            swap(moved_to, a, b);
    }
    for (uint32_t r = 0; r < plan->agenda.ranks; r++)
        node_of[r] = moved_to[node_of[r]];
    free(moved_to);
    free(counts);
}

/* A fit can tell metrics apart only if they vary apart. Moving whole nodes
 * changes distances alone; moving ranks also changes what leaves a node. */
static void add_samples(struct plan *plan, unsigned samples, uint64_t seed)
{
    size_t sources = plan->timings.count;
    uint32_t ranks = plan->agenda.ranks;

    for (unsigned i = 0; i < samples; i++) {
        struct ta_random random = ta_random_stream(seed, i);
        uint32_t *node_of = copy_of(plan, plan->node_of[i / 3 % sources]);
        char name[32];

        if (i % 3 != 0)
            swap_nodes(plan, &random, node_of);
        for (uint32_t left = i % 3 == 1 ? 0 : some(&random, ranks); left > 0;
             left--) {
            uint32_t rank = ta_random_below(&random, ranks);

            swap(node_of, rank, ta_random_below(&random, ranks));
        }
        snprintf(name, sizeof(name), "sample-%u", i + 1);
        add(plan, name, node_of);
    }
}

int plan_make(struct replay_args *args, const struct ta_placement *hosts,
              struct plan *plan)
{
    struct ta_map_options options;
    int status = mapping_options(&args->mapping, &options);

    if (status == CLI_OK)
        status = load_problem(args->problem, hosts, &plan->problem);
    if (status == CLI_OK)
        status = mapping_prepare(&args->mapping, &plan->problem, &options);
    if (status == CLI_OK)
        status = write_agenda(plan, args->scale);
    if (status != CLI_OK)
        return status;
    snprintf(plan->timings.profile, sizeof(plan->timings.profile), "%s",
             plan->problem.profile_name);
    plan->timings.ranks = hosts->ranks;
    plan->timings.nodes = plan->problem.view->allocation->nodes;
    plan->timings.scale = args->scale;
    status = add_algorithms(plan, args, &options);
    if (status == CLI_OK)
        status = add_files(plan, &args->placements);
    if (status == CLI_OK)
        add_samples(plan, args->samples, options.seed);
    return status;
}

void plan_clear(struct plan *plan)
{
    for (size_t i = 0; i < plan->timings.count; i++)
        free(plan->node_of[i]);
    free(plan->node_of);
    ta_timings_clear(&plan->timings);
    ta_traffic_destroy(plan->sent);
    ta_agenda_clear(&plan->agenda);
    problem_clear(&plan->problem);
}
