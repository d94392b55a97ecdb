/* consult.h - find a step's profile, and get mapd's answer for it. */
#ifndef TA_CHILD_CONSULT_H
#define TA_CHILD_CONSULT_H

#include "lib/learn/learner.h"

#define MAX_NOTES 8

/* Start from all zeros. The answer points into the other members. */
struct consultation {
    struct ta_answer answer;
    struct ta_source source;
    struct ta_learner learner;
    enum {
        PROFILE_NOT_SOUGHT,
        PROFILE_FOUND,
        PROFILE_NONE,
        PROFILE_REFUSED, /* so the step keeps Slurm's order */
    } profile;
    struct ta_error failure;
    bool unreadable; /* the failure is the profile's */
    const char *notes[MAX_NOTES];
    char why[TA_MAX_NAME_BYTES + 64];
    char suits[64];
};

/* Any failure becomes an answer with a cause. */
void consult(const struct ta_request *request, struct consultation *result);

/* Begin to watch the run that gets this answer, which may be an earlier step's.
 */
void consult_watch(const struct ta_request *request,
                   struct consultation *result, struct ta_answer *answer);

void consultation_clear(struct consultation *consultation);

#endif
