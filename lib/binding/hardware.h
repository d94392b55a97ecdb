/* hardware.h - the inside of a node, from hwloc. */
#ifndef TA_BINDING_HARDWARE_H
#define TA_BINDING_HARDWARE_H

#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"

enum ta_level {
    TA_LEVEL_SOCKET,
    TA_LEVEL_NUMA,
    TA_LEVEL_CACHE, /* the last level that is shared */
    TA_LEVEL_CORE,
    TA_LEVELS,
};

struct ta_cpu {
    uint32_t number;            /* the operating system's */
    uint32_t domain[TA_LEVELS]; /* counted from 0, in the order of the CPUs */
};

/* Hardware threads, in an order that keeps every domain together. */
struct ta_hardware {
    uint32_t count;
    struct ta_cpu *cpus;
    uint32_t domains[TA_LEVELS];
};

/* node is hwloc XML of any version, "synthetic:" and one of hwloc's
 * descriptions, or NULL for all of this machine. */
struct ta_hardware *ta_hardware_load(const char *node, struct ta_error *err);

/* Append the hardware threads that this process is bound to, as in 0-3,8. They
 * are numbered as hwloc counts those of its cpuset. False if that fails. */
bool ta_hardware_write_own(struct ta_buffer *out);

/* Accepts NULL. */
void ta_hardware_destroy(struct ta_hardware *hardware);

#endif
