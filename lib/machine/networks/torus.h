/* torus.h - tori and meshes. Routes go axis by axis, the first axis first, and
 * the positive way round on a tie. */
#ifndef TA_MACHINE_NETWORKS_TORUS_H
#define TA_MACHINE_NETWORKS_TORUS_H

#include "lib/machine/networks/attachment.h"

/* Routers are numbered with the last axis fastest. Bandwidths are GB/s. */
struct ta_torus_shape {
    unsigned axes;
    uint32_t extent[TA_MAX_AXES];
    bool wraps[TA_MAX_AXES];
    double bandwidth[TA_MAX_AXES];
    double node_bandwidth;
    struct ta_attachment attachment;
};

/* The shape has at most TA_MAX_SWITCHES routers, and a place for each node.
 * router_of is copied. */
struct ta_network *ta_torus_create(const struct ta_torus_shape *shape,
                                   struct ta_error *err);

const struct ta_torus_shape *ta_torus_shape(const struct ta_network *network);

#endif
