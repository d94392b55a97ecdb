/* switched.h - any graph of switches. Traffic splits evenly over the shortest
 * paths, counting each parallel cable as one, and never passes through a node.
 */
#ifndef TA_MACHINE_NETWORKS_SWITCHED_H
#define TA_MACHINE_NETWORKS_SWITCHED_H

#include "lib/machine/network.h"
#include "lib/machine/networks/fabric.h"

/* Takes over a merged fabric that has a node, also on failure. */
struct ta_network *ta_switched_create(struct ta_fabric *fabric,
                                      struct ta_error *err);

const struct ta_fabric *ta_switched_fabric(const struct ta_network *network);

struct ta_switched_facts {
    uint32_t islands; /* parts with nodes and with no cable between them */
    uint32_t levels;
    uint32_t multi_rail_nodes;
    bool has_cycles;
};

const struct ta_switched_facts *
ta_switched_facts(const struct ta_network *network);

#endif
