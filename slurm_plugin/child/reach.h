/* reach.h - will an order reach the ranks of this step's command? */
#ifndef TA_CHILD_REACH_H
#define TA_CHILD_REACH_H

#include "lib/application/ranks.h"
#include "lib/protocol/message.h"

/* Read the command, out of the request's time. A job that numbers its own nodes
 * calls the first as rank 0's, so this pins that rank. False if a file system
 * has stalled and kept a thread; source is then all zeros. */
bool reach_trace(struct ta_request *request, struct ta_rank_source *source);

/* Set the answer's `follow`, or make it a refusal. It is a copy that owns
 * nothing: commands that differ in this may share a job's first answer. */
void reach_settle(const struct ta_request *request,
                  const struct ta_rank_source *source,
                  struct ta_answer *answer);

#endif
