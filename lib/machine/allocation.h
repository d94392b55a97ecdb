/* allocation.h - a job's nodes, and the network between them. */
#ifndef TA_MACHINE_ALLOCATION_H
#define TA_MACHINE_ALLOCATION_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/machine/machine.h"

/* Nodes are numbered from 0 in the order given. A node that the machine
 * lacks, or a pair with no path, is farthest away, and its flows load only
 * spare node links that are numbered after the network's own. */
struct ta_allocation {
    const struct ta_network *network; /* NULL with no machine */
    uint32_t nodes;
    uint32_t *position;          /* of each node, or TA_NO_NODE */
    uint32_t links;              /* link numbers are below this */
    struct ta_network *narrowed; /* network, where it is the allocation's own */
    double latency_s[TA_LATENCY_KINDS];
};

/* The machine must outlive the result. With a NULL machine, all nodes are
 * under one switch. */
struct ta_allocation *ta_allocation_create(const struct ta_machine *machine,
                                           const char *const *names,
                                           uint32_t nodes,
                                           struct ta_warnings *warnings,
                                           struct ta_error *err);
/* Accepts NULL. */
void ta_allocation_destroy(struct ta_allocation *allocation);

/* The links that a byte crosses from node a to node b; 0 if they are one. */
double ta_allocation_distance(const struct ta_allocation *allocation,
                              uint32_t a, uint32_t b);

/* Slurm's blocks are taken for NVLink domains. Only where there are any does
 * the second function apply. */
bool ta_allocation_has_domains(const struct ta_allocation *allocation);
bool ta_allocation_share_domain(const struct ta_allocation *allocation,
                                uint32_t a, uint32_t b);

struct ta_link ta_allocation_link(const struct ta_allocation *allocation,
                                  uint32_t link);

/* Bytes a second, one way. */
double ta_allocation_node_bandwidth(const struct ta_allocation *allocation,
                                    uint32_t node);

/* The seconds of a small message from a rank on node a to one on node b, which
 * may be the same node. */
double ta_allocation_latency(const struct ta_allocation *allocation, uint32_t a,
                             uint32_t b);

/* Bytes a second between two ranks of one node. */
double ta_allocation_copy_bandwidth(const struct ta_allocation *allocation);

enum ta_guessed {
    TA_GUESSED_BANDWIDTH = 1, /* of any link */
    TA_GUESSED_LATENCY = 2,
    TA_GUESSED_COPY_BANDWIDTH = 4,
};

/* The OR of what rests on our own defaults: what neither the machine's file nor
 * its options say of these nodes. It looks at each node. */
unsigned ta_allocation_guesses(const struct ta_allocation *allocation);

/* Room for one route at a time. Each thread needs its own. */
struct ta_route {
    struct ta_share *shares;
    size_t count;
    void *scratch;
};

int ta_route_init(struct ta_route *route,
                  const struct ta_allocation *allocation, struct ta_error *err);
/* Accepts one that is all zeros. */
void ta_route_clear(struct ta_route *route);

/* Fill route with the way from node a to node b. Graph networks are fastest
 * when consecutive calls have the same a. */
void ta_route_find(struct ta_route *route,
                   const struct ta_allocation *allocation, uint32_t a,
                   uint32_t b);

/* The same where half-way round a torus is reached the negative way. False,
 * with nothing in the route, if that changes nothing. */
bool ta_route_find_other(struct ta_route *route,
                         const struct ta_allocation *allocation, uint32_t a,
                         uint32_t b);

#endif
