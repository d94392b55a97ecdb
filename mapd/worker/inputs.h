/* inputs.h - a mapping problem, from a worker's task, request and files. */
#ifndef TA_MAPD_INPUTS_H
#define TA_MAPD_INPUTS_H

#include "lib/machine/machine.h"
#include "lib/mapping/map.h"
#include "mapd/task.h"

/* Start from all zeros. */
struct inputs {
    struct ta_machine *machine;
    struct ta_placement *block;
    struct ta_profile *profile;
    struct ta_problem *problem;
    uint32_t *pins;
    uint32_t pin_count;
    struct ta_warnings warnings;
};

/* Also saves a profile that is new to the cache. Returns the cause of a
 * failure; clear the inputs either way. */
enum ta_cause inputs_load(struct inputs *inputs, const struct task *task,
                          const struct ta_request *request,
                          struct ta_error *err);
void inputs_clear(struct inputs *inputs);

#endif
