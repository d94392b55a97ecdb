/* traffic.h - who sends how much to whom. Immutable once built. */
#ifndef TA_GRAPH_TRAFFIC_H
#define TA_GRAPH_TRAFFIC_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"

/* A sparse directed matrix by rows. Row r is entries first[r] up to
 * first[r + 1], with peers ascending, none repeated and none equal to r.
 * Rows are ranks, or nodes after ta_traffic_fold(). */
struct ta_traffic {
    uint32_t ranks;
    size_t *first; /* ranks + 1 */
    uint32_t *peer;
    double *bytes;
    double *messages; /* NULL means one message an entry */
};

struct ta_flow {
    uint32_t from;
    uint32_t to;
    double bytes;
    double messages;
};

/* From flows in any order. Repeats add up and self-sends are dropped. If no
 * flow has messages, neither has the result. */
struct ta_traffic *ta_traffic_from_flows(uint32_t ranks,
                                         const struct ta_flow *flows,
                                         size_t count, struct ta_error *err);

/* The traffic between groups, where rank r is in group_of[r]. The result
 * always has message counts. */
struct ta_traffic *ta_traffic_fold(const struct ta_traffic *traffic,
                                   const uint32_t *group_of, uint32_t groups,
                                   struct ta_error *err);

/* Accepts NULL. */
void ta_traffic_destroy(struct ta_traffic *traffic);

#endif
