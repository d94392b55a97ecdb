/* messages.h - count messages now, or each time that a request is started.
 * Callers hold the lock, except as noted. */
#ifndef TA_RECORDER_MESSAGES_H
#define TA_RECORDER_MESSAGES_H

#include "tools/recorder/recorder.h"

/* bytes is the sum over the messages. call and peer may be NULL. */
void ta_count(struct ta_call *call, struct ta_peer *peer,
              enum ta_channel channel, uint64_t bytes, uint64_t messages);

void ta_count_send(struct ta_call *call, MPI_Comm handle, int to,
                   MPI_Count count, MPI_Datatype type);
void ta_count_put(MPI_Win handle, int to, MPI_Count count, MPI_Datatype type);
void ta_count_get(MPI_Win handle, int from, MPI_Count count, MPI_Datatype type);

/* Keep what the call counts from here on for the request's starts. */
void ta_request_plan(struct ta_call *call, MPI_Request request);
void ta_request_start(int count, const MPI_Request *requests);
/* It takes the lock itself. */
void ta_request_forget(const MPI_Request *request);

#endif
