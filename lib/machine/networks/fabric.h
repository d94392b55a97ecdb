/* fabric.h - switches, nodes and cables, as a file lists them. */
#ifndef TA_MACHINE_NETWORKS_FABRIC_H
#define TA_MACHINE_NETWORKS_FABRIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/base/names.h"
#include "lib/slurm/hostlist.h"

/* Parallel cables, which are one link each way. */
struct ta_cable {
    uint32_t from; /* a port's node, or a trunk's lower switch if it has one */
    uint32_t to;   /* a switch */
    uint32_t count;
    double bandwidth; /* of all together, in GB/s */
};

struct ta_cables {
    struct ta_cable *items;
    size_t count;
    size_t capacity;
};

struct ta_fabric {
    struct ta_names *nodes;
    struct ta_names *switches;
    bool *
        implied; /* a switch that stands for unknown ones, and is not counted */
    size_t implied_capacity;
    struct ta_cables ports;  /* from nodes to switches */
    struct ta_cables trunks; /* between two different switches */
};

struct ta_fabric *ta_fabric_create(struct ta_error *err);
/* Accepts NULL. */
void ta_fabric_destroy(struct ta_fabric *fabric);

/* Add a switch. A name that is taken is an error. */
int ta_fabric_add_switch(struct ta_fabric *fabric, struct ta_span name,
                         bool implied, uint32_t *number, struct ta_error *err);
/* The number of the switch at an index of a list. It must have been added. */
int ta_fabric_find_switch(const struct ta_fabric *fabric,
                          const struct ta_hostlist *names, uint32_t index,
                          uint32_t *number, struct ta_error *err);

int ta_fabric_add_trunk(struct ta_fabric *fabric, struct ta_cable trunk,
                        struct ta_error *err);
/* Add a port from the named node, which may be new; port.from is not read. */
int ta_fabric_add_port(struct ta_fabric *fabric, struct ta_span node,
                       struct ta_cable port, struct ta_error *err);
int ta_fabric_add_ports(struct ta_fabric *fabric,
                        const struct ta_hostlist *nodes, struct ta_cable port,
                        struct ta_error *err);

/* Sort the cables by their ends, and sum those with the same ends. */
void ta_fabric_merge(struct ta_fabric *fabric);

/* The trunks' indexes for free(), each after all that lead into its `from`.
 * Trunks on or above a cycle are left out of the count. */
uint32_t *ta_fabric_climb(const struct ta_fabric *fabric, size_t *count,
                          struct ta_error *err);

#endif
