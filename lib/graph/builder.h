/* builder.h - exact bytes and message counts between ranks, and its builder. */
#ifndef TA_GRAPH_BUILDER_H
#define TA_GRAPH_BUILDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/base/limits.h"

/* Sparse, by rows. Row r is entries first[r] up to first[r + 1], with peers
 * ascending, none repeated and none equal to r. An entry has bytes, messages
 * or both. */
struct ta_matrix {
    uint32_t ranks;
    size_t *first; /* ranks + 1 */
    uint32_t *peer;
    uint64_t *bytes;
    uint64_t *messages;  /* NULL when they were not counted */
    uint64_t self_bytes; /* all that ranks sent to themselves */
};

/* Accepts NULL. */
void ta_matrix_destroy(struct ta_matrix *matrix);

/* count times weight, rounded. Above 0 it stays so unless weight is 0. Past
 * TA_MAX_TOTAL, the result is one that the builder refuses. */
uint64_t ta_matrix_weigh(uint64_t count, double weight);

/* The fields are the builder's own. */
struct ta_builder {
    struct ta_matrix *matrix; /* first[r + 1] counts row r until the end */
    uint32_t *sender;         /* of each entry; NULL while rows come in order */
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

/* Add all of matrix times weight, with its ranks moved up by offset. */
int ta_builder_add_matrix(struct ta_builder *builder,
                          const struct ta_matrix *matrix, uint32_t offset,
                          double weight, struct ta_error *err);

/* Leaves the builder cleared, whether or not it succeeds. */
struct ta_matrix *ta_builder_finish(struct ta_builder *builder,
                                    struct ta_error *err);

/* Accepts one that is all zeros, or finished. */
void ta_builder_clear(struct ta_builder *builder);

#endif
