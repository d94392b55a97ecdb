/* problem.h - what is to be placed, and where. */
#ifndef TA_MAPPING_PROBLEM_H
#define TA_MAPPING_PROBLEM_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/cost/judge.h"
#include "lib/graph/traffic.h"
#include "lib/machine/allocation.h"
#include "lib/placement/placement.h"

/* A placement is an array with the allocation's node for each rank. Algorithms
 * copy this view to state smaller problems of their own. */
struct ta_problem {
    const struct ta_traffic *traffic;
    const struct ta_allocation *allocation;
    /* The baseline. It gives every node at least one rank, and each node keeps
     * that count. */
    const uint32_t *initial;
    const bool *pinned; /* ranks that stay on their node; may be NULL */
    /* What auto may not exceed on any node, nor does the baseline; or NULL. */
    const struct ta_capacities *capacities;
    const struct ta_judge *judge; /* NULL for a profile of bytes alone */
    bool of_gpus;                 /* the profile is a training job's */
};

/* The problem of a profile, with its pins, on the nodes of a baseline with as
 * many ranks. machine may be NULL. All three must outlive the result. */
struct ta_problem *ta_problem_create(const struct ta_profile *profile,
                                     const struct ta_machine *machine,
                                     const struct ta_placement *baseline,
                                     struct ta_warnings *warnings,
                                     struct ta_error *err);

/* The same in two steps, since pricing the baseline may take seconds. After
 * TA_ETIMEOUT the problem has no judge, so search it with no later deadline. */
struct ta_problem *
ta_problem_create_unpriced(const struct ta_profile *profile,
                           const struct ta_machine *machine,
                           const struct ta_placement *baseline,
                           struct ta_warnings *warnings, struct ta_error *err);
int ta_problem_price(struct ta_problem *problem,
                     const struct ta_profile *profile, double deadline_s,
                     struct ta_error *err);

/* Set *overloads to whether a placement exceeds one of the capacities. */
int ta_problem_overloads(const struct ta_problem *problem,
                         const uint32_t *node_of, bool *overloads,
                         struct ta_error *err);

/* ta_score_placement(), with the judge's forecast if there is one. */
int ta_problem_score(const struct ta_problem *problem, const uint32_t *node_of,
                     struct ta_score *score, struct ta_error *err);

/* Would the program send other messages if other ranks shared its nodes? */
bool ta_problem_follows_nodes(const struct ta_problem *problem);

/* These take only what ta_problem_create() gave. The last accepts NULL. */
void ta_problem_pin(struct ta_problem *problem, uint32_t rank);
void ta_problem_destroy(struct ta_problem *problem);

#endif
