/* learner.h - learning, as one step sees it: which profile it takes, and how it
 * is watched. */
#ifndef TA_LEARN_LEARNER_H
#define TA_LEARN_LEARNER_H

#include "lib/learn/pending.h"
#include "lib/profile/source.h"
#include "lib/protocol/message.h"

/* Start from all zeros. It points into itself, so it must not be moved. */
struct ta_learner {
    struct ta_about application;
    char home[PATH_MAX];
    char folder[PATH_MAX]; /* the application's; "" if there is no home */
    struct ta_journal journal;
    uint32_t words[TA_LESSON_WORDS];
    struct ta_run_plan plan;
    unsigned recordings; /* that the source holds, if learning chose them */
    char path[PATH_MAX]; /* of the source's latest, if that was learnt */
    char run_folder[PATH_MAX];
    struct ta_error remark;
};

/* Read what is known of the command. What cannot be read is not known. */
void ta_learner_open(struct ta_learner *learner,
                     const struct ta_request *request,
                     const struct ta_command *command);
void ta_learner_clear(struct ta_learner *learner);

/* For a step that learns. source is what the store has for it, or all zeros,
 * and becomes what the step takes. With none it fails: with TA_ENOTFOUND and
 * err untouched if nothing is known, and else with why to keep Slurm's order.
 */
int ta_learner_choose(struct ta_learner *learner, struct ta_source *source,
                      struct ta_error *err);

/* Fail if a trial has switched reordering off for the source. */
int ta_learner_check_trial(const struct ta_learner *learner,
                           const struct ta_source *source,
                           struct ta_error *err);

/* Begin to watch the run, and set the answer's `watch` and `learning`. They
 * point into the learner. applied is the verdict that the answer will get. */
void ta_learner_watch(struct ta_learner *learner,
                      const struct ta_request *request, bool applied,
                      struct ta_answer *answer);

/* Settle what earlier runs left, and hold the home to its caps. It can take
 * long, so it is for a process that nobody waits for. */
void ta_learner_tidy(const struct ta_learner *learner);

#endif
