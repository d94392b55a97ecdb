/* congestion.h - the time on every link, kept up as vertices move. */
#ifndef TA_MAPPING_REFINE_CONGESTION_H
#define TA_MAPPING_REFINE_CONGESTION_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/mapping/refine/assignment.h"

/* The busiest link alone gives a search no slope, so the search lowers the
 * norm: the logarithm of a p-norm of all links' times. One a thread. */
struct ta_congestion;

struct ta_congestion *ta_congestion_create(const struct ta_target *target,
                                           struct ta_error *err);
/* Accepts NULL. */
void ta_congestion_destroy(struct ta_congestion *loads);

/* Start afresh from a placement, with p = 2 to the power `squarings`.
 * Returns the seconds on the busiest link. */
double ta_congestion_measure(struct ta_congestion *loads,
                             const struct ta_graph *graph,
                             const uint32_t *node_of, unsigned log2_p);

/* The most by which the norm would fall if v fell silent. */
float ta_congestion_gradient(struct ta_congestion *loads,
                             const struct ta_assignment *assignment,
                             uint32_t v);

/* Propose that v moves. Proposals add up until they are settled, and the
 * assignment must show each earlier one. */
void ta_congestion_propose(struct ta_congestion *loads,
                           const struct ta_assignment *assignment, uint32_t v,
                           uint32_t to);

/* Accept the proposals if they raise the norm by less than `allowed`. */
bool ta_congestion_accept(struct ta_congestion *loads, double allowed);

/* The work done since the last call, in the units of anneal.h. */
double ta_congestion_take_work(struct ta_congestion *loads);

#endif
