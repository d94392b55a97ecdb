#include "lib/cost/accept.h"

/* What 1% of the busiest link is worth, in 1% of the hop-bytes. */
#define BALANCED_CONGESTION 0.25
#define PURE_CONGESTION 4

/* Sums in another order differ by about this much. */
#define ROUNDING 1e-12

static int compare(double a, double b)
{
    return a < b * (1 - ROUNDING) ? -1 : b < a * (1 - ROUNDING);
}

struct ta_goal ta_objective_goal(enum ta_objective objective,
                                 const struct ta_score *before)
{
    if (objective == TA_OBJECTIVE_BALANCED)
        return (struct ta_goal){BALANCED_CONGESTION, before->hop_bytes,
                                before->max_congestion};
    return (struct ta_goal){
        objective == TA_OBJECTIVE_CONGESTION ? PURE_CONGESTION : 0, INFINITY,
        INFINITY};
}

bool ta_objective_is_crowded(enum ta_objective objective,
                             const struct ta_score *before,
                             const struct ta_score *score)
{
    return objective == TA_OBJECTIVE_BALANCED &&
           compare(score->congestion_norm, before->congestion_norm) > 0;
}

static bool ruled_out(enum ta_objective objective,
                      const struct ta_score *before,
                      const struct ta_score *score)
{
    return score->hop_bytes > before->hop_bytes ||
           score->max_congestion > before->max_congestion ||
           ta_objective_is_crowded(objective, before, score);
}

int ta_objective_compare(enum ta_objective objective,
                         const struct ta_score *before,
                         const struct ta_score *a, const struct ta_score *b)
{
    int hops = compare(a->hop_bytes, b->hop_bytes);
    int busiest = compare(a->max_congestion, b->max_congestion);

    if (objective == TA_OBJECTIVE_HOPS)
        return hops ? hops : busiest;
    if (objective == TA_OBJECTIVE_CONGESTION)
        return busiest ? busiest : hops;
    int out = ruled_out(objective, before, a) - ruled_out(objective, before, b);

    if (out)
        return out;
    if (hops * busiest >= 0)
        return hops + busiest;
    struct ta_goal goal = ta_objective_goal(objective, before);
    double x = ta_goal_rate(&goal, a->hop_bytes, a->max_congestion);
    double y = ta_goal_rate(&goal, b->hop_bytes, b->max_congestion);

    return (x > y) - (x < y);
}
