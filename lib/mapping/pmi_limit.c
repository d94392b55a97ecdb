#include "lib/mapping/pmi_limit.h"

#include <stdio.h>
#include <string.h>

#include "lib/base/clock.h"
#include "lib/mapping/algorithm.h"

/* The part of the time that the first search may take, if it may not fit. */
#define FIRST_SEARCH_SHARE 0.6

/* Between the searches and the caller's callbacks. */
struct filter {
    const struct ta_problem *problem;
    const struct ta_map_options *options;
    struct ta_pmi_budget budget;
    const struct ta_score *before; /* during the second search */
    bool passed; /* then nothing worse than `score` may follow */
    struct ta_score score;
};

static int measure(const struct filter *filter, const uint32_t *node_of,
                   size_t *bytes, struct ta_error *err)
{
    return ta_pmi_map_measure(filter->budget, node_of,
                              filter->problem->traffic->ranks,
                              filter->problem->allocation->nodes, bytes, err);
}

static void pass_better(void *context, const uint32_t *node_of,
                        const struct ta_score *score)
{
    struct filter *filter = context;
    const struct ta_map_options *options = filter->options;
    size_t bytes = 0;

    if (measure(filter, node_of, &bytes, NULL) ||
        bytes > filter->budget.bytes ||
        (filter->passed && filter->before &&
         ta_objective_compare(options->objective, filter->before, score,
                              &filter->score) >= 0))
        return;
    filter->passed = true;
    filter->score = *score;
    options->better(options->context, node_of, score);
}

static void pass_progress(void *context, double fraction_done)
{
    const struct filter *filter = context;

    if (!filter->before)
        filter->options->progress(filter->options->context, fraction_done);
}

static bool any_order_fits(const struct ta_problem *problem, size_t bytes)
{
    size_t triple_bytes =
        (size_t)snprintf(NULL, 0, ",(%u,1,1)", problem->allocation->nodes - 1);

    return !bytes ||
           strlen("(vector)") + problem->traffic->ranks * triple_bytes <= bytes;
}

int ta_map_pmi_limited(const struct ta_problem *problem,
                       const struct ta_map_options *options,
                       struct ta_pmi_budget budget, uint32_t *node_of,
                       struct ta_map_result *result,
                       struct ta_pmi_limit *pmi_limit, struct ta_error *err)
{
    size_t placement_bytes = problem->traffic->ranks * sizeof(*node_of);
    struct filter filter = {problem, options, .budget = budget};
    struct ta_map_options own = *options;
    double now_s = ta_clock_now_s();

    *pmi_limit = (struct ta_pmi_limit){0};
    if (any_order_fits(problem, budget.bytes))
        return ta_map(problem, options, node_of, result, err);
    own.better = options->better ? pass_better : NULL;
    own.progress = options->progress ? pass_progress : NULL;
    own.candidate = NULL;
    own.context = &filter;
    own.deadline_s = now_s + FIRST_SEARCH_SHARE * (own.deadline_s - now_s);
    if (ta_map(problem, &own, node_of, result, err) ||
        measure(&filter, node_of, &pmi_limit->best_bytes, err))
        return -1;
    pmi_limit->best = result->after;
    if (pmi_limit->best_bytes <= budget.bytes ||
        !memcmp(node_of, problem->initial, placement_bytes))
        return 0;

    struct ta_map_result first = *result;

    pmi_limit->fitted = true;
    filter.before = &first.before;
    own.within = budget;
    own.deadline_s = options->deadline_s;
    memcpy(node_of, problem->initial, placement_bytes);
    result->after = first.before;
    if (ta_algorithm_find(options->algorithm, NULL) == &ta_algorithm_auto &&
        ta_map(problem, &own, node_of, result, err))
        return -1;
    result->cut_short |= first.cut_short;
    pmi_limit->gave_up = !memcmp(node_of, problem->initial, placement_bytes);
    return 0;
}
