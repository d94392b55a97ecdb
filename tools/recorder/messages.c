#include "tools/recorder/messages.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "tools/recorder/comm.h"

/* A request may outlive its communicator and type, so a plan names neither. */
struct ta_plan {
    struct transfer {
        struct ta_peer *peer;
        enum ta_channel channel;
        uint64_t bytes;
        uint64_t messages;
    } * transfers;
    size_t count;
    size_t capacity;
};

static struct ta_table plans;
static struct ta_tally *const tally = &ta_recorder_tally;

static void add(struct transfer transfer)
{
    static int own_rank = -1;
    struct ta_peer *peer = transfer.peer;

    if (!ta_recorder_counting())
        return;
    if (peer->rank == TA_OUTSIDE) {
        tally->outside_bytes += transfer.bytes;
        return;
    }
    peer->channel[transfer.channel].bytes += transfer.bytes;
    peer->channel[transfer.channel].messages += transfer.messages;
    if (own_rank < 0)
        PMPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    if (transfer.messages > 1)
        transfer.bytes /= transfer.messages;
    if (peer->rank != (uint32_t)own_rank)
        tally->sizes[transfer.channel][ta_size_bin(transfer.bytes)] +=
            transfer.messages;
}

void ta_count(struct ta_call *call, struct ta_peer *peer,
              enum ta_channel channel, uint64_t bytes, uint64_t messages)
{
    struct transfer transfer = {peer, channel, bytes, messages};
    struct ta_plan *plan = call ? call->plan : NULL;

    if (!peer)
        return;
    if (!plan)
        add(transfer);
    else if (!ta_grow(&plan->transfers, &plan->capacity, plan->count + 1,
                      sizeof(transfer), &tally->fault))
        plan->transfers[plan->count++] = transfer;
}

static void count_one(struct ta_call *call, struct ta_group *group, int rank,
                      enum ta_channel channel, MPI_Count count,
                      MPI_Datatype type)
{
    struct ta_peer *peer = group ? ta_group_peer(group, rank) : NULL;

    if (peer)
        ta_count(call, peer, channel, ta_bytes_of(count, type), 1);
}

void ta_count_send(struct ta_call *call, MPI_Comm handle, int to,
                   MPI_Count count, MPI_Datatype type)
{
    struct ta_comm *comm = ta_comm_find(handle);

    if (comm)
        count_one(call, ta_comm_targets(comm), to, TA_CHANNEL_SEND, count,
                  type);
}

void ta_count_put(MPI_Win handle, int to, MPI_Count count, MPI_Datatype type)
{
    count_one(NULL, ta_window_find(handle), to, TA_CHANNEL_PUT, count, type);
}

void ta_count_get(MPI_Win handle, int from, MPI_Count count, MPI_Datatype type)
{
    count_one(NULL, ta_window_find(handle), from, TA_CHANNEL_GET, count, type);
}

static void drop_plan(MPI_Request request)
{
    struct ta_plan *plan = ta_table_remove(&plans, TA_KEY(request));

    if (plan)
        free(plan->transfers);
    free(plan);
}

void ta_request_plan(struct ta_call *call, MPI_Request request)
{
    drop_plan(request);
    call->plan = ta_table_add(&plans, TA_KEY(request), sizeof(*call->plan),
                              &tally->fault);
}

void ta_request_start(int count, const MPI_Request *requests)
{
    for (int i = 0; i < count; i++) {
        const struct ta_plan *plan = ta_table_find(&plans, TA_KEY(requests[i]));

        for (size_t t = 0; plan && t < plan->count; t++)
            add(plan->transfers[t]);
    }
}

void ta_request_forget(const MPI_Request *request)
{
    if (request && ta_recorder_lock_outside()) {
        drop_plan(*request);
        ta_recorder_unlock();
    }
}
