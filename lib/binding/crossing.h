/* crossing.h - the bytes that cross between the parts of a node. */
#ifndef TA_BINDING_CROSSING_H
#define TA_BINDING_CROSSING_H

#include "lib/binding/hardware.h"
#include "lib/graph/traffic.h"
#include "lib/profile/phases.h"

enum ta_binding {
    TA_BINDING_CYCLIC,   /* Slurm's default: to the sockets in turn */
    TA_BINDING_BLOCK,    /* Slurm's block:block */
    TA_BINDING_LOCALITY, /* the CPU sets of the default, permuted */
    TA_BINDINGS,
};

struct ta_crossing {
    double within_nodes;
    /* Between ranks of one node whose first cores lie in different domains. */
    double bytes[TA_BINDINGS][TA_LEVELS];
};

/* All nodes have this hardware, and each rank takes task_cores whole cores. */
int ta_crossing_count(const struct ta_traffic *traffic,
                      const struct ta_rank_loads *recorded,
                      const uint32_t *node_of, uint32_t nodes,
                      const struct ta_hardware *hardware, uint32_t task_cores,
                      struct ta_crossing *crossing, struct ta_error *err);

#endif
