/* What the files behind switched.h share. */
#ifndef TA_MACHINE_NETWORKS_SWITCHED_PRIVATE_H
#define TA_MACHINE_NETWORKS_SWITCHED_PRIVATE_H

#include "lib/machine/networks/switched.h"

#define TA_UNREACHED UINT32_MAX

/* Port p is links 2p (from the node) and 2p + 1, and trunks follow in the same
 * way. So the link that runs the other way is always link ^ 1. */
struct ta_arc {
    uint32_t to;
    uint32_t link;
    uint32_t count;
    uint32_t place; /* that of `to` */
};

struct ta_switch {
    /* In a breadth-first tree from the highest switch of its island. */
    uint32_t parent;
    uint32_t uplink;
    uint32_t depth;
    uint32_t island;
    uint32_t place; /* its number within the island */
    uint32_t level; /* 0 with nodes; TA_UNREACHED in an island with none */
};

struct ta_switched {
    struct ta_network network;
    struct ta_fabric *fabric;
    struct ta_switched_facts facts;
    uint32_t count; /* switches, the implied ones too */
    struct ta_switch *switches;
    uint32_t *island_size;
    uint32_t *first_port; /* of each node, and then the end */
    uint32_t *first_arc;  /* of each switch, and then the end */
    struct ta_arc *arcs;
    uint32_t *groups[TA_MAX_AXES];  /* of each switch, innermost first */
    struct ta_distances *distances; /* NULL if every path is unique */
};

static inline const struct ta_switched *
ta_switched_of(const struct ta_network *network)
{
    return (const struct ta_switched *)network;
}

/* switched_groups.c: set each switch's level; then the groups and axes. */
int ta_switched_find_levels(struct ta_switched *graph, struct ta_error *err);
int ta_switched_find_groups(struct ta_switched *graph, struct ta_error *err);

/* switched_lattice.c */
int ta_switched_narrow(const struct ta_network *network,
                       const uint32_t *positions, uint32_t count,
                       struct ta_network **result, struct ta_error *err);

/* switched_paths.c: routes where a pair may have several shortest paths.
 * Preparing sets distances, max_route and scratch_bytes. */
int ta_paths_prepare(struct ta_switched *graph, struct ta_error *err);
void ta_paths_release(struct ta_distances *distances);
uint32_t ta_paths_hops(const struct ta_network *network, uint32_t a,
                       uint32_t b);
size_t ta_paths_route(const struct ta_network *network, uint32_t a, uint32_t b,
                      struct ta_share *shares, void *scratch);

#endif
