/* main_loop.h - tell a run's main loop from its start-up and its ending.
 *
 * Start-up reads input and hands it out, and an ending collects results, and
 * either may do so many times over. What marks a loop is traffic among peers:
 * collectives with no root, and messages that do not involve rank 0. On doubt
 * an epoch is the loop's. */
#ifndef TA_RECORD_MAIN_LOOP_H
#define TA_RECORD_MAIN_LOOP_H

#include <stddef.h>

#include "lib/record/spells.h"

/* What the ranks did in one class of epochs, over all of its epochs. */
struct ta_activity {
    struct ta_spells spells; /* none if unknown */
    uint64_t epochs;
    double compute_s;   /* of the mean rank */
    double peer_weight; /* of all ranks */
    /* Each of these is the most that any rank had. */
    double peer_count;   /* messages and calls among peers */
    double peer_repeats; /* those to one partner, or of one sort */
    double repeats;      /* the same, with a root too */
};

struct ta_main_loop {
    uint64_t first;
    uint64_t last;
};

/* The whole run, unless some traffic among peers repeats. */
struct ta_main_loop ta_main_loop_find(const struct ta_activity *list,
                                      size_t count);

/* The parts of an activity that came before the loop, and after it. */
void ta_main_loop_divide(struct ta_main_loop loop,
                         const struct ta_activity *activity, double *before,
                         double *after);

#endif
