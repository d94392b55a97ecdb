/* join.h - join trees: merge the two nearest clusters until one is left, where
 * clusters are as far apart as their farthest members. The order is that of the
 * tree's leaves. */
#ifndef TA_MAPPING_PAPERS_JOIN_H
#define TA_MAPPING_PAPERS_JOIN_H

#include "lib/mapping/papers/ordering.h"

#define TA_NO_CLUSTER UINT32_MAX

/* A cluster has the number of its lowest item. */
struct ta_clusters {
    uint32_t items;
    /* The nearest other cluster, or TA_NO_CLUSTER if all are infinitely far.
     * A tie goes to `favourite`, if that is a cluster, and then to the lowest.
     */
    uint32_t (*nearest)(void *context, uint32_t cluster, uint32_t favourite);
    int (*merge)(void *context, uint32_t low, uint32_t high,
                 struct ta_error *err);
    void *context;
};

/* Past the deadline, the clusters so far are listed as they are. */
int ta_join_order(struct ta_run *run, const struct ta_clusters *clusters,
                  uint32_t *order, struct ta_error *err);

/* As order_graph in struct ta_ordering, with the negated weights as costs. */
int ta_join_order_graph(struct ta_run *run, const struct ta_graph *graph,
                        const bool *starts, uint32_t *order,
                        struct ta_error *err);

#endif
