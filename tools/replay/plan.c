#include "tools/replay/plan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/hostlist.h"
#include "lib/base/random.h"
#include "tools/world/roster.h"

/* Block order on the nodes that we run on, however we were launched. */
static int load_problem(struct problem_args args,
                        const struct ta_placement *roster,
                        struct problem *problem)
{
    uint32_t count = ta_names_count(roster->nodes);
    struct ta_buffer nodes = {0};
    struct ta_buffer tasks = {0};
    struct ta_error err;
    const char **names = ta_placement_names(roster, &err);
    uint32_t *counts = ta_placement_counts(roster, &err);

    if (!names || !counts || ta_hostlist_compress(names, count, &nodes, &err))
        roster_fail(&err);
    ta_counts_write(counts, count, &tasks);
    if (ta_buffer_check(&nodes, &err) || ta_buffer_check(&tasks, &err))
        roster_fail(&err);
    args.nodes = nodes.data;
    args.tasks_per_node = tasks.data;

    int status = problem_load(&args, problem);

    ta_buffer_clear(&nodes);
    ta_buffer_clear(&tasks);
    free(names);
    free(counts);
    return status;
}

static int write_script(struct plan *plan, double scale)
{
    const struct ta_profile *profile = plan->problem.profile;
    double sizes[TA_SIZE_BINS] = {0};
    struct ta_error err;

    for (int kind = 0; kind < TA_KINDS; kind++)
        for (int bin = 0; bin < TA_SIZE_BINS; bin++)
            sizes[bin] += profile->kind[kind].weight *
                          (double)profile->kind[kind].sizes[bin];
    if (ta_script_write(plan->problem.traffic, sizes, scale, &plan->script,
                        &err))
        return cli_fail(&err);
    plan->sent = ta_script_traffic(&plan->script, &err);
    return plan->sent ? CLI_OK : cli_fail(&err);
}

static uint32_t *copy_of(const struct plan *plan, const uint32_t *node_of)
{
    uint32_t *copy = roster_alloc(plan->script.ranks, sizeof(*copy));

    return memcpy(copy, node_of, plan->script.ranks * sizeof(*copy));
}

/* Takes node_of over. */
static void add(struct plan *plan, const char *name, uint32_t *node_of)
{
    struct ta_error err;
    struct ta_metrics *metrics =
        ta_metrics_create(plan->sent, plan->problem.allocation, node_of, &err);
    struct ta_timed *timed = ta_timings_add(&plan->timings, name, &err);

    if (!metrics || !timed ||
        ta_grow(&plan->node_of, &plan->capacity, plan->timings.count,
                sizeof(*plan->node_of), &err))
        roster_fail(&err);
    plan->node_of[plan->timings.count - 1] = node_of;
    for (enum ta_metric m = 0; m < TA_METRICS; m++) {
        timed->metrics[m] = metrics->value[m];
        timed->measured[m] = true;
    }
    ta_metrics_destroy(metrics);
}

static int add_algorithms(struct plan *plan, const struct replay_args *args,
                          struct ta_map_options options)
{
    struct ta_span rest = ta_span_of(args->algorithms);
    struct ta_span word;

    while (ta_span_word(&rest, ",", &word)) {
        struct ta_map_result result;
        struct ta_error err;
        char name[64];

        if (ta_span_is(word, "block"))
            continue;
        snprintf(name, sizeof(name), "%.*s", TA_SPAN_ARGS(word));
        options.algorithm = name;
        if (args->mapping.time_limit_s > 0)
            options.deadline_s = ta_clock_now_s() + args->mapping.time_limit_s;

        uint32_t *node_of = copy_of(plan, plan->problem.view.initial);

        if (mapping_run(&plan->problem, &options, node_of, &result, &err)) {
            free(node_of);
            return cli_fail(&err);
        }
        add(plan, name, node_of);
    }
    return CLI_OK;
}

static int add_file(struct plan *plan, const char *path)
{
    const struct ta_placement *block = plan->problem.placement;
    const char *slash = strrchr(path, '/');
    struct ta_placement *rival;
    int status = problem_load_rival(&plan->problem, path, &rival);

    if (status != CLI_OK)
        return status;

    struct ta_error err;
    uint32_t nodes = ta_names_count(block->nodes);
    uint32_t *ours = ta_placement_counts(block, &err);
    uint32_t *theirs = ta_placement_counts(rival, &err);

    if (!ours || !theirs)
        roster_fail(&err);
    if (ta_names_count(rival->nodes) == nodes &&
        !memcmp(ours, theirs, nodes * sizeof(*ours)))
        add(plan, slash ? slash + 1 : path, copy_of(plan, rival->node_of));
    else
        status = cli_failf("%s: its ranks on each node are not as many as this "
                           "step's tasks",
                           path);
    free(ours);
    free(theirs);
    ta_placement_destroy(rival);
    return status;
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
    uint32_t nodes = plan->problem.allocation->nodes;
    uint32_t *moved_to = roster_alloc(nodes, sizeof(*moved_to));
    uint32_t *counts = roster_alloc(nodes, sizeof(*counts));

    for (uint32_t n = 0; n < nodes; n++)
        moved_to[n] = n;
    for (uint32_t r = 0; r < plan->script.ranks; r++)
        counts[node_of[r]]++;
    for (uint32_t left = some(random, 2 * nodes); left > 0; left--) {
        uint32_t a = ta_random_below(random, nodes);
        uint32_t b = ta_random_below(random, nodes);

        if (counts[a] == counts[b])
            swap(moved_to, a, b);
    }
    for (uint32_t r = 0; r < plan->script.ranks; r++)
        node_of[r] = moved_to[node_of[r]];
    free(moved_to);
    free(counts);
}

/* A fit can tell metrics apart only if they vary apart. Moving whole nodes
 * changes distances alone; moving ranks also changes what leaves a node. */
static void add_samples(struct plan *plan, unsigned samples, uint64_t seed)
{
    size_t sources = plan->timings.count;
    uint32_t ranks = plan->script.ranks;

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

int plan_make(struct replay_args *args, const struct ta_placement *roster,
              struct plan *plan)
{
    struct ta_map_options options;
    int status = mapping_options(&args->mapping, &options);

    if (status == CLI_OK)
        status = load_problem(args->problem, roster, &plan->problem);
    if (status == CLI_OK)
        status = mapping_prepare(&args->mapping, &plan->problem, &options);
    if (status == CLI_OK)
        status = write_script(plan, args->scale);
    if (status != CLI_OK)
        return status;
    snprintf(plan->timings.profile, sizeof(plan->timings.profile), "%s",
             plan->problem.profile_name);
    plan->timings.ranks = roster->ranks;
    plan->timings.nodes = plan->problem.allocation->nodes;
    plan->timings.scale = args->scale;
    add(plan, "block", copy_of(plan, plan->problem.view.initial));
    status = add_algorithms(plan, args, options);
    for (size_t i = 0; status == CLI_OK && i < args->placements.count; i++)
        status = add_file(plan, args->placements.values[i]);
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
    ta_script_clear(&plan->script);
    problem_clear(&plan->problem);
}
