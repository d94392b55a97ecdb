/* Collective calls on four ranks, with their model's messages written out. */
#include <string.h>

#include "tests/recorder/traffic.h"

#define WORLD MPI_COMM_WORLD
/* For an argument that has no meaning on this rank. */
#define NO_TYPE MPI_DATATYPE_NULL

static const int sizes[RANKS] = {100, 200, 300, 400};
static const int places[RANKS] = {0, 8192, 16384, 24576};

/* The analyser does not know every nonblocking collective. */
/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

static void edge(int from, int to, int bytes)
{
    if (me == from)
        expect(from, to, bytes, 1);
}

void case_rooted(void)
{
    MPI_Comm reversed = reversed_world();
    MPI_Datatype root_type = me == 1 ? MPI_BYTE : NO_TYPE;
    MPI_Datatype leaf_type = me == 1 ? NO_TYPE : MPI_BYTE;
    MPI_Request request;

    MPI_Ibcast(in, 1, MPI_BYTE, 0, reversed, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    edge(3, 2, 1), edge(3, 1, 1), edge(1, 0, 1);
    MPI_Reduce(me == 1 ? MPI_IN_PLACE : out, in, 1, MPI_INT, MPI_SUM, 1, WORLD);
    edge(2, 1, 4), edge(0, 3, 4), edge(3, 1, 4);
    MPI_Gather(me == 1 ? MPI_IN_PLACE : out, 8, leaf_type, in, 8, root_type, 1,
               WORLD);
    edge(2, 1, 8), edge(0, 3, 8), edge(3, 1, 16);
    MPI_Scatter(out, 32, root_type, me == 1 ? MPI_IN_PLACE : in, 32, leaf_type,
                1, WORLD);
    edge(1, 2, 32), edge(1, 3, 64), edge(3, 0, 32);
    MPI_Gatherv(out, sizes[me], MPI_BYTE, in, me == 1 ? sizes : NULL, places,
                root_type, 1, WORLD);
    edge(0, 1, 100), edge(2, 1, 300), edge(3, 1, 400);
    MPI_Scatterv(out, me == 1 ? sizes : NULL, places, root_type, in, sizes[me],
                 MPI_BYTE, 1, WORLD);
    edge(1, 0, 100), edge(1, 2, 300), edge(1, 3, 400);
}

static void all_to_all(void)
{
    MPI_Datatype types[RANKS] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_DOUBLE};
    MPI_Datatype rtypes[RANKS];
    int rcounts[RANKS];

    MPI_Alltoall(MPI_IN_PLACE, 0, NO_TYPE, in, 1000, MPI_BYTE, WORLD);
    for (int r = 0; r < RANKS; r++) {
        rcounts[r] = sizes[me];
        rtypes[r] = types[me];
        if (r != me)
            expect(me, r, 1000 + sizes[r] + (sizes[r] << r), 3);
    }
    MPI_Alltoallv(out, sizes, places, MPI_BYTE, in, rcounts, places, MPI_BYTE,
                  WORLD);
    MPI_Alltoallw(out, sizes, places, types, in, rcounts, places, rtypes,
                  WORLD);
}

void case_unrooted(void)
{
    MPI_Barrier(WORLD);
    edge(me, next, 0), edge(me, me ^ 2, 0);
    MPI_Allreduce(MPI_IN_PLACE, in, 1, MPI_INT, MPI_SUM, WORLD);
    MPI_Scan(out, in, 2, MPI_INT, MPI_SUM, WORLD);
    MPI_Exscan(out, in, 4, MPI_INT, MPI_SUM, WORLD);
    expect(me, me ^ 1, 28, 3), expect(me, me ^ 2, 28, 3);
    MPI_Allreduce(out, in, 4096, MPI_INT, MPI_SUM, WORLD);
    expect(me, me ^ 1, 16384, 2), expect(me, me ^ 2, 8192, 2);
    MPI_Allgather(MPI_IN_PLACE, 0, NO_TYPE, in, 32, MPI_BYTE, WORLD);
    edge(me, me ^ 1, 32), edge(me, me ^ 2, 64);
    MPI_Allgatherv(out, sizes[me], MPI_BYTE, in, sizes, places, MPI_BYTE,
                   WORLD);
    MPI_Reduce_scatter(out, in, sizes, MPI_BYTE, MPI_BOR, WORLD);
    /* Both count at the mean block. */
    expect(me, me ^ 1, 2 * 250, 2), expect(me, me ^ 2, 2 * 500, 2);
    MPI_Reduce_scatter_block(out, in, 7, MPI_BYTE, MPI_BOR, WORLD);
    edge(me, me ^ 2, 14), edge(me, me ^ 1, 7);
    all_to_all();
}

