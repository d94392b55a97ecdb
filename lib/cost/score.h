/* score.h - the cost model: what a placement puts on the links. */
#ifndef TA_COST_SCORE_H
#define TA_COST_SCORE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/error.h"

struct ta_allocation;
struct ta_traffic;

/* What a forecast holds against an order. Step records hold these numbers. */
enum ta_drawback {
    TA_DRAWBACK_NONE,
    TA_DRAWBACK_MAY_LOSE,
    TA_DRAWBACK_SLOWER,
    TA_DRAWBACK_OVERLOADS,
};

/* What the judge expects of a placement, for a profile that has more than bytes
 * between pairs. All zeros otherwise. Ratios are to the baseline's time. */
struct ta_forecast {
    bool priced;
    bool overloads;        /* some node gets more than any had before */
    double seconds;        /* of communication, in the recorded run */
    double long_run_ratio; /* where start-up no longer counts */
    double worst_ratio;    /* of all scenarios */

    /* The rest is for telling the user, and decides nothing. */
    double run_s; /* the recorded run's length, or 0 */
    double mpi_s; /* its time in MPI, or all of it if that is unknown */
    bool guesses_bandwidth;
    bool guesses_latency;
    /* The score counts pairs of collectives, which no library need send. Then
     * these are its hop_bytes and max_congestion without them. */
    bool guesses_pairs;
    double exact_hop_bytes;
    double exact_congestion;
    /* Where auto keeps the baseline: the drawback of its first search's order.
     */
    uint32_t passed_over;
};

struct ta_score {
    double hop_bytes;             /* bytes times links, node links included */
    double internode_bytes;       /* bytes between different nodes */
    double max_congestion;        /* seconds on the busiest directed link */
    double max_fabric_congestion; /* the same without node links */
    /* The 8-norm of all links' seconds. Flows that share several busy links
     * slow each other more than the busiest one shows, and this sees it. */
    double congestion_norm;
    /* A training job's runs of tensor and expert groups that lie in several
     * NVLink domains. Fewer outweigh all else: every GPU waits for these. */
    uint32_t split_groups;
    struct ta_forecast forecast;
};

/* node_of[r] is the allocation's node for rank r. There is no forecast. */
int ta_score_placement(const struct ta_traffic *traffic,
                       const struct ta_allocation *allocation,
                       const uint32_t *node_of, struct ta_score *score,
                       struct ta_error *err);

#endif
