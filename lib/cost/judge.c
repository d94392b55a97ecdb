#include "lib/cost/judge.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/cost/saving.h"
#include "lib/graph/groups.h"
#include "lib/machine/allocation.h"

/* A pattern's calls stand for their pairs, so those are no guess. */
static int find_exact(struct ta_judge *judge, struct ta_error *err)
{
    const struct ta_stages *stages = judge->stages;
    struct ta_profile exact = *stages->profile;
    bool guesses = exact.phases.calls_count && !exact.pattern;

    exact.phases.calls_count = 0;
    for (uint32_t s = 0; s < stages->count; s++) {
        if (stages->stage[s].guessed && stages->stage[s].exchange) {
            exact.kind[TA_KIND_COLLECTIVE].matrix = NULL;
            guesses = true;
        }
    }
    if (guesses)
        judge->exact = ta_profile_total(&exact, err);
    return guesses && !judge->exact ? -1 : 0;
}

int ta_judge_score_exact(const struct ta_judge *judge, const uint32_t *node_of,
                         struct ta_forecast *forecast, struct ta_error *err)
{
    struct ta_score score = {0};

    if (judge->exact && ta_score_placement(judge->exact, judge->allocation,
                                           node_of, &score, err))
        return -1;
    forecast->exact_hop_bytes = score.hop_bytes;
    forecast->exact_congestion = score.max_congestion;
    return 0;
}

/* Start the baseline's forecast with what all forecasts share. */
static int describe(struct ta_judge *judge, const uint32_t *baseline,
                    struct ta_error *err)
{
    const struct ta_about *about = &judge->stages->profile->about;
    unsigned guesses = ta_allocation_guesses(judge->allocation);

    if (find_exact(judge, err))
        return -1;
    judge->forecast = (struct ta_forecast){
        .guesses_bandwidth = guesses & TA_GUESSED_BANDWIDTH,
        .guesses_latency = guesses & TA_GUESSED_LATENCY,
        .guesses_pairs = judge->exact != NULL};
    ta_saving_set_run(&judge->forecast, about);
    return ta_judge_score_exact(judge, baseline, &judge->forecast, err);
}

static struct ta_judge *create_one(const struct ta_profile *profile,
                                   const struct ta_allocation *allocation,
                                   const uint32_t *baseline, double deadline_s,
                                   struct ta_error *err)
{
    struct ta_judge *judge = ta_alloc(1, sizeof(*judge), err);

    if (!judge)
        return NULL;
    judge->allocation = allocation;
    judge->node_of = baseline;
    judge->stages = ta_stages_create(profile, err);
    if (judge->stages && !describe(judge, baseline, err) &&
        !ta_capacities_from_loads(&judge->capacities, &profile->loads,
                                  profile->ranks, baseline, allocation->nodes,
                                  err) &&
        !ta_price_init(&judge->baseline, judge->stages, allocation, baseline,
                       deadline_s, err)) {
        ta_price_forecast(&judge->baseline, &judge->baseline, &judge->forecast,
                          NULL);
        judge->forecast.long_run_ratio = judge->forecast.worst_ratio = 1;
        return judge;
    }
    ta_judge_destroy(judge);
    return NULL;
}

struct ta_judge *ta_judge_create(const struct ta_profile *profile,
                                 const struct ta_allocation *allocation,
                                 const uint32_t *baseline, double deadline_s,
                                 struct ta_error *err)
{
    struct ta_judge *judge =
        create_one(profile, allocation, baseline, deadline_s, err);
    struct ta_judge *last = judge;

    while (last && (profile = profile->other)) {
        last->other =
            create_one(profile, allocation, baseline, deadline_s, err);
        last = last->other;
        /* The search sees only the first one's. */
        if (last)
            ta_capacities_take(&judge->capacities, &last->capacities,
                               profile->ranks);
    }
    if (last)
        return judge;
    ta_judge_destroy(judge);
    return NULL;
}

void ta_judge_destroy(struct ta_judge *judge)
{
    while (judge) {
        struct ta_judge *other = judge->other;

        ta_price_clear(&judge->baseline);
        ta_capacities_clear(&judge->capacities);
        ta_stages_destroy(judge->stages);
        ta_traffic_destroy(judge->exact);
        free(judge);
        judge = other;
    }
}

static int weigh_one(const struct ta_judge *judge, const uint32_t *node_of,
                     double deadline_s, struct ta_forecast *forecast,
                     struct ta_price *price, struct ta_error *err)
{
    const struct ta_capacity *exceeded = NULL;
    struct ta_price own;
    int parted =
        ta_groups_parted(judge->node_of, node_of, judge->stages->profile->ranks,
                         judge->allocation->nodes, err);

    price = price ? price : &own;
    *forecast = judge->forecast;
    bool failed = ta_price_init(price, judge->stages, judge->allocation,
                                node_of, deadline_s, err) ||
                  ta_capacities_check(
                      &judge->capacities, judge->stages->profile->ranks,
                      node_of, judge->allocation->nodes, &exceeded, err) ||
                  parted < 0;

    if (!failed) {
        price->parts_nodes = parted;
        ta_price_forecast(&judge->baseline, price, forecast, NULL);
        forecast->overloads = exceeded != NULL;
    }
    if (price == &own)
        ta_price_clear(price);
    return failed ? -1 : 0;
}

static double ratio_of(const struct ta_judge *judge,
                       const struct ta_forecast *forecast)
{
    double before_s = judge->forecast.seconds;

    return before_s > 0 ? forecast->seconds / before_s : 1;
}

int ta_judge_weigh(const struct ta_judge *judge, const uint32_t *node_of,
                   double deadline_s, struct ta_forecast *forecast,
                   struct ta_price *price, struct ta_error *err)
{
    if (weigh_one(judge, node_of, deadline_s, forecast, price, err))
        return -1;
    double ratios = ratio_of(judge, forecast);
    unsigned count = 1;

    for (const struct ta_judge *other = judge->other; other;
         other = other->other) {
        struct ta_forecast its;

        if (weigh_one(other, node_of, deadline_s, &its, NULL, err))
            return -1;
        count++;
        ratios += ratio_of(other, &its);
        forecast->seconds = judge->forecast.seconds * ratios / count;
        forecast->long_run_ratio += its.long_run_ratio;
        forecast->worst_ratio = fmax(forecast->worst_ratio, its.worst_ratio);
        forecast->overloads |= its.overloads;
    }
    forecast->long_run_ratio /= count;
    return 0;
}

int ta_judge_forecast(const struct ta_judge *judge, const uint32_t *node_of,
                      double deadline_s, struct ta_forecast *forecast,
                      struct ta_price *price, struct ta_error *err)
{
    if (ta_judge_weigh(judge, node_of, deadline_s, forecast, price, err))
        return -1;
    return ta_judge_score_exact(judge, node_of, forecast, err);
}
