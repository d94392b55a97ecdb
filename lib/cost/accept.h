/* objective.h - which of two placements an objective prefers. */
#ifndef TA_COST_OBJECTIVE_H
#define TA_COST_OBJECTIVE_H

#include <stdbool.h>

#include "lib/cost/goal.h"
#include "lib/mapping/map.h"

/* In each, `before` is the score of the order to beat. */
struct ta_goal ta_objective_goal(enum ta_objective objective,
                                 const struct ta_score *before);

/* Balanced may not trade one busy link for many that are nearly as busy. */
bool ta_objective_is_crowded(enum ta_objective objective,
                             const struct ta_score *before,
                             const struct ta_score *score);

/* Negative if a is better than b, 0 on a tie. Balanced puts a score that it
 * rules out behind any that it allows. A score lacks the time model's metrics,
 * so that objective goes by hop-bytes here, among those that raise neither. */
int ta_objective_compare(enum ta_objective objective,
                         const struct ta_score *before,
                         const struct ta_score *a, const struct ta_score *b);

#endif
