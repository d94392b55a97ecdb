/* fixture.h - a mapping problem from a few strings. A failure fails the test.
 */
#ifndef TA_TESTS_UNIT_FIXTURE_H
#define TA_TESTS_UNIT_FIXTURE_H

#include "lib/cost/metrics.h"
#include "lib/mapping/map.h"
#include "lib/placement/placement.h"
#include "tests/unit/runner.h"

/* Machines of the nodes n0 to n63. */
#define TORUS                                                                  \
    "network: torus\ndims: [4, 4, 2]\nnodes_per_router: 2\nbandwidth: [2, 1, " \
    "2]\nnode_bandwidth: 8\nnodes: n[0-63]\n"
#define RING                                                                   \
    "network: torus\ndims: [64]\nbandwidth: [1]\nnode_bandwidth: 4\nnodes: "   \
    "n[0-63]\n"
#define TREE                                                                   \
    "network: tree\nfanout: [4, 4, 4]\nbandwidth: [2, 4]\nnode_bandwidth: "    \
    "4\nnodes: n[0-63]\n"
#define DRAGONFLY(routing)                                                     \
    "network: dragonfly\ngroups: 8\nrouters_per_group: 4\nnodes_per_router: "  \
    "2\nrouting: " routing                                                     \
    "\nbandwidth: {local: 1, global: 2}\nnode_bandwidth: 8\nnodes: n[0-63]\n"
/* Of n0 to n3: n0 and n2 are fast together, as are n1 and n3. */
#define MATRIX                                                                 \
    "network: matrix\nnodes: n[0-3]\nbandwidth: [[8, 1, 4, 1], [1, 8, 1, 4], " \
    "[4, 1, 8, 1], [1, 4, 1, 8]]\n"

struct fixture {
    struct ta_traffic *traffic;
    struct ta_machine *machine;
    struct ta_placement *placement;
    struct ta_allocation *allocation;
    struct ta_problem problem;
    uint32_t *node_of;          /* starts in block order */
    struct ta_metrics *metrics; /* of node_of, after a measure or a map */
};

struct ta_traffic *pattern_traffic(const char *pattern);
struct ta_traffic *pattern_traffic_for(const char *pattern, uint32_t ranks);

/* Flows between random pairs, with random bytes and messages. */
struct ta_traffic *random_traffic(uint32_t ranks, size_t flows, uint64_t seed);

/* This takes over traffic. machine is YAML or NULL, and counts may be NULL. */
void fixture_init(struct fixture *fixture, struct ta_traffic *traffic,
                  const char *machine, const char *nodes, const char *counts);
void fixture_clear(struct fixture *fixture);

/* Both return the metrics' values. */
const double *fixture_measure(struct fixture *fixture);
const double *fixture_map(struct fixture *fixture, const char *algorithm,
                          const char *settings);

/* The lowest value of a metric over all placements; for 8 ranks or so. */
double fixture_optimum(struct fixture *fixture, enum ta_metric metric);

/* The lowest value after one exchange of two ranks in node_of. */
double fixture_best_swap(struct fixture *fixture, enum ta_metric metric);

const struct ta_class_load *fixture_class(const struct fixture *fixture,
                                          const char *name);

#endif
