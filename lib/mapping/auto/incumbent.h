/* incumbent.h - the best placement so far, by the full cost model. */
#ifndef TA_MAPPING_AUTO_INCUMBENT_H
#define TA_MAPPING_AUTO_INCUMBENT_H

#include <pthread.h>
#include <stdint.h>

#include "lib/cost/goal.h"
#include "lib/mapping/algorithm.h"
#include "lib/mapping/target/target.h"

/* The search works on a pruned graph and a simplified machine. Nothing reaches
 * the user unless the full cost model finds it better than the baseline,
 * so this is where auto keeps its promise. */
struct ta_incumbent {
    struct ta_run *run;
    const struct ta_target *target;
    struct ta_goal goal;
    pthread_mutex_t lock;
    uint64_t serial;
    double work_done;
    double work_planned;
};

/* By the goal; lower is better. Where many links tie for busiest, the peak does
 * not show which placement is nearer to a lower one, and the norm does. */
struct ta_rating {
    double peak; /* with the busiest link */
    double norm; /* with the norm of the links in its place */
};

/* Score a placement on the target's nodes, write its rating by the goal, and
 * put it in the run if it is the best. Any thread may call. A tie goes to the
 * lower serial, which is above 0, so the order of the calls does not matter. */
int ta_incumbent_offer(struct ta_incumbent *incumbent, const uint32_t *node_of,
                       uint64_t serial, struct ta_rating *rating,
                       struct ta_error *err);

/* Report that some of the planned work is done. */
void ta_incumbent_advance(struct ta_incumbent *incumbent, double work);

#endif
