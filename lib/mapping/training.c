/* The order to beat is the one that sites already use: nodes sorted by switch.
 * So the search takes that for its baseline, with each node as one rank. */
#include "lib/mapping/training.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/mapping/whole_nodes.h"

/* A search of few nodes is quick, and often misses the best way to cut them. */
#define FEW_NODES 512
#define SEARCHES_OF_FEW_NODES 4

bool ta_training_applies(const struct ta_run *run)
{
    const struct ta_problem *problem = run->problem;

    return problem->of_gpus && !run->options->within.bytes &&
           (run->options->move == TA_MOVE_NODES ||
            problem->traffic->ranks == problem->allocation->nodes);
}

/* Make the placement the run's if it is the best so far. */
static int offer(struct ta_run *run, const uint32_t *node_of,
                 struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    struct ta_score score;

    if (ta_score_placement(problem->traffic, problem->allocation, node_of,
                           &score, err))
        return -1;
    ta_run_offer(run, node_of, &score);
    return 0;
}

/* List each domain's whole groups of `span` nodes, or else the nodes that these
 * leave over. walk has each domain's nodes in a row. */
static uint32_t *list_nodes(const struct ta_allocation *allocation,
                            const uint32_t *walk, uint32_t span, bool left_over,
                            uint32_t *list)
{
    for (uint32_t first = 0, end = 0; first < allocation->nodes; first = end) {
        while (end < allocation->nodes &&
               ta_allocation_share_domain(allocation, walk[first], walk[end]))
            end++;
        uint32_t whole_end = end - (end - first) % span;

        for (uint32_t i = first; i < end; i++)
            if ((i >= whole_end) == left_over)
                *list++ = walk[i];
    }
    return list;
}

static bool breaks_a_pin(const struct ta_problem *problem, const uint32_t *list,
                         uint32_t each)
{
    for (uint32_t r = 0; problem->pinned && r < problem->traffic->ranks; r++)
        if (problem->pinned[r] && list[r / each] != problem->initial[r])
            return true;
    return false;
}

/* Sorting splits a group at the end of every domain that holds no whole number
 * of them. Gather those ends, so that fewer groups share them. */
static int pack(const struct ta_run *run, uint32_t *node_of,
                struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    const struct ta_allocation *allocation = problem->allocation;
    uint32_t span = ta_whole_nodes_span(run);
    uint32_t nodes = allocation->nodes;
    uint32_t each = run->slots[0];

    if (span < 2 || !ta_allocation_has_domains(allocation))
        return 0;
    uint32_t *walk = ta_alloc(2 * (size_t)nodes, sizeof(*walk), err);

    if (!walk)
        return -1;
    uint32_t *list = walk + nodes;

    for (uint32_t n = 0; n < nodes; n++)
        walk[n] = node_of[(size_t)n * each];
    bool first_is_left_over =
        !ta_allocation_share_domain(allocation, walk[0], walk[span - 1]);

    list_nodes(allocation, walk, span, !first_is_left_over,
               list_nodes(allocation, walk, span, first_is_left_over, list));
    if (!breaks_a_pin(problem, list, each))
        for (uint32_t r = 0; r < problem->traffic->ranks; r++)
            node_of[r] = list[r / each];
    free(walk);
    return 0;
}

static int search_from(struct ta_run *run, const uint32_t *start,
                       uint32_t *node_of, struct ta_error *err)
{
    struct ta_problem problem = *run->problem;
    struct ta_map_options options = *run->options;
    bool few = problem.allocation->nodes <= FEW_NODES &&
               options.effort == TA_EFFORT_NORMAL;

    problem.initial = start;
    for (int i = 0; i < (few ? SEARCHES_OF_FEW_NODES : 1); i++) {
        struct ta_run inner = *run;

        inner.problem = &problem;
        inner.options = &options;
        inner.node_of = node_of;
        if (ta_whole_nodes_run(&inner, err))
            return -1;
        run->cut_short |= inner.cut_short;
        if (offer(run, node_of, err))
            return -1;
        options.seed++;
    }
    return 0;
}

/* Sorting may overload a link that the baseline did not, and is then no answer
 * itself. It is still the best start. */
int ta_training_run(struct ta_run *run, struct ta_error *err)
{
    size_t ranks = run->problem->traffic->ranks;
    uint32_t *start = ta_alloc(2 * ranks, sizeof(*start), err);

    if (!start)
        return -1;
    bool failed = ta_whole_nodes_sort(run, start, err) ||
                  offer(run, start, err) || pack(run, start, err) ||
                  offer(run, start, err);
    bool leads = !memcmp(start, run->node_of, ranks * sizeof(*start));

    failed = failed || search_from(run, start, start + ranks, err) ||
             (!leads && search_from(run, run->node_of, start + ranks, err));
    free(start);
    return failed ? -1 : 0;
}
