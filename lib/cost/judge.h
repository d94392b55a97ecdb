/* judge.h - all that is known of a program, held against one baseline on one
 * allocation. Immutable, so any number of threads may ask it. */
#ifndef TA_COST_JUDGE_H
#define TA_COST_JUDGE_H

#include "lib/cost/capacity.h"
#include "lib/cost/price.h"

struct ta_judge {
    const struct ta_allocation *allocation;
    const uint32_t *node_of; /* in the baseline */
    struct ta_stages *stages;
    struct ta_capacities capacities;
    struct ta_price baseline;
    struct ta_forecast forecast; /* of the baseline */
    struct ta_traffic *exact; /* without guessed pairs; NULL if it has none */
    struct ta_judge *other;   /* of the profile's other, or NULL */
};

/* For a profile to which ta_stages_apply(). All three must outlive
 * the result. Past the deadline it fails with TA_ETIMEOUT. */
struct ta_judge *ta_judge_create(const struct ta_profile *profile,
                                 const struct ta_allocation *allocation,
                                 const uint32_t *baseline, double deadline_s,
                                 struct ta_error *err);
/* Accepts NULL. */
void ta_judge_destroy(struct ta_judge *judge);

/* The part of a forecast that decides. price may be NULL. Otherwise it gets the
 * placement's, and must be cleared even after a failure. Past the deadline it
 * fails with TA_ETIMEOUT. Over a profile and its others, the forecast has the
 * mean gain and the worst loss. */
int ta_judge_weigh(const struct ta_judge *judge, const uint32_t *node_of,
                   double deadline_s, struct ta_forecast *forecast,
                   struct ta_price *price, struct ta_error *err);

/* Add the rest, which users are told: the score without guessed pairs. */
int ta_judge_score_exact(const struct ta_judge *judge, const uint32_t *node_of,
                         struct ta_forecast *forecast, struct ta_error *err);

/* Both. */
int ta_judge_forecast(const struct ta_judge *judge, const uint32_t *node_of,
                      double deadline_s, struct ta_forecast *forecast,
                      struct ta_price *price, struct ta_error *err);

#endif
