/* outcome.h - count and log how each request ends. */
#ifndef TA_MAPD_OUTCOME_H
#define TA_MAPD_OUTCOME_H

#include "lib/protocol/status.h"
#include "mapd/request.h"
#include "mapd/users.h"

struct outcome {
    const struct request *request;  /* all zeros if it could not be read */
    const struct ta_answer *answer; /* NULL if the client left first */
    bool shared;
    double took_s;
};

void outcome_note(const struct outcome *outcome, struct user *user,
                  struct ta_status *totals);

#endif
