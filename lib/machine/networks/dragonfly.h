/* dragonfly.h - groups of routers, with a link between every two groups. */
#ifndef TA_MACHINE_NETWORKS_DRAGONFLY_H
#define TA_MACHINE_NETWORKS_DRAGONFLY_H

#include "lib/machine/networks/attachment.h"

#define TA_ROUTINGS "direct indirect adaptive"

/* Indirect routing spreads each flow between groups evenly over all other
 * groups, as a stop on the way. Adaptive routing does so with a part of it. */
enum ta_routing {
    TA_ROUTING_DIRECT,
    TA_ROUTING_INDIRECT,
    TA_ROUTING_ADAPTIVE,
};

/* Routers are numbered group by group. Bandwidths are GB/s. */
struct ta_dragonfly_shape {
    uint32_t groups;
    uint32_t width; /* routers in a group */
    uint32_t row;   /* routers in a drawer or chassis; 1 if there are none */
    /* Rows are chassis, as on a Cray XC: a router is joined only to its own row
     * and to its own place in the others. Otherwise it is joined to all. */
    bool chassis;
    /* The link from group g to group h ends on router h mod width of g, unless
     * this is set. Then its place is unknown: every router is taken to be the
     * longest direct way from it, over all of its local links at once. */
    bool spread;
    enum ta_routing routing;
    double indirect_share; /* under adaptive routing */
    double node_bandwidth;
    double row_bandwidth;
    double local_bandwidth;
    double global_bandwidth; /* all the links between two groups */
    struct ta_attachment attachment;
};

/* The shape has at most TA_MAX_SWITCHES routers, and a place for each node.
 * Chassis fill a group exactly. router_of is copied. */
struct ta_network *ta_dragonfly_create(const struct ta_dragonfly_shape *shape,
                                       struct ta_error *err);

const struct ta_dragonfly_shape *
ta_dragonfly_shape(const struct ta_network *network);
/* The possible intermediate groups; gaps in their numbers do not count. */
uint32_t ta_dragonfly_groups_in_use(const struct ta_network *network);

#endif
