/* lower.h - a profile's stages as the plain weighted graph that the search
 * sees. A pair's weight is the bytes that would cost a node's link as much time
 * as it costs to part the pair. */
#ifndef TA_COST_LOWER_H
#define TA_COST_LOWER_H

#include "lib/cost/judge.h"

struct ta_lowering {
    bool long_run; /* what happens once counts for little */
    /* For each stage, a bit for each variant whose pairs are added, because an
     * earlier placement lost by it. Without one, pairs that are a guess have no
     * weight: parting them may cost time, but joining them earns nothing. */
    const unsigned *guarded;
};

/* False for pairs that the graph always has, or that depend on the placement.
 */
bool ta_lower_can_guard(const struct ta_stage *stage, unsigned variant);

struct ta_traffic *ta_lower(const struct ta_judge *judge,
                            const struct ta_lowering *lowering,
                            struct ta_error *err);

#endif
