/* builder.h - make traffic from pairs that come one at a time. */
#ifndef TA_GRAPH_BUILDER_H
#define TA_GRAPH_BUILDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/base/limits.h"
#include "lib/graph/traffic.h"

/* count times weight, rounded. Above 0 it stays so unless weight is 0. Past
 * TA_MAX_TOTAL, the result is one that the builder refuses. */
uint64_t ta_builder_weigh(uint64_t count, double weight);

/* The fields are the builder's own. */
struct ta_builder {
    struct ta_traffic *matrix; /* first[r + 1] counts row r until the end */
    uint32_t *sender; /* of each entry; NULL while rows come in order */
    size_t count;
    size_t capacity;
    uint64_t last_pair;
    bool shuffled;
    uint64_t total_bytes;
    uint64_t total_messages;
};

/* expected is the room to start with, in entries; it may be 0. */
int ta_builder_init(struct ta_builder *builder, uint32_t ranks, size_t expected,
                    struct ta_error *err);

/* Pairs come in any order, and repeats add up. Ascending order is fastest. */
int ta_builder_add(struct ta_builder *builder, uint32_t from, uint32_t to,
                   uint64_t bytes, uint64_t messages, struct ta_error *err);

/* Add the rows of matrix times weight, with its ranks moved up by offset. */
int ta_builder_add_matrix(struct ta_builder *builder,
                          const struct ta_traffic *matrix, uint32_t offset,
                          double weight, struct ta_error *err);

/* Leaves the builder cleared, whether or not it succeeds. */
struct ta_traffic *ta_builder_finish(struct ta_builder *builder,
                                     struct ta_error *err);

/* Accepts one that is all zeros, or finished. */
void ta_builder_clear(struct ta_builder *builder);

struct ta_flow {
    uint32_t from;
    uint32_t to;
    double bytes;
    double messages;
};

/* All of the above at once. Amounts are rounded as by ta_builder_weigh(). */
struct ta_traffic *ta_traffic_from_flows(uint32_t ranks,
                                         const struct ta_flow *flows,
                                         size_t count, struct ta_error *err);

#endif
