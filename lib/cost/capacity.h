/* capacity.h - how much of each resource, and how many ranks of each role, a
 * node may get: no more than the fullest had in the baseline. */
#ifndef TA_COST_CAPACITY_H
#define TA_COST_CAPACITY_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/profile/phases.h"

#define TA_MAX_CAPACITIES 24

struct ta_capacity {
    const char *name; /* "memory", "compute", "files", "role" or "phase" */
    double *load;     /* owned: each rank's, never below 0 */
    double limit;     /* on the sum of a node's loads */
};

/* Only those that some placement could exceed. Start from all zeros. */
struct ta_capacities {
    unsigned count;
    struct ta_capacity at[TA_MAX_CAPACITIES];
};

/* Each rank's use, with values within the noise of the median made the median.
 * The caller frees the result. */
double *ta_capacity_without_noise(const uint64_t *use,
                                  enum ta_resource resource, uint32_t ranks,
                                  struct ta_error *err);

/* Rank r is on baseline[r], which is below `nodes`. Differences between ranks
 * that may be noise of the measurement are left out of the loads. */
int ta_capacities_from_loads(struct ta_capacities *capacities,
                             const struct ta_rank_loads *loads, uint32_t ranks,
                             const uint32_t *baseline, uint32_t nodes,
                             struct ta_error *err);

/* Add one, unless there are TA_MAX_CAPACITIES already, so the most important
 * should come first. This takes over load, whatever the result. */
int ta_capacities_add(struct ta_capacities *capacities, const char *name,
                      double *load, uint32_t ranks, const uint32_t *baseline,
                      uint32_t nodes, struct ta_error *err);

/* Both are held against one baseline. Move those of `more` that are new, while
 * there is room. */
void ta_capacities_take(struct ta_capacities *capacities,
                        struct ta_capacities *more, uint32_t ranks);

/* Set *exceeded to one that a node exceeds, or to NULL. */
int ta_capacities_check(const struct ta_capacities *capacities, uint32_t ranks,
                        const uint32_t *node_of, uint32_t nodes,
                        const struct ta_capacity **exceeded,
                        struct ta_error *err);

void ta_capacities_clear(struct ta_capacities *capacities);

#endif
