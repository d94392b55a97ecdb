/* spread.h - keep a node's heavy tasks from gathering in one NUMA domain.
 * It needs only the C library. */
#ifndef TA_BINDING_SPREAD_H
#define TA_BINDING_SPREAD_H

#include <stdint.h>

#include "lib/base/error.h"

/* A load is one number. From its lowest bit, it has a level of each resource,
 * and then the role. A resource that all ranks use alike has level 0. */
#define TA_LOAD_LEVELS 3
#define TA_LOAD_LEVEL_BITS 9
#define TA_LOAD_TOP_LEVEL ((1U << TA_LOAD_LEVEL_BITS) - 1)
#define TA_LOAD_ROLES 8

/* Arrays of loads have two for each task or rank. */
enum ta_load_of {
    TA_LOAD_OWN,
    TA_LOAD_IN_BLOCK, /* of the rank that block order makes this task */
    TA_LOADS_EACH,
};

/* One of the CPU sets that Slurm made. */
struct ta_seat {
    uint32_t domain; /* NUMA, counted from 0 among the seats */
    uint32_t owner;  /* the task that Slurm gave it to */
    uint32_t taker;
};

/* The seats are in the hardware's order, one for each task. Exchange takers,
 * near ones first, until no domain has more of a resource or role than the
 * fullest had in block order; or, if the node now has more, until it is spread
 * evenly. Where that leaves a domain fuller than Slurm's own binding would,
 * every seat goes to its owner. */
int ta_binding_spread(struct ta_seat *seats, const uint32_t *loads,
                      uint32_t tasks, struct ta_error *err);

#endif
