#include "lib/cost/accept.h"

#include <strings.h>

#include "lib/base/alloc.h"

/* What 1% of the busiest link is worth, in 1% of the hop-bytes. */
#define BALANCED_CONGESTION 0.25
#define PURE_CONGESTION 4

/* An expected gain must be this many times the loss in the worst scenario. */
#define GAIN_PER_RISK 10

/* Sums in another order differ by about this much. */
#define ROUNDING 1e-12

static const char *const names[] = {"balanced", "hops", "congestion", "time"};

int ta_objective_parse(const char *name, enum ta_objective *objective,
                       struct ta_error *err)
{
    for (size_t i = 0; i < TA_COUNT(names); i++) {
        if (!strcasecmp(name, names[i])) {
            *objective = (enum ta_objective)i;
            return 0;
        }
    }
    return TA_FAIL(err, TA_EINPUT,
                   "no objective is named '%.60s'; choose balanced, hops, "
                   "congestion or time",
                   name);
}

const char *ta_objective_name(enum ta_objective objective)
{
    return names[objective];
}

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

enum ta_merit ta_merit_of(double before, double after)
{
    if (compare(after, before) > 0)
        return TA_MERIT_LOSS;
    return before > 0 && after <= before * (1 - TA_LEAST_GAIN) ? TA_MERIT_GAIN
                                                               : TA_MERIT_NONE;
}

static enum ta_merit merit_of_forecast(const struct ta_forecast *forecast)
{
    bool gains = ta_merit_of(1, forecast->long_run_ratio) == TA_MERIT_GAIN;
    double loss = forecast->worst_ratio - 1;
    bool loses = forecast->overloads || loss > TA_LEAST_GAIN ||
                 (gains && loss * GAIN_PER_RISK > 1 - forecast->long_run_ratio);

    return gains * TA_MERIT_GAIN | loses * TA_MERIT_LOSS;
}

enum ta_merit ta_accept(enum ta_objective objective,
                        const struct ta_score *before,
                        const struct ta_score *after)
{
    unsigned hops = ta_merit_of(before->hop_bytes, after->hop_bytes);
    unsigned busiest =
        ta_merit_of(before->max_congestion, after->max_congestion);

    if (after->split_groups != before->split_groups)
        return after->split_groups < before->split_groups ? TA_MERIT_GAIN
                                                          : TA_MERIT_LOSS;
    if (objective == TA_OBJECTIVE_BALANCED && after->forecast.priced)
        return merit_of_forecast(&after->forecast);
    if (after->forecast.overloads)
        return TA_MERIT_LOSS;
    if (objective == TA_OBJECTIVE_TIME)
        return TA_MERIT_GAIN;
    if (objective == TA_OBJECTIVE_HOPS)
        return hops | (busiest & TA_MERIT_GAIN);
    if (objective == TA_OBJECTIVE_CONGESTION)
        return busiest | (hops & TA_MERIT_GAIN);
    return hops | busiest |
           ta_objective_is_crowded(objective, before, after) * TA_MERIT_LOSS;
}

static bool loses(const struct ta_score *before, const struct ta_score *score)
{
    return ta_accept(TA_OBJECTIVE_BALANCED, before, score) & TA_MERIT_LOSS;
}

/* On doubt, move less: whatever is no clear gain comes after the baseline. */
static double rank_of(const struct ta_forecast *forecast)
{
    bool is_baseline = !forecast->overloads && forecast->long_run_ratio == 1 &&
                       forecast->worst_ratio == 1;

    return merit_of_forecast(forecast) == TA_MERIT_GAIN || is_baseline
               ? forecast->long_run_ratio
               : INFINITY;
}

int ta_objective_compare(enum ta_objective objective,
                         const struct ta_score *before,
                         const struct ta_score *a, const struct ta_score *b)
{
    int hops = compare(a->hop_bytes, b->hop_bytes);
    int busiest = compare(a->max_congestion, b->max_congestion);

    if (a->split_groups != b->split_groups)
        return a->split_groups < b->split_groups ? -1 : 1;
    if (objective == TA_OBJECTIVE_BALANCED && a->forecast.priced &&
        b->forecast.priced)
        return compare(rank_of(&a->forecast), rank_of(&b->forecast));
    if (objective == TA_OBJECTIVE_HOPS)
        return hops ? hops : busiest;
    if (objective == TA_OBJECTIVE_CONGESTION)
        return busiest ? busiest : hops;
    int out = loses(before, a) - loses(before, b);

    if (out)
        return out;
    if (hops * busiest >= 0)
        return hops + busiest;
    struct ta_goal goal = ta_objective_goal(objective, before);
    double x = ta_goal_rate(&goal, a->hop_bytes, a->max_congestion);
    double y = ta_goal_rate(&goal, b->hop_bytes, b->max_congestion);

    return (x > y) - (x < y);
}
