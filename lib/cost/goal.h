/* goal.h - one number that says how good a placement is. */
#ifndef TA_COST_GOAL_H
#define TA_COST_GOAL_H

#include <math.h>

/* Lower the hop-bytes and the busiest link, each in proportion: 1% of the
 * busiest link is worth congestion_weight times 1% of the hop-bytes. Passing a
 * ceiling costs far more than either. */
struct ta_goal {
    double congestion_weight;
    double max_hop_bytes; /* may be INFINITY */
    double max_seconds;
};

#define TA_GOAL_CEILING_COST 20

/* Lower is better. */
static inline double ta_goal_rate(const struct ta_goal *goal, double hop_bytes,
                                  double seconds)
{
    if (hop_bytes <= 0)
        return -INFINITY;
    double rating = log(hop_bytes);
    /* The search sums in single precision, so a tie may seem a little more. */
    double over = fmax(hop_bytes / goal->max_hop_bytes - 1 - 1e-6, 0);

    if (goal->congestion_weight > 0) {
        rating += goal->congestion_weight * log(seconds);
        over += fmax(seconds / goal->max_seconds - 1 - 1e-6, 0);
    }
    return over > 0 ? rating + TA_GOAL_CEILING_COST * (1 + log1p(over))
                    : rating;
}

#endif
