/* request.h - a request cut down to what decides its answer, and the keys
 * under which that answer and its profile are cached. */
#ifndef MAPD_REQUEST_H
#define MAPD_REQUEST_H

#include "mapd/topology.h"

struct question {
    struct ta_buffer request; /* a whole frame, with the site's defaults */
    uid_t uid;
    struct ta_hash profile_key;
    char partition[TA_MAX_NAME_BYTES + 1];
    double time_limit_s;
    bool advisory;

    /* For the log and for messages. */
    uint32_t job;
    uint32_t step;
    uint32_t ranks;
    uint32_t nodes;
    char profile[TA_MAX_NAME_BYTES + 1];
};

/* From the body of a request. Clear the question whatever this returns. */
int question_read(struct question *question, const struct ta_buffer *body,
                  uid_t uid, const struct settings *settings,
                  struct ta_error *err);
void question_clear(struct question *question);

/* Start a task for the question on the site as it is now, with both keys. It
 * points into the other three arguments. */
int question_task(const struct question *question, const struct site *site,
                  char topology[TA_MAX_NAME_BYTES + 1], struct task *task,
                  struct ta_error *err);

#endif
