/* usage.h - how far each node is over each capacity, as ranks move. */
#ifndef TA_MAPPING_REFINE_USAGE_H
#define TA_MAPPING_REFINE_USAGE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/cost/capacity.h"
#include "lib/mapping/refine/assignment.h"

/* An excess up to this is rounding. */
#define TA_USAGE_ROUNDING 1e-9

/* Loads are counted from their mean, so that a node with a rank too many or too
 * few is judged by its mix. Their unit is the usual difference between a heavy
 * rank and a light one. Each array has rows of `count` values. */
struct ta_usage {
    unsigned count; /* of capacities; with 0, there is nothing else */
    double *load;   /* of each vertex */
    double *excess; /* of each node; below 0 where it has room */
    double *price;  /* of each node; starts at 0, and is the caller's to set */
};

/* capacities may be NULL. Clear the usage whatever the result. */
int ta_usage_init(struct ta_usage *usage,
                  const struct ta_capacities *capacities,
                  const struct ta_assignment *assignment, struct ta_error *err);

/* Accepts one that is all zeros. */
void ta_usage_clear(struct ta_usage *usage);

static inline void ta_usage_move(struct ta_usage *usage, uint32_t v,
                                 uint32_t from, uint32_t to)
{
    size_t count = usage->count;

    for (size_t c = 0; c < count; c++) {
        usage->excess[from * count + c] -= usage->load[v * count + c];
        usage->excess[to * count + c] += usage->load[v * count + c];
    }
}

/* May v, on node `from`, change places with w, on node `to`? */
static inline bool ta_usage_allows(const struct ta_usage *usage, uint32_t v,
                                   uint32_t from, uint32_t w, uint32_t to)
{
    size_t count = usage->count;

    for (size_t c = 0; c < count; c++) {
        double moved = usage->load[v * count + c] - usage->load[w * count + c];

        if (usage->excess[to * count + c] + moved > TA_USAGE_ROUNDING ||
            usage->excess[from * count + c] - moved > TA_USAGE_ROUNDING)
            return false;
    }
    return true;
}

#endif
