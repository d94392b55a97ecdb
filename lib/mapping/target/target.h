/* target.h - an allocation as Scotch's target architecture. Immutable. */
#ifndef TA_MAPPING_TARGET_TARGET_H
#define TA_MAPPING_TARGET_TARGET_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/machine/allocation.h"
#include "lib/mapping/target/decomposition.h"

/* A target numbers its nodes in the decomposition's order, so that close
 * numbers are close nodes: its node n is the allocation's node
 * decomposition.order[n]. */
struct ta_target {
    const struct ta_allocation *allocation;
    struct ta_decomposition deco;
    uint32_t nodes;
    uint32_t *number; /* the target's, for each of the allocation's nodes */
    uint32_t *slots;
    /* Each node's leaf: nodes with the same routes through the fabric, such as
     * those of one switch, share one. */
    uint32_t *leaf;
    uint32_t *leaf_node; /* the first node of each leaf */
    uint32_t leaves;
    /* The first of each run of nodes that share a leaf and a bandwidth. To
     * exchange the contents of two such changes nothing. */
    uint32_t *twin;
    int hop;        /* distances are whole numbers, with this many to a hop */
    uint8_t *table; /* nodes by nodes, or NULL where that would be large */
    uint8_t *leaf_table; /* leaves by leaves in its place, or NULL likewise */
};

/* slots is in the allocation's order. The table is made only if filling it
 * takes at most about `table_steps` distances. */
struct ta_target *ta_target_create(const struct ta_allocation *allocation,
                                   const uint32_t *slots, size_t table_steps,
                                   struct ta_error *err);

/* Accepts NULL. */
void ta_target_destroy(struct ta_target *target);

/* The slower way, for a target with no table of nodes. */
int ta_target_measure(const struct ta_target *target, uint32_t a, uint32_t b);

static inline int ta_target_distance(const struct ta_target *target, uint32_t a,
                                     uint32_t b)
{
    return target->table ? target->table[(size_t)a * target->nodes + b]
                         : ta_target_measure(target, a, b);
}

#endif
