/* decomposition.h - an allocation bisected recursively, down to nodes. */
#ifndef TA_MAPPING_TARGET_DECOMPOSITION_H
#define TA_MAPPING_TARGET_DECOMPOSITION_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/machine/allocation.h"

/* Axis 0 sets apart the nodes that the machine lacks; the rest are its own. */
#define TA_DECOMPOSITION_AXES (TA_MAX_AXES + 1)

/* The nodes order[first] up to order[first + count]. */
struct ta_domain {
    uint32_t first;
    uint32_t count;
    uint32_t half; /* domains half and half + 1 make this one; 0 for a node */
    float centre[TA_DECOMPOSITION_AXES]; /* on a lattice */
};

/* A lattice is cut where the halves are tightest, any other network between
 * its outermost groups of switches. Domain 0 is the whole, and every domain
 * comes before those of the next level. */
struct ta_decomposition {
    uint32_t *order; /* the allocation's nodes, neighbours together */
    struct ta_domain *domain;
    uint32_t domains;
    bool lattice;
    unsigned axes;
    /* Of each of the allocation's nodes. A ring is opened at its widest gap. */
    uint32_t (*place)[TA_DECOMPOSITION_AXES];
    uint32_t ring[TA_DECOMPOSITION_AXES]; /* the length of an axis that wraps,
                                             or 0 */
};

int ta_decomposition_init(struct ta_decomposition *deco,
                          const struct ta_allocation *allocation,
                          struct ta_error *err);

/* Accepts one that is all zeros. */
void ta_decomposition_clear(struct ta_decomposition *deco);

/* The usual hops between two domains of a lattice, node links included. */
float ta_decomposition_distance(const struct ta_decomposition *deco, uint32_t a,
                                uint32_t b);

/* On how many axes, from the first, the nodes order[i] and order[j] agree. */
unsigned ta_decomposition_shared_axes(const struct ta_decomposition *deco,
                                      uint32_t i, uint32_t j);

#endif
