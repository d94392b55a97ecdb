/* gains.h - what each vertex would cost on each node, kept up as they move. */
#ifndef TA_MAPPING_REFINE_GAINS_H
#define TA_MAPPING_REFINE_GAINS_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/mapping/refine/assignment.h"

/* Rows are changed in blocks of so many nodes: one line of the cache. */
#define TA_GAINS_BLOCK 16

/* With this table a move is costed by two reads, but one that is made rewrites
 * the rows of all the vertex's neighbours. It pays where few moves are made.
 * Every entry is the same on any processor. All zeros is no table. */
struct ta_gains {
    float *cost;     /* vertices by stride, in the target's units */
    size_t stride;   /* the nodes, rounded up to whole blocks */
    float *step;     /* what a move adds to the distance to each node */
    uint32_t *block; /* the first node of each block where that is not 0 */
    uint32_t blocks;
    void (*spread)(const struct ta_gains *gains, const struct ta_graph *graph,
                   uint32_t v);
};

/* The blocks in a row; or 0 if the target has no table of distances, or the
 * gains would outgrow the caches. */
size_t ta_gains_blocks(const struct ta_graph *graph,
                       const struct ta_target *target);

/* For an assignment that has some blocks. `plain` forgoes vector instructions
 * that not every processor has. */
int ta_gains_init(struct ta_gains *gains,
                  const struct ta_assignment *assignment, bool plain,
                  struct ta_error *err);

void ta_gains_clear(struct ta_gains *gains);

/* Call this before v moves. Returns how many blocks it rewrote. */
size_t ta_gains_move(struct ta_gains *gains,
                     const struct ta_assignment *assignment, uint32_t v,
                     uint32_t to);

/* ta_assignment_change(), up to rounding. */
static inline float ta_gains_change(const struct ta_gains *gains, uint32_t v,
                                    uint32_t from, uint32_t to)
{
    const float *row = gains->cost + v * gains->stride;

    return row[to] - row[from];
}

#endif
