/* congestion.h - the time on every link, kept up as vertices move. */
#ifndef TA_MAPPING_REFINE_CONGESTION_H
#define TA_MAPPING_REFINE_CONGESTION_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/mapping/refine/assignment.h"

/* The busiest link alone gives a search no slope, so the search lowers the
 * strain: the logarithm of a p-norm of all links' times. One a thread. */
struct ta_loads;

struct ta_loads *ta_loads_create(const struct ta_site *site,
                                 struct ta_error *err);
/* Accepts NULL. */
void ta_loads_destroy(struct ta_loads *loads);

/* Start afresh from a placement, with p = 2 to the power `squarings`.
 * Returns the seconds on the busiest link. */
double ta_loads_measure(struct ta_loads *loads, const struct ta_graph *graph,
                        const uint32_t *node_of, unsigned squarings);

/* The most by which the strain would fall if v fell silent. */
float ta_loads_blame(struct ta_loads *loads, const struct ta_seating *seating,
                     uint32_t v);

/* Propose that v moves. Proposals add up until they are settled, and the
 * seating must show each earlier one. */
void ta_loads_propose(struct ta_loads *loads, const struct ta_seating *seating,
                      uint32_t v, uint32_t to);

/* Accept the proposals if they raise the strain by less than `allowed`. */
bool ta_loads_settle(struct ta_loads *loads, double allowed);

/* The work done since the last call, in the units of anneal.h. */
double ta_loads_take_work(struct ta_loads *loads);

#endif
