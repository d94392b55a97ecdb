#include "tools/mpi/world.h"

#include <mpi.h>
#include <stdlib.h>
#include <time.h>

#include "lib/base/alloc.h"
#include "tools/common/cli.h"

enum {
    BLOCKING_TAG,
    BATCH_TAG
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

void *world_alloc(size_t count, size_t size)
{
    struct ta_error err;
    void *items = ta_alloc(count, size, &err);

    if (!items)
        world_fail(&err);
    return items;
}
