/* score.h - the cost model: what a placement puts on the links. */
#ifndef TA_COST_SCORE_H
#define TA_COST_SCORE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/error.h"

struct ta_allocation;
struct ta_traffic;

/* What the judge expects of a placement, for a profile that has more than bytes
 * between pairs. All zeros otherwise. Ratios are to the baseline's time. */
struct ta_forecast {
    bool priced;
    bool overloads;        /* some node gets more than any had before */
    double seconds;        /* of communication, in the recorded run */
    double long_run_ratio; /* where start-up no longer counts */
    double worst_ratio;    /* of all scenarios */
};

struct ta_score {
    double hop_bytes;             /* bytes times links, node links included */
    double internode_bytes;       /* bytes between different nodes */
    double max_congestion;        /* seconds on the busiest directed link */
    double max_fabric_congestion; /* the same without node links */
    /* The 8-norm of all links' seconds. Flows that share several busy links
     * slow each other more than the busiest one shows, and this sees it. */
    double congestion_norm;
    struct ta_forecast forecast;
};

/* node_of[r] is the allocation's node for rank r. There is no forecast. */
int ta_score_placement(const struct ta_traffic *traffic,
                       const struct ta_allocation *allocation,
                       const uint32_t *node_of, struct ta_score *score,
                       struct ta_error *err);

#endif
