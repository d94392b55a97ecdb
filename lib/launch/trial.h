/* trial.h - a launch that is one run of `topoaware trial`.
 *
 * The trial sets TA_TRIAL_VARIABLE to a role's letter and the path of a file.
 * The launch asks for its order in every role, so that all cost the same, and
 * appends to the file what it did and when. */
#ifndef TA_LAUNCH_TRIAL_H
#define TA_LAUNCH_TRIAL_H

#include "lib/history/steps.h"

#define TA_TRIAL_VARIABLE "TOPOAWARE_TRIAL"

enum ta_trial_role {
    TA_ROLE_NONE,
    TA_ROLE_UNTIMED = 'u', /* reordered, or recorded if it has no profile */
    TA_ROLE_REORDERED = 'r',
    TA_ROLE_BLOCK = 'b',
};

enum ta_trial_role ta_trial_role(void);

/* Is this run timed? Then the trial speaks for it. */
bool ta_trial_is_timed(void);

/* Fails, with the reason, if this run is to keep block order. */
int ta_trial_allows(struct ta_error *why_not);

/* Call it once the order is settled: the run's time starts here. It ends the
 * role, which the ranks must not inherit. */
void ta_trial_report(const struct ta_request *request,
                     const struct ta_answer *answer,
                     const struct ta_verdict *verdict);

/* Take one report off the file's content. start_s is of ta_clock_now_s(). */
int ta_trial_take(struct ta_wire *in, struct ta_step_record *record,
                  double *start_s, struct ta_error *err);

#endif
