/* settle.h - turn what a run's ranks saved into its entry in the journal, and
 * into a recording if its traffic is new. */
#ifndef TA_LEARN_SETTLE_H
#define TA_LEARN_SETTLE_H

#include "lib/learn/pending.h"

/* folder is the run's own, inside its application's. */
int ta_settle(const char *folder, const struct ta_run_plan *plan,
              struct ta_error *err);

#endif
