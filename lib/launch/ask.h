/* ask.h - ask for an order through a child process that can be abandoned.
 * lib/protocol/message.h describes the exchange. */
#ifndef TA_LAUNCH_ASK_H
#define TA_LAUNCH_ASK_H

#include "lib/launch/process.h"
#include "lib/protocol/message.h"

/* A step's credential expires after 120 s, unless the site changed that. */
#define TA_MAX_TIME_LIMIT_S 100

int ta_time_limit_parse(const char *text, double *limit_s,
                        struct ta_error *err);

/* Start from all zeros. */
struct ta_ask {
    struct ta_process child;
    double limit_s; /* as the user knows it, for messages */
    bool answered;
};

/* Wait for an answer, but no longer than the request's time limit, nor once the
 * descriptor `stop`, which may be -1, polls readable. An order in it has passed
 * ta_answer_check(). Whatever the result, follow with ta_ask_finish(). */
int ta_ask(struct ta_ask *ask, const struct ta_request *request, int stop,
           struct ta_answer *answer, struct ta_error *err);

/* In place of ta_ask(), or after it has failed: start a child that seeks no
 * order. It brings the one that the job already has, or refuses with `why`, and
 * still writes the step's record. */
int ta_ask_excuse(struct ta_ask *ask, const struct ta_request *request,
                  const char *why, struct ta_answer *answer);

/* Tell the child the verdict, or kill it if it has not answered. */
void ta_ask_finish(struct ta_ask *ask, const struct ta_verdict *verdict);

#endif
