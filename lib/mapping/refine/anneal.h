/* anneal.h - simulated annealing of a placement on a target. */
#ifndef TA_MAPPING_REFINE_ANNEAL_H
#define TA_MAPPING_REFINE_ANNEAL_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/cost/capacity.h"
#include "lib/cost/goal.h"
#include "lib/mapping/refine/congestion.h"

enum ta_moves {
    TA_MOVES_NODES,   /* exchange the whole contents of nodes */
    TA_MOVES_SHIFTS,  /* move single ranks under a soft balance; repair it */
    TA_MOVES_SWAPS,   /* exchange ranks */
    TA_MOVES_SCATTER, /* for ta_scatter() alone */
};

struct ta_pass {
    enum ta_moves moves;
    /* The first and last temperature, as parts of a typical vertex's bytes
     * over one hop. */
    double hot;
    double cold;
    /* The first and last exponent of the norm. With 0, auto ignores links. */
    unsigned first_log2_p;
    unsigned last_log2_p;
    /* Counted in steps of about a nanosecond, so the result does not depend
     * on the clock. */
    double work;
    /* A move is routed only if the gain that it may bring on the links would
     * pay for its hop-bytes. This part is added to that estimate. */
    double optimism;
    unsigned halvings; /* of each node's contents, for scattering */
};

struct ta_anneal {
    const struct ta_graph *graph;
    const struct ta_target *target;
    const uint32_t *pin;                    /* as in assignment.h */
    const struct ta_capacities *capacities; /* may be NULL */
    struct ta_goal goal;
    struct ta_congestion *loads; /* needed if the goal has congestion */
    struct ta_pass pass;
    bool gentle; /* start no hotter than the pass says, however long it is */
    uint64_t seed;
    double deadline_s;
};

/* Anneal node_of, which keeps every count, pin and capacity. With exchanges,
 * the result is never worse by the goal than the start. */
int ta_anneal(const struct ta_anneal *anneal, uint32_t *node_of,
              struct ta_error *err);

#endif
