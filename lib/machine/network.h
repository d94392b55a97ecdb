/* network.h - what every kind of network answers. Immutable. */
#ifndef TA_MACHINE_NETWORK_H
#define TA_MACHINE_NETWORK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/machine/latency.h"

#define TA_MAX_AXES 8
#define TA_NO_PATH UINT32_MAX
#define TA_GIGA 1e9 /* files give bandwidths in GB/s */
#define TA_USUAL_WITHIN_NODE_BANDWIDTH 25e9
#define TA_HOPS_UNDER_ONE_SWITCH 2

/* One directed link. */
struct ta_link {
    double bandwidth; /* bytes a second, above 0 */
    unsigned class;   /* an index into class_names */
    bool at_node;     /* it starts or ends at a node */
};

/* The part of a flow that crosses a link. A link may repeat in a route. */
struct ta_share {
    uint32_t link;
    double part;
};

struct ta_network;

/* Nodes are positions, from 0. Any number of threads may call these at once.
 * a and b differ. */
struct ta_network_ops {
    /* Links on the direct route, both node links included, or TA_NO_PATH. */
    uint32_t (*hops)(const struct ta_network *network, uint32_t a, uint32_t b);
    /* The sum of the route's parts, for a pair with a path. NULL where that
     * always equals hops. */
    double (*distance)(const struct ta_network *network, uint32_t a,
                       uint32_t b);
    /* Write the route, node links included, and return its length: at most
     * max_route, and 0 with no path. scratch is the calling thread's own
     * scratch_bytes, zeroed before its first use and then left to this call. */
    size_t (*route)(const struct ta_network *network, uint32_t a, uint32_t b,
                    struct ta_share *shares, void *scratch);
    /* The same with each tie between two ways broken the other way, or 0 if
     * the route has none. NULL for most kinds. */
    size_t (*other_route)(const struct ta_network *network, uint32_t a,
                          uint32_t b, struct ta_share *shares);
    struct ta_link (*link)(const struct ta_network *network, uint32_t link);
    /* The bandwidth of all of a node's own links, one way. */
    double (*node_bandwidth)(const struct ta_network *network, uint32_t node);
    /* Write the node's `axes` coordinates. */
    void (*locate)(const struct ta_network *network, uint32_t node,
                   uint32_t *coordinates);
    /* Where other coordinates suit these nodes better, set *result to the same
     * network with those. It must be destroyed first. Positions of no node are
     * passed over. NULL for most kinds. */
    int (*narrow)(const struct ta_network *network, const uint32_t *positions,
                  uint32_t count, struct ta_network **result,
                  struct ta_error *err);
    void (*destroy)(struct ta_network *network);
};

/* Each kind's own structure starts with this one. */
struct ta_network {
    const struct ta_network_ops *ops;
    const char *kind; /* "torus", "tree", "dragonfly", ... */
    uint32_t nodes;
    uint32_t switches;
    uint32_t links;     /* link numbers are below this */
    uint32_t diameter;  /* no path has more hops */
    uint32_t pair_hops; /* links on every route that stand for no cable */
    size_t max_route;
    size_t scratch_bytes;
    unsigned classes;
    /* Class 0 is "node". On PERCS, "drawer" is LL, "local" LR, "global" D. */
    const char *const *class_names;
    /* Bytes a second between two ranks of one node; 0 if not given. */
    double within_node_bandwidth;
    struct ta_latencies latencies;
    bool guessed_bandwidth; /* that of some link is our own default */
    bool of_blocks; /* a leaf is a block of Slurm's, such as an NVLink domain */

    /* On a lattice (torus or mesh), coordinates are those of the node's
     * router. Otherwise they name nested groups of nodes, outermost first and
     * ending with the node's own switch: group, [drawer,] router. Two nodes
     * share a group when they agree on that coordinate and all before it.
     * A network with one switch may have no axes. */
    bool lattice;
    unsigned axes;
    uint32_t extent[TA_MAX_AXES]; /* lattices only */
    bool wraps[TA_MAX_AXES];      /* lattices only */
};

/* The hops between two nodes of one switch. */
static inline uint32_t ta_network_least_hops(const struct ta_network *network)
{
    return TA_HOPS_UNDER_ONE_SWITCH + network->pair_hops;
}

#endif
