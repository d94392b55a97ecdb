/* latency.h - the three figures that give the time of a small message. */
#ifndef TA_MACHINE_LATENCY_H
#define TA_MACHINE_LATENCY_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"

#define TA_MICRO 1e-6 /* files give latencies in microseconds */
#define TA_MOST_MICROSECONDS 1e9
#define TA_LATENCY_KEYS "within_node_latency between_nodes_latency hop_latency "

enum ta_latency_kind {
    TA_LATENCY_WITHIN_NODE,
    TA_LATENCY_BETWEEN_NODES, /* under one switch */
    TA_LATENCY_HOP,           /* added by each further link */
    TA_LATENCY_KINDS
};

struct ta_latency_info {
    const char *key; /* in machine YAML, and to assume */
    const char *where;
    double least_us; /* so that a figure in seconds is refused */
    double usual_us;
};

const struct ta_latency_info *ta_latency_info(enum ta_latency_kind kind);

/* One way. All zeros knows none. */
struct ta_latencies {
    double us[TA_LATENCY_KINDS];
    bool known[TA_LATENCY_KINDS];
};

/* The figure if it is known, else the usual one. */
double ta_latencies_us(const struct ta_latencies *latencies,
                       enum ta_latency_kind kind);

/* Does nothing if the figure is known already. */
void ta_latencies_offer(struct ta_latencies *latencies,
                        enum ta_latency_kind kind, double us);

/* Append the known figures as keys of machine YAML. */
void ta_latencies_write(const struct ta_latencies *latencies,
                        struct ta_buffer *yaml);

struct ta_latency_sample {
    int further_hops; /* than under one switch; below 0 within a node */
    double us;
};

/* Offer each figure that the samples show. They are medians, since a pair that
 * was disturbed while it measured can be a thousand times slower. */
int ta_latencies_fit(struct ta_latencies *latencies,
                     const struct ta_latency_sample *samples, size_t count,
                     struct ta_error *err);

#endif
