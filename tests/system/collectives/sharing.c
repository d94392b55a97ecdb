/* Barriers, shared windows and collective file I/O. */
#include <stdio.h>
#include <time.h>

#include "check.h"

#define ITEM MPI_UNSIGNED

/* The test cluster's nodes share one clock. */
static double now_s(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool barrier(const struct call *call)
{
    double last_came_s = now_s();

    if (call->way == NON_BLOCKING) {
        MPI_Ibarrier(call->comm, call->request);
        MPI_Wait(call->request, MPI_STATUS_IGNORE);
    } else {
        MPI_Barrier(call->comm);
    }
    double left_s = now_s();

    MPI_Allreduce(MPI_IN_PLACE, &last_came_s, 1, MPI_DOUBLE, MPI_MAX,
                  call->comm);
    return last_came_s <= left_s;
}

/* Each rank reads from memory what the others of its node wrote. */
static bool window(const struct call *call)
{
    int ranks[MAX_RANKS];
    bool right = true;
    unsigned *block;
    MPI_Comm node;
    MPI_Win shared;
    int size;

    if (call->way != PLAIN)
        return true;
    MPI_Comm_split_type(call->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                        &node);
    MPI_Comm_size(node, &size);
    MPI_Allgather(&call->rank, 1, MPI_INT, ranks, 1, MPI_INT, node);
    MPI_Win_allocate_shared(call->count * (MPI_Aint)sizeof(*block),
                            sizeof(*block), MPI_INFO_NULL, node, &block,
                            &shared);
    MPI_Win_fence(0, shared);
    fill(call, block, call->rank, 0, call->count);
    MPI_Win_fence(0, shared);
    for (int r = 0; r < size; r++) {
        MPI_Aint bytes;
        int unit;

        MPI_Win_shared_query(shared, r, &bytes, &unit, &block);
        right &= holds(call, block, ranks[r], 0, call->count);
    }
    MPI_Win_free(&shared);
    MPI_Comm_free(&node);
    return right;
}

/* The ranks' blocks lie in turn, twice over, so that writes must be merged. */
static MPI_File open_striped(const struct call *call, const char *name)
{
    MPI_Datatype stripes;
    MPI_File file;

    MPI_File_open(call->comm, name, MPI_MODE_CREATE | MPI_MODE_RDWR,
                  MPI_INFO_NULL, &file);
    MPI_Type_vector(2, call->count, call->size * call->count, ITEM, &stripes);
    MPI_Type_commit(&stripes);
    MPI_File_set_view(file,
                      (MPI_Offset)sizeof(unsigned) * call->rank * call->count,
                      ITEM, stripes, "native", MPI_INFO_NULL);
    MPI_Type_free(&stripes);
    return file;
}

/* Without MPI, so that a fault in reading cannot undo one in writing. */
static bool file_holds(const struct call *call, const char *name)
{
    FILE *file = fopen(name, "rb");
    size_t count = (size_t)call->count;
    bool right = file;

    for (int i = 0; right && i < 2 * call->size; i++)
        right =
            fread(call->got, sizeof(unsigned), count, file) == count &&
            holds(call, call->got, i % call->size, i / call->size, call->count);
    return file && !fclose(file) && right;
}

static bool file(const struct call *call)
{
    int n = call->count;
    char name[32];
    int first;

    if (call->way == IN_PLACE)
        return true;
    MPI_Comm_rank(MPI_COMM_WORLD, &first);
    MPI_Bcast(&first, 1, MPI_INT, 0, call->comm);
    snprintf(name, sizeof(name), "collectives.%d.%u", first, call->salt);
    MPI_File striped = open_striped(call, name);

    fill(call, call->sent, call->rank, 0, n);
    fill(call, call->sent + n, call->rank, 1, n);
    if (call->way == NON_BLOCKING) {
        MPI_File_iwrite_at_all(striped, 0, call->sent, 2 * n, ITEM,
                               call->request);
        MPI_Wait(call->request, MPI_STATUS_IGNORE);
    } else {
        MPI_File_write_at_all(striped, 0, call->sent, 2 * n, ITEM,
                              MPI_STATUS_IGNORE);
    }
    MPI_File_sync(striped);
    MPI_Barrier(call->comm);
    MPI_File_sync(striped);
    MPI_File_read_at_all(striped, 0, call->got, 2 * n, ITEM, MPI_STATUS_IGNORE);
    MPI_File_close(&striped);
    bool right = holds(call, call->got, call->rank, 0, n) &&
                 holds(call, call->got + n, call->rank, 1, n);

    return right && (call->rank || (file_holds(call, name) && !remove(name)));
}

const struct check sharing[] = {
    {"barrier", barrier, false},
    {"window", window, false},
    {"file", file, false},
    {0},
};
