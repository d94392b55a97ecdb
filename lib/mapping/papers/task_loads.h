/* task_loads.h - placed tasks' load on each link, and trial changes to it. */
#ifndef TA_MAPPING_PAPERS_TASK_LOADS_H
#define TA_MAPPING_PAPERS_TASK_LOADS_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/mapping/papers/tasks.h"

enum ta_load_unit {
    TA_LOAD_SECONDS,
    TA_LOAD_MESSAGES,
};

struct ta_load {
    double load;
    double change; /* in the open trial */
    double scale;  /* from bytes or messages to the unit */
    /* Counting the flows tells an idle link from what rounding leaves. */
    int32_t flows;
    int32_t flows_change;
    uint32_t link;
    bool at_node;
    bool in_trial;
};

struct ta_task_loads {
    struct ta_tasks *tasks;
    enum ta_load_unit unit;
    struct ta_traffic *sent;     /* between tasks */
    struct ta_traffic *received; /* its transpose */
    struct ta_route route;
    /* The links that any route has crossed so far. */
    struct ta_load *known;
    uint32_t known_count;
    uint32_t *place; /* one more than each link's index there, or 0 */
    uint32_t *trial; /* the indices that the open trial changes */
    uint32_t trial_count;
    uint64_t *crossed; /* a Bloom filter of links for each task */
};

/* Route all traffic; past the deadline, only some. */
int ta_task_loads_init(struct ta_task_loads *loads, struct ta_tasks *tasks,
                       enum ta_load_unit unit, struct ta_error *err);
/* Accepts one whose init failed. */
void ta_task_loads_clear(struct ta_task_loads *loads);

/* In the open trial, add (sign 1) or remove (-1) the flows to and from task,
 * as it is now placed, but for those with the task `except`. */
void ta_task_loads_try(struct ta_task_loads *loads, uint32_t task,
                       uint32_t except, int sign);

/* Close the trial. To keep one, name the two tasks that moved. */
void ta_task_loads_drop(struct ta_task_loads *loads);
void ta_task_loads_keep(struct ta_task_loads *loads, uint32_t a, uint32_t b);

/* Does a flow to or from task cross known[index]? No trial may be open. */
bool ta_task_loads_crosses(struct ta_task_loads *loads, uint32_t task,
                           uint32_t index);

#endif
