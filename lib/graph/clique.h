/* clique.h - groups of ranks in which each sends the same to every other, held
 * without a pair for each. */
#ifndef TA_GRAPH_CLIQUE_H
#define TA_GRAPH_CLIQUE_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"

struct ta_clique {
    const uint32_t *member;
    uint32_t size;
    double bytes; /* of each ordered pair */
    double messages;
};

typedef void ta_flow_fn(void *context, uint32_t from, uint32_t to, double bytes,
                        double messages);

/* Give `flow` the cliques' traffic between different groups, where rank r is in
 * group_of[r]. A pair of groups may come more than once. If that would take
 * more than about max_flows calls, each group's bytes go to an evenly spread
 * sample of the others. */
int ta_cliques_fold(const struct ta_clique *cliques, size_t count,
                    const uint32_t *group_of, size_t max_flows,
                    ta_flow_fn *flow, void *context, struct ta_error *err);

#endif
