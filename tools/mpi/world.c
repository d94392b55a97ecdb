#include "tools/mpi/world.h"

#include <limits.h>
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

#include "lib/base/alloc.h"
#include "tools/common/cli.h"

enum {
    BLOCKING_TAG,
    BATCH_TAG,
    GROUP_TAG
};

void world_start(void)
{
    int provided;

    /* The mapper has threads, which make no MPI calls. */
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
}

/* Wait for a request without keeping a core busy. */
static void doze(MPI_Request *request)
{
    for (int done = 0;;) {
        for (int poll = 0; poll < 20 && !done; poll++)
            MPI_Test(request, &done, MPI_STATUS_IGNORE);
        if (done)
            return;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

void world_finish(void)
{
    MPI_Finalize();
}

_Noreturn void world_fail(const struct ta_error *err)
{
    cli_fail(err);
    MPI_Abort(MPI_COMM_WORLD, 1);
    _Exit(1);
}

uint32_t world_rank(void)
{
    int rank;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return (uint32_t)rank;
}

uint32_t world_size(void)
{
    int size;

    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return (uint32_t)size;
}

double world_seconds(void)
{
    return MPI_Wtime();
}

void world_barrier(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

double world_max(double value)
{
    double most;

    MPI_Allreduce(&value, &most, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return most;
}

uint64_t world_share(uint64_t value)
{
    MPI_Request request;

    MPI_Ibcast(&value, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD, &request);
    doze(&request);
    return value;
}

void world_broadcast(void *bytes, size_t size)
{
    for (size_t sent = 0; sent < size; sent += INT_MAX)
        MPI_Bcast((char *)bytes + sent,
                  size - sent < INT_MAX ? (int)(size - sent) : INT_MAX,
                  MPI_BYTE, 0, MPI_COMM_WORLD);
}

void world_gather(const void *mine, void *all, size_t size)
{
    MPI_Gather(mine, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, 0,
               MPI_COMM_WORLD);
}

void world_scatter(const void *all, void *mine, size_t size)
{
    MPI_Scatter(all, (int)size, MPI_BYTE, mine, (int)size, MPI_BYTE, 0,
                MPI_COMM_WORLD);
}

void world_send(uint32_t peer, const void *bytes, size_t size)
{
    MPI_Send(bytes, (int)size, MPI_BYTE, (int)peer, BLOCKING_TAG,
             MPI_COMM_WORLD);
}

void world_receive(uint32_t peer, void *bytes, size_t size)
{
    MPI_Recv(bytes, (int)size, MPI_BYTE, (int)peer, BLOCKING_TAG,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

struct world_batch {
    int count;
    MPI_Request requests[];
};

struct world_batch *world_batch_create(size_t capacity)
{
    return world_alloc(1, sizeof(struct world_batch) +
                              capacity * sizeof(MPI_Request));
}

void world_batch_send(struct world_batch *batch, uint32_t peer,
                      const void *bytes, size_t size)
{
    MPI_Isend(bytes, (int)size, MPI_BYTE, (int)peer, BATCH_TAG, MPI_COMM_WORLD,
              &batch->requests[batch->count++]);
}

void world_batch_receive(struct world_batch *batch, uint32_t peer, void *bytes,
                         size_t size)
{
    MPI_Irecv(bytes, (int)size, MPI_BYTE, (int)peer, BATCH_TAG, MPI_COMM_WORLD,
              &batch->requests[batch->count++]);
}

void world_batch_wait(struct world_batch *batch)
{
    for (int i = 0; i < batch->count; i++)
        MPI_Wait(&batch->requests[i], MPI_STATUS_IGNORE);
    batch->count = 0;
}

struct world_group {
    MPI_Comm comm;
    int numbers[]; /* two for each member */
};

struct world_group *world_group_create(const uint32_t *processes,
                                       uint32_t count)
{
    struct world_group *group =
        world_alloc(1, sizeof(*group) + 2 * sizeof(int) * count);
    MPI_Group all;
    MPI_Group members;
    int one = 1;
    int sum;

    for (uint32_t m = 0; m < count; m++)
        group->numbers[m] = (int)processes[m];
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_incl(all, (int)count, group->numbers, &members);
    MPI_Comm_create_group(MPI_COMM_WORLD, members, GROUP_TAG, &group->comm);
    MPI_Group_free(&members);
    MPI_Group_free(&all);
    /* Open MPI finds which members share a node in the first call. */
    MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, group->comm);
    return group;
}

void world_group_destroy(struct world_group *group)
{
    if (group)
        MPI_Comm_free(&group->comm);
    free(group);
}

static void alltoallv(struct world_group *group,
                      const struct ta_collective *call, const void *outgoing,
                      void *incoming)
{
    int *counts = group->numbers;
    int *offsets = counts + call->members;

    for (uint32_t m = 0; m < call->members; m++) {
        counts[m] = (int)call->bytes;
        offsets[m] = (int)(m * call->bytes);
    }
    MPI_Alltoallv(outgoing, counts, offsets, MPI_BYTE, incoming, counts,
                  offsets, MPI_BYTE, group->comm);
}

void world_group_call(struct world_group *group,
                      const struct ta_collective *call, const void *outgoing,
                      void *incoming)
{
    MPI_Comm comm = group->comm;
    int root = (int)call->root;
    int bytes = (int)call->bytes;
    /* Libraries also choose by the count, and most programs add doubles. */
    bool doubles = call->bytes % sizeof(double) == 0;
    int count = doubles ? bytes / (int)sizeof(double) : bytes;
    MPI_Datatype type = doubles ? MPI_DOUBLE : MPI_UNSIGNED_CHAR;

    switch (call->operation) {
    case TA_OP_BARRIER:
        MPI_Barrier(comm);
        break;
    case TA_OP_BCAST:
        MPI_Bcast(incoming, count, type, root, comm);
        break;
    case TA_OP_REDUCE:
        MPI_Reduce(outgoing, incoming, count, type, MPI_SUM, root, comm);
        break;
    case TA_OP_ALLREDUCE:
        MPI_Allreduce(outgoing, incoming, count, type, MPI_SUM, comm);
        break;
    case TA_OP_SCAN:
        MPI_Scan(outgoing, incoming, count, type, MPI_SUM, comm);
        break;
    case TA_OP_REDUCE_SCATTER:
        MPI_Reduce_scatter_block(outgoing, incoming, count, type, MPI_SUM,
                                 comm);
        break;
    case TA_OP_GATHER:
        MPI_Gather(outgoing, count, type, incoming, count, type, root, comm);
        break;
    case TA_OP_SCATTER:
        MPI_Scatter(outgoing, count, type, incoming, count, type, root, comm);
        break;
    case TA_OP_ALLGATHER:
        MPI_Allgather(outgoing, count, type, incoming, count, type, comm);
        break;
    case TA_OP_ALLTOALL:
        MPI_Alltoall(outgoing, count, type, incoming, count, type, comm);
        break;
    case TA_OP_ALLTOALLV:
        alltoallv(group, call, outgoing, incoming);
        break;
    case TA_OPERATIONS:
        break;
    }
}

void *world_alloc(size_t count, size_t size)
{
    struct ta_error err;
    void *items = ta_alloc(count, size, &err);

    if (!items)
        world_fail(&err);
    return items;
}
