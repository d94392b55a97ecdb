/* accept.h - the one rule for taking an order, and for choosing between two.
 * It needs only the C library, so that the plugin can ask it too. */
#ifndef TA_COST_ACCEPT_H
#define TA_COST_ACCEPT_H

#include <stdbool.h>

#include "lib/base/error.h"
#include "lib/cost/goal.h"
#include "lib/cost/score.h"

/* A smaller gain is within the model's error, and so is a smaller loss in the
 * worst of all scenarios. */
#define TA_LEAST_GAIN 0.02

enum ta_objective {
    TA_OBJECTIVE_BALANCED,
    TA_OBJECTIVE_HOPS,
    TA_OBJECTIVE_CONGESTION,
    TA_OBJECTIVE_TIME,
};

/* The names that users type. A wrong one is TA_EINPUT and lists the rest. */
int ta_objective_parse(const char *name, enum ta_objective *objective,
                       struct ta_error *err);
const char *ta_objective_name(enum ta_objective objective);

/* Only a gain is worth a new order at launch. The merit of several measures is
 * the OR of theirs. */
enum ta_merit {
    TA_MERIT_NONE = 0,
    TA_MERIT_GAIN = 1,
    TA_MERIT_LOSS = 2,
    TA_MERIT_TRADE_OFF = 3,
};

enum ta_merit ta_merit_of(double before, double after);

/* In the rest, `before` is the baseline's score. A score lacks the fitted
 * model's metrics, so an order that was found by that model is a gain. Balanced
 * goes by the forecast where there is one, and else by hop-bytes and the
 * busiest link. */
enum ta_merit ta_accept(enum ta_objective objective,
                        const struct ta_score *before,
                        const struct ta_score *after);

/* Negative if a is better than b, 0 on a tie. Balanced puts a score that loses
 * behind any that does not, and the fitted model is taken as balanced. */
int ta_objective_compare(enum ta_objective objective,
                         const struct ta_score *before,
                         const struct ta_score *a, const struct ta_score *b);

struct ta_goal ta_objective_goal(enum ta_objective objective,
                                 const struct ta_score *before);

/* Balanced may not trade one busy link for many that are nearly as busy. */
bool ta_objective_is_crowded(enum ta_objective objective,
                             const struct ta_score *before,
                             const struct ta_score *score);

#endif
