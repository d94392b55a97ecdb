/* metrics.h - every measure of a placement, and the load on each link class. */
#ifndef TA_COST_METRICS_H
#define TA_COST_METRICS_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/traffic.h"
#include "lib/machine/allocation.h"
#include "lib/machine/metric_names.h"

/* The links of one class that carry something. All zeros if none does. */
struct ta_class_load {
    const char *name; /* lives as long as the machine */
    size_t links;
    double *bytes; /* on each of those links */
    double min_bytes;
    double mean_bytes;
    double max_bytes;
    double max_messages;
    double max_seconds;
};

struct ta_metrics {
    double value[TA_METRICS];
    /* The network's classes in its order, so the same for every placement.
     * One more follows if the links of nodes that it lacks carry anything. */
    unsigned classes;
    struct ta_class_load *class_load;
};

/* Measure the placement where rank r is on node_of[r]. The figures that
 * ta_score_placement() also gives are the same here. */
struct ta_metrics *ta_metrics_create(const struct ta_traffic *traffic,
                                     const struct ta_allocation *allocation,
                                     const uint32_t *node_of,
                                     struct ta_error *err);

/* Accepts NULL. */
void ta_metrics_destroy(struct ta_metrics *metrics);

/* Count the links in each of `bins` equal ranges of bytes from 0 to top_bytes.
 * A range includes its upper end, and the last also takes all above it. */
void ta_class_load_histogram(const struct ta_class_load *load, double top_bytes,
                             size_t *counts, unsigned bins);

#endif