/* On an intercommunicator between rank 0 and the other three. */
void case_across(void)
{
    MPI_Comm comm = lopsided_intercomm();
    int first = me ? 0 : MPI_ROOT;
    int second = me == 0 ? 1 : me == 2 ? MPI_ROOT : MPI_PROC_NULL;

    MPI_Bcast(in, 1, MPI_BYTE, first, comm);
    edge(0, 1, 1), edge(1, 2, 1), edge(1, 3, 1);
    MPI_Bcast(in, 2, MPI_BYTE, second, comm);
    edge(2, 0, 2);
    MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, first, comm);
    edge(2, 1, 4), edge(3, 1, 4), edge(1, 0, 4);
    MPI_Gather(out, 8, MPI_BYTE, in, 8, MPI_BYTE, second, comm);
    edge(0, 2, 8);
    MPI_Scatter(out, 16, MPI_BYTE, in, 16, MPI_BYTE, first, comm);
    edge(0, 1, 16), edge(0, 2, 16), edge(0, 3, 16);
    MPI_Allreduce(out, in, 8, MPI_INT, MPI_SUM, comm);
    edge(2, 1, 32), edge(3, 1, 32), edge(1, 0, 32);
    edge(0, 1, 32), edge(1, 2, 32), edge(1, 3, 32);
    MPI_Alltoall(out, 64, MPI_BYTE, in, 64, MPI_BYTE, comm);
    for (int r = 1; r < RANKS; r++)
        edge(0, r, 64), edge(r, 0, 64);
    MPI_Allgather(out, 128, MPI_BYTE, in, 128, MPI_BYTE, comm);
    edge(me, me ? 0 : 1, 128), edge(1, 2, 128), edge(1, 3, 128);
}

void case_neighbours(void)
{
    int extent = RANKS;
    int periodic = 0;
    int ends[RANKS] = {1, 2, 3, 4};
    int opposite[RANKS] = {2, 3, 0, 1};
    int targets[2] = {next, me ^ 2};
    int sources[2] = {previous, me ^ 2};
    MPI_Aint addresses[2] = {0, 4096};
    MPI_Datatype types[2] = {MPI_INT, MPI_DOUBLE};
    MPI_Request request;
    MPI_Comm comm;

    MPI_Cart_create(WORLD, 1, &extent, &periodic, 0, &comm);
    MPI_Neighbor_alltoallv(out, sizes, places, MPI_BYTE, in,
                           (int[]){sizes[1], sizes[0]}, places, MPI_BYTE, comm);
    MPI_Neighbor_allgather(out, 1, MPI_BYTE, in, 1, MPI_BYTE, comm);
    if (me > 0)
        expect(me, me - 1, 101, 2);
    if (me < RANKS - 1)
        expect(me, me + 1, 201, 2);
    MPI_Comm_free(&comm);

    MPI_Graph_create(WORLD, RANKS, ends, opposite, 0, &comm);
    MPI_Ineighbor_alltoall(out, 2, MPI_BYTE, in, 2, MPI_BYTE, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Neighbor_allgatherv(out, 100, MPI_BYTE, in, sizes, places, MPI_BYTE,
                            comm);
    expect(me, me ^ 2, 102, 2);
    MPI_Comm_free(&comm);

    MPI_Dist_graph_create_adjacent(WORLD, 2, sources, sizes, 2, targets, sizes,
                                   MPI_INFO_NULL, 0, &comm);
    MPI_Neighbor_alltoallw(out, sizes, addresses, types, in, sizes, addresses,
                           types, comm);
    edge(me, next, 400), edge(me, me ^ 2, 1600);
}

/* The calls that the argument names, on any number of ranks, to be compared
 * with the messages that the library really sends. */
void case_collective(void)
{
    int root = ranks / 2;

    if (strstr(argument, "barrier"))
        MPI_Barrier(WORLD);
    if (strstr(argument, "short-allreduce"))
        MPI_Allreduce(out, in, 25, MPI_INT, MPI_SUM, WORLD);
    if (strstr(argument, "long-allreduce"))
        MPI_Allreduce(out, in, 65536, MPI_INT, MPI_SUM, WORLD);
    if (strstr(argument, "short-allgather"))
        MPI_Allgather(out, 30, MPI_BYTE, in, 30, MPI_BYTE, WORLD);
    if (strstr(argument, "long-allgather"))
        MPI_Allgather(out, 200000, MPI_BYTE, in, 200000, MPI_BYTE, WORLD);
    if (strstr(argument, "short-alltoall"))
        MPI_Alltoall(out, 10, MPI_BYTE, in, 10, MPI_BYTE, WORLD);
    if (strstr(argument, "rooted")) {
        MPI_Reduce(out, in, 1001, MPI_INT, MPI_SUM, root, WORLD);
        MPI_Gather(out, 77, MPI_BYTE, in, 77, MPI_BYTE, root, WORLD);
        MPI_Scatter(out, 55, MPI_BYTE, in, 55, MPI_BYTE, root, WORLD);
    }
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
