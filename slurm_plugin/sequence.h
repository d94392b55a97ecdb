/* sequence.h - a block step's nodes, in the order in which its ranks fill them.
 *
 * Up to Slurm 25.11 that is the order of the step's node list. From 26.05 on it
 * follows the topology, and the list does not. mapd is given the nodes in this
 * sequence, so that the baseline is the one that the step really has. */
#ifndef TA_PLUGIN_SEQUENCE_H
#define TA_PLUGIN_SEQUENCE_H

#include <slurm/slurm.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"

struct ta_sequence {
    uint32_t size;
    uint32_t *position; /* of each node, in the layout */
    uint32_t *counts;   /* of its ranks */
    struct ta_buffer names;
};

/* Fill a zeroed sequence from a layout that ta_layout_is_block() accepts. Clear
 * it even after a failure. */
int ta_sequence_read(struct ta_sequence *sequence,
                     const slurm_step_layout_t *layout, struct ta_error *err);
void ta_sequence_clear(struct ta_sequence *sequence);

/* Each rank's node by its position in the layout, from that in the sequence.
 * The caller frees the result. */
uint32_t *ta_sequence_positions(const struct ta_sequence *sequence,
                                const uint32_t *node_of, uint32_t ranks,
                                struct ta_error *err);

/* Append the plan of cores (lib/binding/plan.h). by_locality has the nodes in
 * this sequence, but a node finds its part by its position in the layout. */
int ta_sequence_write_plan(const struct ta_sequence *sequence,
                           const uint32_t *by_locality, const uint32_t *loads,
                           uint32_t ranks, struct ta_buffer *out,
                           struct ta_error *err);

#endif
