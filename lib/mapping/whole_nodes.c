#include "lib/mapping/whole_nodes.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/graph/groups.h"

/* A group is the ranks of one node. Groups are numbered by their first ranks,
 * so that algorithms which follow the order of ranks still find it. */
struct contraction {
    uint32_t *group_of; /* each rank's */
    uint32_t *home;     /* each group's initial node */
    uint32_t *place;    /* and its new one */
    bool *pinned;
};

static int contract(const struct ta_problem *problem, struct contraction *into,
                    struct ta_error *err)
{
    uint32_t ranks = problem->traffic->ranks;
    uint32_t nodes = problem->allocation->nodes;
    uint32_t groups = 0;

    *into = (struct contraction){ta_alloc(ranks, sizeof(uint32_t), err),
                                 ta_alloc(nodes, sizeof(uint32_t), err),
                                 ta_alloc(nodes, sizeof(uint32_t), err),
                                 ta_alloc(nodes, sizeof(bool), err)};
    if (!into->group_of || !into->home || !into->place || !into->pinned)
        return -1;
    uint32_t *group_on = ta_alloc(nodes, sizeof(*group_on), err);

    if (!group_on)
        return -1;
    for (uint32_t r = 0; r < ranks; r++) {
        uint32_t node = problem->initial[r];

        /* Numbers in group_on count from 1. */
        if (!group_on[node]) {
            into->home[groups] = node;
            group_on[node] = ++groups;
        }
        into->group_of[r] = group_on[node] - 1;
        if (problem->pinned && problem->pinned[r])
            into->pinned[into->group_of[r]] = true;
    }
    free(group_on);
    return 0;
}

uint32_t ta_whole_nodes_span(const struct ta_run *run)
{
    const struct ta_problem *problem = run->problem;
    uint32_t together = problem->traffic->together;
    uint32_t each = run->slots[0];
    uint32_t span = 1;

    if (together < 2 ||
        (uint64_t)each * problem->allocation->nodes != problem->traffic->ranks)
        return 1;
    for (uint32_t r = 0; r < problem->traffic->ranks; r++)
        if (problem->initial[r] != problem->initial[r - r % each])
            return 1;
    while (span * each % together)
        span++;
    return span;
}

static int place_groups(struct ta_run *run, struct contraction *groups,
                        struct ta_error *err)
{
    const struct ta_allocation *allocation = run->problem->allocation;
    struct ta_traffic *traffic = ta_traffic_fold(
        run->problem->traffic, groups->group_of, allocation->nodes, err);
    struct ta_problem folded = {.traffic = traffic,
                                .allocation = allocation,
                                .initial = groups->home,
                                .pinned = groups->pinned};
    struct ta_map_options options = *run->options;
    struct ta_map_result result = {0};

    if (!traffic)
        return -1;
    options.move = TA_MOVE_RANKS;
    options.better = NULL;
    options.candidate = NULL;
    traffic->together = ta_whole_nodes_span(run);
    int status = ta_map(&folded, &options, groups->place, &result, err);

    if (status)
        ta_error_prefix(err, "with each node's ranks as one rank");
    run->cut_short = result.cut_short;
    ta_traffic_destroy(traffic);
    return status;
}

static int match_counts(const struct ta_run *run, struct contraction *groups,
                        struct ta_error *err)
{
    const uint32_t *slots = run->slots;
    uint32_t nodes = run->problem->allocation->nodes;
    bool *taken = ta_alloc(nodes, sizeof(*taken), err);
    struct ta_groups by_count = {0};

    if (!taken || ta_groups_init(&by_count, slots, nodes,
                                 run->problem->traffic->ranks + 1, err)) {
        free(taken);
        return -1;
    }
    for (uint32_t g = 0; g < nodes; g++)
        taken[groups->place[g]] =
            slots[groups->place[g]] == slots[groups->home[g]];
    for (uint32_t g = 0; g < nodes; g++) {
        uint32_t count = slots[groups->home[g]];

        if (slots[groups->place[g]] == count)
            continue;
        do
            groups->place[g] = by_count.member[by_count.first[count]++];
        while (taken[groups->place[g]]);
    }
    ta_groups_clear(&by_count);
    free(taken);
    return 0;
}

int ta_whole_nodes_run(struct ta_run *run, struct ta_error *err)
{
    struct contraction groups;
    bool failed = contract(run->problem, &groups, err) ||
                  place_groups(run, &groups, err) ||
                  match_counts(run, &groups, err);

    for (uint32_t r = 0; !failed && r < run->problem->traffic->ranks; r++)
        run->node_of[r] = groups.place[groups.group_of[r]];
    free(groups.group_of);
    free(groups.home);
    free(groups.place);
    free(groups.pinned);
    return failed ? -1 : 0;
}

int ta_whole_nodes_sort(const struct ta_run *run, uint32_t *node_of,
                        struct ta_error *err)
{
    struct ta_map_options options = ta_map_defaults();
    struct ta_run sorting = *run;

    options.algorithm = ta_algorithm_topology.name;
    sorting.options = &options;
    sorting.node_of = node_of;
    return ta_whole_nodes_run(&sorting, err);
}

int ta_whole_nodes_check(const struct ta_run *run, struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    int parted = ta_groups_parted(problem->initial, run->node_of,
                                  problem->traffic->ranks,
                                  problem->allocation->nodes, err);

    if (parted > 0)
        return TA_FAIL(err, TA_ESYSTEM,
                       "algorithm %s parted the ranks of a node",
                       run->options->algorithm);
    return parted;
}
