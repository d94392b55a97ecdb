/* target.h - an allocation, laid out for fast search. Immutable. */
#ifndef TA_MAPPING_TARGET_TARGET_H
#define TA_MAPPING_TARGET_TARGET_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/machine/allocation.h"
#include "lib/mapping/target/decomposition.h"

/* A site numbers its nodes in the halving's order, so that close numbers are
 * close nodes: its node n is the allocation's node halving.order[n]. */
struct ta_site {
    const struct ta_allocation *allocation;
    struct ta_halving halving;
    uint32_t nodes;
    uint32_t *number; /* the site's, for each of the allocation's nodes */
    uint32_t *slots;
    /* Nodes with the same routes through the fabric share a port. */
    uint32_t *port;
    uint32_t *port_node; /* the first node of each port */
    uint32_t ports;
    int hop;        /* distances are whole numbers, with this many to a hop */
    uint8_t *table; /* nodes by nodes, or NULL where that would be large */
    uint8_t *port_table; /* ports by ports in its place, or NULL likewise */
};

/* slots is in the allocation's order. The table is made only if filling it
 * takes at most about `table_steps` distances. */
struct ta_site *ta_site_create(const struct ta_allocation *allocation,
                               const uint32_t *slots, size_t table_steps,
                               struct ta_error *err);

/* Accepts NULL. */
void ta_site_destroy(struct ta_site *site);

/* The slower way, for a site with no table of nodes. */
int ta_site_measure(const struct ta_site *site, uint32_t a, uint32_t b);

static inline int ta_site_distance(const struct ta_site *site, uint32_t a,
                                   uint32_t b)
{
    return site->table ? site->table[(size_t)a * site->nodes + b]
                       : ta_site_measure(site, a, b);
}

#endif
