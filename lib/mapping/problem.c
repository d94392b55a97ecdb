#include "lib/mapping/problem.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/profile/profile.h"

struct whole {
    struct ta_problem view;
    struct ta_traffic *total;  /* NULL where the profile's own serves */
    struct ta_traffic of_gpus; /* a view of either, with its groups */
    struct ta_allocation *allocation;
    struct ta_judge *judge;
    bool *pinned;
};

/* A hostfile may add domains to the names that the machine has. */
static struct ta_allocation *allocate(const struct ta_machine *machine,
                                      const struct ta_names *given,
                                      struct ta_warnings *warnings,
                                      struct ta_error *err)
{
    struct ta_placement *known = ta_placement_create(err);
    struct ta_allocation *allocation = NULL;
    int status = known ? 0 : -1;

    for (uint32_t n = 0; status == 0 && n < ta_names_count(given); n++) {
        struct ta_span name = ta_span_of(ta_names_get(given, n));
        struct ta_span host = ta_placement_short_name(name);

        if (machine && ta_machine_find(machine, name.at) == TA_NO_NODE &&
            ta_hostlist_find(ta_machine_nodes(machine), host) != TA_NO_HOST &&
            ta_names_find(given, host.at, host.size) == TA_NO_NAME &&
            ta_names_find(known->nodes, host.at, host.size) == TA_NO_NAME)
            name = host;
        status = ta_names_add(known->nodes, name.at, name.size, NULL, err);
    }
    const char **names = status ? NULL : ta_placement_names(known, err);

    if (names)
        allocation = ta_allocation_create(machine, names, ta_names_count(given),
                                          warnings, err);
    free(names);
    ta_placement_destroy(known);
    return allocation;
}

/* A copy of a large matrix would double the peak of memory. */
static const struct ta_traffic *only_kind(const struct ta_profile *profile)
{
    const struct ta_traffic *only = NULL;

    if (profile->phases.calls_count)
        return NULL;
    for (unsigned k = 0; k < TA_KINDS; k++) {
        if (profile->kind[k].matrix && (only || profile->kind[k].weight != 1))
            return NULL;
        only = only ? only : profile->kind[k].matrix;
    }
    return only;
}

int ta_problem_price(struct ta_problem *problem,
                     const struct ta_profile *profile, double deadline_s,
                     struct ta_error *err)
{
    struct whole *whole = (struct whole *)problem;
    struct ta_problem *view = &whole->view;

    if (!ta_stages_apply(profile))
        return 0;
    view->judge = whole->judge = ta_judge_create(
        profile, view->allocation, view->initial, deadline_s, err);
    if (view->judge && view->judge->capacities.count)
        view->capacities = &view->judge->capacities;
    return view->judge ? 0 : -1;
}

static void mark_as_training(struct whole *whole,
                             const struct ta_profile *profile)
{
    whole->of_gpus = *whole->view.traffic;
    whole->of_gpus.together = profile->together;
    whole->view.traffic = &whole->of_gpus;
    whole->view.of_gpus = true;
    /* The job's script gives its first node as the address of rank 0. */
    ta_problem_pin(&whole->view, 0);
}

struct ta_problem *
ta_problem_create_unpriced(const struct ta_profile *profile,
                           const struct ta_machine *machine,
                           const struct ta_placement *baseline,
                           struct ta_warnings *warnings, struct ta_error *err)
{
    struct whole *whole = ta_alloc(1, sizeof(*whole), err);

    if (!whole)
        return NULL;
    struct ta_problem *view = &whole->view;

    view->initial = baseline->node_of;
    view->traffic = only_kind(profile);
    if (!view->traffic)
        view->traffic = whole->total = ta_profile_total(profile, err);
    view->allocation = whole->allocation =
        allocate(machine, baseline->nodes, warnings, err);
    whole->pinned = ta_alloc(profile->ranks, sizeof(*whole->pinned), err);
    if (!view->traffic || !view->allocation || !whole->pinned) {
        ta_problem_destroy(view);
        return NULL;
    }
    for (uint32_t i = 0; i < profile->pin_count; i++)
        ta_problem_pin(view, profile->pins[i]);
    if (profile->gpus)
        mark_as_training(whole, profile);
    return view;
}

struct ta_problem *ta_problem_create(const struct ta_profile *profile,
                                     const struct ta_machine *machine,
                                     const struct ta_placement *baseline,
                                     struct ta_warnings *warnings,
                                     struct ta_error *err)
{
    struct ta_problem *problem =
        ta_problem_create_unpriced(profile, machine, baseline, warnings, err);

    if (problem && !ta_problem_price(problem, profile, TA_NO_DEADLINE, err))
        return problem;
    ta_problem_destroy(problem);
    return NULL;
}

int ta_problem_score(const struct ta_problem *problem, const uint32_t *node_of,
                     struct ta_score *score, struct ta_error *err)
{
    const struct ta_judge *judge = problem->judge;

    if (ta_score_placement(problem->traffic, problem->allocation, node_of,
                           score, err))
        return -1;
    if (judge && node_of != problem->initial)
        return ta_judge_forecast(judge, node_of, TA_NO_DEADLINE,
                                 &score->forecast, NULL, err);
    if (judge)
        score->forecast = judge->forecast;
    return 0;
}

bool ta_problem_follows_nodes(const struct ta_problem *problem)
{
    const struct ta_judge *judge = problem->judge;

    while (judge && !judge->stages->profile->phases.follows_nodes)
        judge = judge->other;
    return judge;
}

void ta_problem_pin(struct ta_problem *problem, uint32_t rank)
{
    struct whole *whole = (struct whole *)problem;

    whole->pinned[rank] = true;
    problem->pinned = whole->pinned;
}

void ta_problem_destroy(struct ta_problem *problem)
{
    struct whole *whole = (struct whole *)problem;

    if (!whole)
        return;
    ta_judge_destroy(whole->judge);
    ta_traffic_destroy(whole->total);
    ta_allocation_destroy(whole->allocation);
    free(whole->pinned);
    free(whole);
}

int ta_problem_overloads(const struct ta_problem *problem,
                         const uint32_t *node_of, bool *overloads,
                         struct ta_error *err)
{
    const struct ta_capacity *exceeded = NULL;
    int status = problem->capacities
                     ? ta_capacities_check(
                           problem->capacities, problem->traffic->ranks,
                           node_of, problem->allocation->nodes, &exceeded, err)
                     : 0;

    *overloads = exceeded != NULL;
    return status;
}
