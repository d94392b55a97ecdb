/* congestion.h - the time on every link, kept up as vertices move. */
#ifndef TA_MAPPING_REFINE_CONGESTION_H
#define TA_MAPPING_REFINE_CONGESTION_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/mapping/refine/assignment.h"

/* Few moves change the busiest link, so the search lowers "the norm" instead:
 * the logarithm of the p-norm of all links' seconds. One for each thread. */
struct ta_congestion;

struct ta_congestion *ta_congestion_create(const struct ta_target *target,
                                           struct ta_error *err);
/* Accepts NULL. */
void ta_congestion_destroy(struct ta_congestion *loads);

/* Route a whole placement, and set p to 2^log2_p. Returns the seconds on the
 * busiest link. */
double ta_congestion_measure(struct ta_congestion *loads,
                             const struct ta_graph *graph,
                             const uint32_t *node_of, unsigned log2_p);

/* The same from the loads as they were kept up, with no routing. */
double ta_congestion_rescale(struct ta_congestion *loads, unsigned log2_p);

/* The norm's derivative by each of v's flows, times that flow's bytes, summed:
 * to first order, what removing all of v's traffic would take off the norm. */
float ta_congestion_gradient(struct ta_congestion *loads,
                             const struct ta_assignment *assignment,
                             uint32_t v);

/* Add the move of v to the pending change of the loads. The assignment must
 * already show the moves that are pending. */
void ta_congestion_propose(struct ta_congestion *loads,
                           const struct ta_assignment *assignment, uint32_t v,
                           uint32_t to);

/* Apply the pending change if it raises the norm by less than `allowed`, or
 * else drop it. Returns whether it was applied. */
bool ta_congestion_accept(struct ta_congestion *loads, double allowed);

/* The work done since the last call, in the units of anneal.h. */
double ta_congestion_take_work(struct ta_congestion *loads);

#endif
