/* messages.h - count what a call does, now or each time that its request is
 * started. Callers hold the lock, except as noted. */
#ifndef TA_RECORDER_MESSAGES_H
#define TA_RECORDER_MESSAGES_H

#include "tools/recorder/recorder.h"

/* One message. peer is as ta_world_rank() gives it. call and group may be
 * NULL. */
void ta_count(struct ta_call *call, struct ta_group *group, uint32_t peer,
              enum ta_channel channel, uint64_t bytes);

/* As ta_epochs_call(). */
void ta_count_call(struct ta_call *call, struct ta_group *group,
                   enum ta_operation operation, uint32_t root, uint64_t bytes);

void ta_count_send(struct ta_call *call, MPI_Comm handle, int to,
                   MPI_Count count, MPI_Datatype type);
void ta_count_put(MPI_Win handle, int to, MPI_Count count, MPI_Datatype type);
void ta_count_get(MPI_Win handle, int from, MPI_Count count, MPI_Datatype type);

/* A receive that is posted. handle is MPI_COMM_NULL for a matched message. */
void ta_count_receive(struct ta_call *call, MPI_Comm handle);
/* One that is also waited for. */
void ta_count_received(MPI_Comm handle);

/* These two take the lock themselves. They come before their calls, where the
 * rank would be waiting anyway. */
void ta_await_message(MPI_Comm handle);
void ta_await_requests(int count);

/* Keep what the call counts from here on for the request's starts. */
void ta_request_plan(struct ta_call *call, MPI_Request request);
void ta_request_start(int count, const MPI_Request *requests);
/* It takes the lock itself. */
void ta_request_forget(const MPI_Request *request);

#endif
