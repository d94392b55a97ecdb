/* places.h - the network between an allocation's nodes, as the ordering methods
 * see it. Nodes on one switch are one place, and stay together in any order. */
#ifndef TA_MAPPING_PAPERS_PLACES_H
#define TA_MAPPING_PAPERS_PLACES_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/cost/bandwidth.h"
#include "lib/graph/graph.h"
#include "lib/mapping/algorithm.h"

struct ta_places {
    struct ta_run *run;
    const struct ta_network *network;
    uint32_t count;
    uint32_t *place_of; /* each node's */
    struct ta_place {
        uint32_t node; /* its first */
        bool known;    /* to the machine */
        uint32_t at[TA_MAX_AXES];
    } * place;
    double axis_cost[TA_MAX_AXES]; /* of a hop on a lattice */
    /* On a matrix of bandwidths, each node is a place. */
    bool measured;
    struct ta_bandwidths bandwidths;
};

/* An axis_cost of 0 stands for the fastest axis's bandwidth over that one's. */
int ta_places_init(struct ta_places *places, struct ta_run *run,
                   const double axis_cost[TA_MAX_AXES], struct ta_error *err);
/* Accepts one whose init failed, or that is all zeros. */
void ta_places_clear(struct ta_places *places);

/* Above 0 for different places: hops, or time on a matrix of bandwidths. */
double ta_places_cost(struct ta_places *places, uint32_t a, uint32_t b);
/* The same, with every axis alike. */
double ta_places_gap(struct ta_places *places, uint32_t a, uint32_t b);

/* A sparse graph that joins each place to its nearest ones, with the inverse of
 * the cost as weight. On a whole torus it is the torus. It is connected, unless
 * the deadline has passed. */
struct ta_graph *ta_places_graph(struct ta_places *places,
                                 struct ta_error *err);

/* Number the groups of nodes that agree on their first `depth` coordinates, in
 * order of appearance. The nodes that the machine lacks are one group. */
int ta_places_group(const struct ta_allocation *allocation, unsigned depth,
                    uint32_t *group_of, uint32_t *count, struct ta_error *err);

#endif
