/* ranks.h - lists of ranks, such as 0,8-15. */
#ifndef TA_PLACEMENT_RANKS_H
#define TA_PLACEMENT_RANKS_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"
#include "lib/base/span.h"

/* Read one item: N, or LOW-HIGH with both ends included. */
int ta_ranks_range(struct ta_span item, uint64_t *low, uint64_t *high,
                   struct ta_error *err);

/* Set marked[r] for each rank in the list, which must all be below `ranks`.
 * With marked NULL, only check the list. */
int ta_ranks_mark(const char *list, uint32_t ranks, bool *marked,
                  struct ta_error *err);

/* Append a line for each node that lists its ranks: MPICH_RANK_ORDER. */
int ta_ranks_write_by_node(const uint32_t *node_of, uint32_t ranks,
                           uint32_t nodes, struct ta_buffer *out,
                           struct ta_error *err);

#endif
