#include "tools/recorder/messages.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "tools/recorder/comm.h"

struct step {
    enum {
        MESSAGE,
        COLLECTIVE,
        RECEIVE
    } type;
    unsigned what; /* a channel or an operation */
    uint32_t rank; /* a peer or a root */
    uint64_t bytes;
};

/* A request may outlive its communicator and type, so a plan names neither. */
struct ta_plan {
    struct ta_group *group; /* held, or NULL */
    struct step *steps;
    size_t count;
    size_t capacity;
};

static struct ta_table plans;
static struct ta_tally *const tally = &ta_recorder_tally;

static void take(struct ta_group *group, struct step step)
{
    if (!ta_recorder_counting())
        return;
    if (step.type == RECEIVE)
        ta_epochs_post_receive(&tally->epochs);
    else if (step.type == COLLECTIVE)
        ta_tally_call(tally, group, step.what, step.rank, step.bytes);
    else if (step.rank == TA_OUTSIDE)
        tally->outside_bytes += step.bytes;
    else if (step.rank != TA_NOBODY)
        ta_tally_message(tally, group, step.what, step.rank, step.bytes);
    else if (step.what == TA_CHANNEL_SEND)
        ta_epochs_send_nothing(&tally->epochs);
}

static void take_or_plan(struct ta_call *call, struct ta_group *group,
                         struct step step)
{
    struct ta_plan *plan = call ? call->plan : NULL;

    if (!plan) {
        take(group, step);
        return;
    }
    if (!plan->group)
        plan->group = ta_group_share(group);
    if (!ta_grow(&plan->steps, &plan->capacity, plan->count + 1, sizeof(step),
                 &tally->fault))
        plan->steps[plan->count++] = step;
}

void ta_count(struct ta_call *call, struct ta_group *group, uint32_t peer,
              enum ta_channel channel, uint64_t bytes)
{
    take_or_plan(call, group, (struct step){MESSAGE, channel, peer, bytes});
}

void ta_count_call(struct ta_call *call, struct ta_group *group,
                   enum ta_operation operation, uint32_t root, uint64_t bytes)
{
    take_or_plan(call, group,
                 (struct step){COLLECTIVE, operation, root, bytes});
}

static struct ta_comm *use_for_messages(MPI_Comm handle)
{
    struct ta_comm *comm = ta_comm_find(handle);

    if (comm && comm->group)
        comm->group->uses |= TA_USE_MESSAGES;
    return comm;
}

static void count_one(struct ta_call *call, struct ta_group *group,
                      uint32_t peer, enum ta_channel channel, MPI_Count count,
                      MPI_Datatype type)
{
    ta_count(call, group, peer, channel,
             peer == TA_NOBODY ? 0 : ta_bytes_of(count, type));
}

__attribute__((flatten)) void ta_count_send(struct ta_call *call,
                                            MPI_Comm handle, int to,
                                            MPI_Count count, MPI_Datatype type)
{
    struct ta_comm *comm = use_for_messages(handle);

    if (comm)
        count_one(call, comm->group, ta_world_rank(ta_comm_targets(comm), to),
                  TA_CHANNEL_SEND, count, type);
}

static void count_access(MPI_Win handle, int rank, enum ta_channel channel,
                         MPI_Count count, MPI_Datatype type)
{
    struct ta_window *window = ta_window_find(handle);

    if (window)
        count_one(NULL, window->group, ta_world_rank(&window->ranks, rank),
                  channel, count, type);
}

void ta_count_put(MPI_Win handle, int to, MPI_Count count, MPI_Datatype type)
{
    count_access(handle, to, TA_CHANNEL_PUT, count, type);
}

void ta_count_get(MPI_Win handle, int from, MPI_Count count, MPI_Datatype type)
{
    count_access(handle, from, TA_CHANNEL_GET, count, type);
}

void ta_count_receive(struct ta_call *call, MPI_Comm handle)
{
    if (handle != MPI_COMM_NULL)
        use_for_messages(handle);
    take_or_plan(call, NULL, (struct step){.type = RECEIVE});
}

void ta_count_received(MPI_Comm handle)
{
    ta_count_receive(NULL, handle);
    ta_epochs_wait(&tally->epochs, 1);
}

/* The lock would show in the latency of shared memory. */
void ta_await_message(MPI_Comm handle)
{
    const struct ta_comm *comm =
        ta_recorder_alone() ? ta_comm_peek(handle) : NULL;

    if (comm && comm->group && comm->group->uses & TA_USE_MESSAGES) {
        ta_epochs_receive(&tally->epochs);
        return;
    }
    ta_recorder_lock();
    if (handle != MPI_COMM_NULL)
        use_for_messages(handle);
    if (ta_recorder_counting())
        ta_epochs_receive(&tally->epochs);
    ta_recorder_unlock();
}

void ta_await_requests(int count)
{
    bool alone = ta_recorder_alone();

    if (!alone)
        ta_recorder_lock();
    ta_epochs_wait(&tally->epochs, count > 0 ? count : 0);
    if (!alone)
        ta_recorder_unlock();
}

static void drop_plan(MPI_Request request)
{
    struct ta_plan *plan = ta_table_remove(&plans, TA_KEY(request));

    if (plan) {
        ta_group_release(plan->group);
        free(plan->steps);
    }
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

        for (size_t s = 0; plan && s < plan->count; s++)
            take(plan->group, plan->steps[s]);
    }
}

void ta_request_forget(const MPI_Request *request)
{
    if (request && ta_recorder_lock_outside()) {
        drop_plan(*request);
        ta_recorder_unlock();
    }
}
