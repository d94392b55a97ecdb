/* consult.h - find a step's profile, and get mapd's answer for it. */
#ifndef TA_CHILD_CONSULT_H
#define TA_CHILD_CONSULT_H

#include "lib/profile/source.h"
#include "lib/protocol/message.h"

#define MAX_NOTES 8

/* Start from all zeros. The answer points into the other members. */
struct consultation {
    struct ta_answer answer;
    struct ta_source source;
    struct ta_error failure;
    bool unreadable; /* the failure is the profile's */
    const char *notes[MAX_NOTES];
    char why[TA_MAX_NAME_BYTES + 64];
};

/* Any failure becomes an answer with a cause. */
void consult(const struct ta_request *request, struct consultation *result);

void consultation_clear(struct consultation *consultation);

#endif
