/* worker.h - the worker's two roles. mapd/task.h describes their talk. */
#ifndef TA_MAPD_WORKER_H
#define TA_MAPD_WORKER_H

#include "mapd/task.h"

/* Each fails only if it could not tell mapd anything. */
int worker_map(const struct task *task, const struct ta_request *request);
int worker_survey(const struct task *task);

/* Send the frames in bytes to mapd. */
int worker_send(struct ta_buffer *bytes);

#endif
