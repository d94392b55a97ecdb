/* plan.h - the placements to time and the agenda to play: process 0's. */
#ifndef TA_REPLAY_PLAN_H
#define TA_REPLAY_PLAN_H

#include "lib/replay/agenda.h"
#include "lib/replay/timings.h"
#include "tools/common/measuring.h"

/* Start from all zeros. */
struct plan {
    struct problem problem;
    struct ta_agenda agenda;
    struct ta_traffic *sent;   /* by the agenda */
    struct ta_timings timings; /* a placement each, with no rounds yet */
    uint32_t **node_of;        /* of each placement; block is first */
    size_t capacity;
};

/* Prints its own errors, and returns an exit status. hosts is where the
 * processes run; every placement has its counts. */
int plan_make(struct replay_args *args, const struct ta_placement *hosts,
              struct plan *plan);

void plan_clear(struct plan *plan);

#endif
