/* match.h - give a node's tasks its CPU sets in order of locality.
 * It needs only the C library. */
#ifndef TA_BINDING_MATCH_H
#define TA_BINDING_MATCH_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/base/limits.h"
#include "lib/binding/hardware.h"

/* Laid out as sched_setaffinity() takes it. */
struct ta_cpu_set {
    unsigned long words[TA_MAX_CPUS / (8 * sizeof(unsigned long))];
};

void ta_cpu_set_add(struct ta_cpu_set *set, uint32_t cpu);

/* Task t holds sets[t], and has place[t] in the order of locality. loads is as
 * in spread.h, or NULL. Write to donor[t] the task whose set t should take.
 * Each set is taken once. */
int ta_binding_match(const struct ta_cpu_set *sets, const uint32_t *place,
                     const uint32_t *loads, uint32_t tasks,
                     const struct ta_hardware *hardware, uint32_t *donor,
                     struct ta_error *err);

#endif
