/* trial_run.h - one run of a trial's command, and its time. */
#ifndef TA_TOOL_TRIAL_RUN_H
#define TA_TOOL_TRIAL_RUN_H

#include <signal.h>

#include "lib/launch/trial.h"
#include "tools/topoaware/trial_input.h"

struct trial_runner {
    /* Called in a process of its own, to launch. Gives an exit status. */
    int (*launch)(void *context);
    void *context;
    struct trial_input input;
    sigset_t mask; /* as this process was started */
    int signals;
    int reports;
    int stopped_by; /* the signal that ended the trial, or 0 */
};

/* Set the first two members before. From here on, signals are held. Clear the
 * runner whatever the result. */
int trial_runner_init(struct trial_runner *runner, struct ta_error *err);
void trial_runner_clear(struct trial_runner *runner);

/* Run the command with its output on stderr. It succeeds if that did, and made
 * one step that had its say; the caller then clears the record. seconds leaves
 * out the wait for the step and for its order. */
int trial_runner_run(struct trial_runner *runner, enum ta_trial_role role,
                     struct ta_step_record *record, double *seconds,
                     struct ta_error *err);

#endif
