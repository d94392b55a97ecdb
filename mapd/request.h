/* request.h - a request cut down to what decides its answer, and the keys
 * under which that answer and its profile are cached. */
#ifndef MAPD_REQUEST_H
#define MAPD_REQUEST_H

#include "mapd/topology.h"

struct request {
    struct ta_buffer frame; /* whole, with the site's defaults */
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

/* From the body of a request. Clear the request whatever this returns. */
int request_read(struct request *request, const struct ta_buffer *body,
                 uid_t uid, const struct settings *settings,
                 struct ta_error *err);
void request_clear(struct request *request);

/* Start a task for the request on the topology as it is now, with both keys. It
 * points into the other three arguments. */
int request_task(const struct request *request, const struct topology *topology,
                 char name[TA_MAX_NAME_BYTES + 1], struct task *task,
                 struct ta_error *err);

#endif
