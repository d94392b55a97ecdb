/* trials.h - a program's own times in block order and in a new one. */
#ifndef TA_HISTORY_TRIALS_H
#define TA_HISTORY_TRIALS_H

#include "lib/history/journal.h"
#include "lib/history/steps.h"
#include "lib/replay/timings.h"

/* A trial's loss switches an order off, so it asks for more than a replay. */
#define TA_TRIAL_LEVEL 0.01
#define TA_TRIAL_ROUNDS 6
#define TA_TRIAL_MAX_ROUNDS 1000
/* The name of the second placement; the first is "block". */
#define TA_TRIAL_ORDER "reordered"

/* Does this timed run, counted from 0, get the new order? A round has one of
 * each, and they take turns to go first, which cancels a steady drift. */
static inline bool ta_trial_reorders(unsigned run)
{
    return run % 2 == run / 2 % 2;
}

/* Fill empty timings from the entry's times_ms, and judge them. Clear them
 * whatever the result. */
int ta_trial_timings(const struct ta_journal_entry *trial,
                     struct ta_timings *timings, struct ta_error *err);

/* Set the entry's rounds, ratios and verdict from those timings. With too few
 * rounds, the verdict is TA_NO_TRIAL. */
void ta_trial_conclude(const struct ta_timings *timings,
                       struct ta_journal_entry *trial);

/* The same for two steps that were offered the same order on the same nodes. */
uint64_t ta_trial_placement(const struct ta_step_record *record);

#endif
