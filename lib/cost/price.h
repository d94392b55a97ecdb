/* price.h - what a finished placement costs in time, against the baseline.
 *
 * A scenario is one of the timer's conditions, the recorded run or a long one,
 * with or without the recorded compute time, and with each stage in the variant
 * that is worst for the new placement. A phase takes as long as its slowest
 * role or, at worst, as all roles' stages in turn, and a run as long as all its
 * phases. */
#ifndef TA_COST_PRICE_H
#define TA_COST_PRICE_H

#include "lib/cost/score.h"
#include "lib/cost/timer.h"

/* The time of every variant of every stage, in one placement. */
struct ta_price {
    const struct ta_stages *stages;
    /* At [(stage * TA_MAX_VARIANTS + variant) * roles + role]. */
    struct ta_seconds *seconds;
    bool parts_nodes; /* of the baseline; for the caller to set */
    double work;      /* as in timer.h */
};

/* Past the deadline it fails with TA_ETIMEOUT. Clear it even after a failure.
 */
int ta_price_init(struct ta_price *price, const struct ta_stages *stages,
                  const struct ta_allocation *allocation,
                  const uint32_t *node_of, double deadline_s,
                  struct ta_error *err);
void ta_price_clear(struct ta_price *price);

/* Fill the times of a forecast whose guesses are set. phase_s may be NULL; else
 * it gets the expected seconds of each of the stages' phases, in the new
 * placement. */
void ta_price_forecast(const struct ta_price *baseline,
                       const struct ta_price *price,
                       struct ta_forecast *forecast, double *phase_s);

/* The variant of a stage that loses most against the baseline, as a mean over
 * the conditions, or -1 if none loses. */
int ta_price_worst_variant(const struct ta_price *baseline,
                           const struct ta_price *price, uint32_t stage);

#endif
