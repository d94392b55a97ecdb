#include "lib/cost/judge.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/graph/groups.h"

struct ta_judge *ta_judge_create(const struct ta_profile *profile,
                                 const struct ta_allocation *allocation,
                                 const uint32_t *baseline, struct ta_error *err)
{
    struct ta_judge *judge = ta_alloc(1, sizeof(*judge), err);

    if (!judge)
        return NULL;
    judge->allocation = allocation;
    judge->node_of = baseline;
    judge->stages = ta_stages_create(profile, err);
    if (judge->stages &&
        !ta_capacities_from_loads(&judge->capacities, &profile->loads,
                                  profile->ranks, baseline, allocation->nodes,
                                  err) &&
        !ta_price_init(&judge->baseline, judge->stages, allocation, baseline,
                       TA_NO_DEADLINE, err)) {
        ta_price_forecast(&judge->baseline, &judge->baseline, &judge->forecast,
                          NULL);
        judge->forecast.long_run_ratio = judge->forecast.worst_ratio = 1;
        return judge;
    }
    ta_judge_destroy(judge);
    return NULL;
}

void ta_judge_destroy(struct ta_judge *judge)
{
    if (!judge)
        return;
    ta_price_clear(&judge->baseline);
    ta_capacities_clear(&judge->capacities);
    ta_stages_destroy(judge->stages);
    free(judge);
}

int ta_judge_forecast(const struct ta_judge *judge, const uint32_t *node_of,
                      double deadline_s, struct ta_forecast *forecast,
                      struct ta_price *price, struct ta_error *err)
{
    const struct ta_capacity *exceeded = NULL;
    struct ta_price own;
    int parted =
        ta_groups_parted(judge->node_of, node_of, judge->stages->profile->ranks,
                         judge->allocation->nodes, err);

    price = price ? price : &own;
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
