/* moves.h - the random moves of annealing, and their acceptance. */
#ifndef TA_MAPPING_REFINE_MOVES_H
#define TA_MAPPING_REFINE_MOVES_H

#include <stdint.h>

#include "lib/base/random.h"
#include "lib/mapping/refine/assignment.h"
#include "lib/mapping/refine/congestion.h"
#include "lib/mapping/refine/gains.h"
#include "lib/mapping/refine/usage.h"

#define TA_THRESHOLD_VALUES 256
#define TA_MOVES_BATCH 512

/* Costs are hop-bytes in the target's units, plus norm_cost times the norm. */
struct ta_mover {
    struct ta_assignment assignment;
    double cost;           /* its hop-bytes, kept up as vertices move */
    struct ta_gains gains; /* all zeros until ta_moves_adapt() fills it */
    float *tie;            /* 0 for each vertex; room for a swap's own use */
    struct ta_random random;
    /* Quantiles of -T ln(u) at temperature T. A move is accepted if it adds
     * less cost than a random one of them, which is Metropolis's rule. */
    float threshold[TA_THRESHOLD_VALUES];

    struct ta_congestion *loads; /* NULL when only hop-bytes count */
    double norm_cost;
    /* For each vertex, an estimate of the most norm cost that moving it saves.
     * A move that loses more in hop-bytes is refused without being routed. */
    float *gain_bound;

    /* For shifts: a node with e vertices too many costs penalty * e * e / 2,
     * and each vertex on node n pays price[n]. */
    float penalty;
    float *price;

    /* Swaps exceed no capacity. Shifts pay an augmented Lagrangian for each:
     * penalty * x * x / 2, where x is the excess plus its price, if above 0. */
    struct ta_usage usage;

    double work;
    double work_per_arc; /* from ta_moves_work_per_arc() */
    /* Since ta_moves_adapt(): the work of costing moves without gains, and the
     * arcs of the vertices that moved. */
    double costing;
    size_t moved_arcs;
    size_t moves; /* made in all */
};

/* The work of costing one arc of a move: more as the table outgrows caches. */
double ta_moves_work_per_arc(const struct ta_target *target);

/* Make the table of gains, if the moves since the last call show that it would
 * pay within `times` as many again. */
int ta_moves_adapt(struct ta_mover *mover, double times, struct ta_error *err);

/* Each tries one move for every vertex from first up to end, which are at
 * most TA_MOVES_BATCH. */

/* Move a vertex to a neighbour's node, whether or not that has room. */
void ta_moves_shift(struct ta_mover *mover, uint32_t first, uint32_t end);

/* Exchange a vertex with the best partner on a neighbour's node. */
void ta_moves_swap(struct ta_mover *mover, uint32_t first, uint32_t end);

/* With one vertex a node: exchange it with one near its neighbours, on a node
 * with as many slots. */
void ta_moves_swap_nodes(struct ta_mover *mover, uint32_t first, uint32_t end);

#endif
