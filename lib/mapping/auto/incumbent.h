/* incumbent.h - keep the best placement by the true score, and tell the caller. */
#ifndef TA_MAPPING_AUTO_INCUMBENT_H
#define TA_MAPPING_AUTO_INCUMBENT_H

#include <pthread.h>
#include <stdint.h>

#include "lib/mapping/algorithm.h"
#include "lib/mapping/refine/goal.h"
#include "lib/mapping/target/target.h"

/* The search works on a pruned graph and a simplified machine. Nothing reaches
 * the user unless the full cost model finds it better than the order to beat,
 * so this is where auto keeps its promise. */
struct ta_judge {
    struct ta_run *run;
    const struct ta_site *site;
    struct ta_goal goal;
    pthread_mutex_t lock;
    uint64_t best_ticket;
    double work_done;
    double work_planned;
};

/* By the goal; lower is better. Where many links tie for busiest, the peak does
 * not show which placement is nearer to a lower one, and the norm does. */
struct ta_rating {
    double peak;   /* with the busiest link */
    double spread; /* with the norm of the links in its place */
};

/* Score a placement on the site's nodes, write its rating by the goal, and put
 * it in the run if it is the best. Any thread may call. A tie goes to the lower
 * ticket, which is above 0, so the order of the calls does not matter. */
int ta_judge_offer(struct ta_judge *judge, const uint32_t *node_of,
                   uint64_t ticket, struct ta_rating *rating,
                   struct ta_error *err);

/* Report that some of the planned work is done. */
void ta_judge_advance(struct ta_judge *judge, double work);

#endif
