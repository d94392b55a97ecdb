/* Programs with known phases, turns, loads and roles. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tests/recorder/traffic.h"

#define WORLD MPI_COMM_WORLD
#define MOST_RANKS 128

/* The analyser knows neither persistent requests nor every collective. */
/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

static void sum(void)
{
    MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, WORLD);
}

static MPI_Comm split(int colour)
{
    MPI_Comm comm;

    MPI_Comm_split(WORLD, colour, me, &comm);
    return comm;
}

static int neighbour(int step)
{
    return me + step < 0 || me + step >= ranks ? MPI_PROC_NULL : me + step;
}

static void exchange(const int *peers, int count, int bytes)
{
    MPI_Request requests[8];

    for (int i = 0; i < count; i++)
        MPI_Irecv(in + (size_t)i * bytes, bytes, MPI_BYTE, peers[i], 0, WORLD,
                  &requests[i]);
    for (int i = 0; i < count; i++)
        MPI_Isend(out, bytes, MPI_BYTE, peers[i], 0, WORLD,
                  &requests[count + i]);
    for (int i = 0; i < 2 * count; i++)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
}

/* Start-up, a loop with the same partners, two solvers in turn, and a dump. */
void case_phases(void)
{
    MPI_Comm half = split(me % 2);

    shift(1000000);
    sum();
    for (int i = 0; i < 15; i++) {
        shift(100);
        sum();
        sum();
    }
    for (int turn = 0; turn < 2; turn++) {
        if (me % 2 == turn)
            MPI_Alltoall(out, 512, MPI_BYTE, in, 512, MPI_BYTE, half);
        MPI_Barrier(WORLD);
    }
    MPI_Gather(out, 4096, MPI_BYTE, in, 4096, MPI_BYTE, 1, WORLD);
}

/* The input is read line by line, and the output written field by field. */
void case_lines(void)
{
    for (int i = 0; i < 40; i++)
        MPI_Bcast(in, 80, MPI_BYTE, 0, WORLD);
    for (int i = 0; i < 10; i++) {
        shift(100);
        sum();
    }
    for (int i = 0; i < 5; i++)
        MPI_Gather(out, 4096, MPI_BYTE, in, 4096, MPI_BYTE, 0, WORLD);
}

/* All partners at once; one after another; shifts along a line with ends; and
 * a message that is passed along that line. */
void case_turns(void)
{
    int peers[] = {me ^ 1, me ^ 2, me ^ 3};

    for (int i = 0; i < 10; i++)
        exchange(peers, 3, 1);
    MPI_Barrier(WORLD);
    for (int i = 0; i < 30; i++)
        exchange(&peers[i % 3], 1, 10);
    sum();
    for (int i = 0, step = 1; i < 20; i++, step = -step)
        MPI_Sendrecv(out, 100, MPI_BYTE, neighbour(step), 0, in, 100, MPI_BYTE,
                     neighbour(-step), 0, WORLD, MPI_STATUS_IGNORE);
    exchange(&peers[1], 1, 7);
    MPI_Bcast(in, 1, MPI_BYTE, 0, WORLD);
    for (int i = 0, step = 1; i < 20; i++, step = -step) {
        MPI_Recv(in, 1000, MPI_BYTE, neighbour(-step), 0, WORLD,
                 MPI_STATUS_IGNORE);
        MPI_Send(out, 1000, MPI_BYTE, neighbour(step), 0, WORLD);
    }
}

/* Copies of a communicator are one, and all forms of a call count alike. */
void case_copies(void)
{
    MPI_Request request;

    for (int i = 0; i < 20; i++) {
        MPI_Comm comm = split(me / 2);
        MPI_Comm copy;

        MPI_Comm_idup(comm, &copy, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Bcast(in, 100, MPI_BYTE, 1, comm);
        MPI_Comm_free(&comm);
        MPI_Ibcast(in, 120, MPI_BYTE, 1, copy, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Comm_free(&copy);
    }
}

/* Blocks of 10 bytes, and one of 5,000 to the next rank. */
void case_dense(void)
{
    int sent[MOST_RANKS];
    int received[MOST_RANKS];
    int places[MOST_RANKS];

    for (int r = 0; r < ranks && r < MOST_RANKS; r++) {
        sent[r] = r == next ? 5000 : 10;
        received[r] = r == previous ? 5000 : 10;
        places[r] = 5000 * r;
    }
    MPI_Alltoallv(out, sent, places, MPI_BYTE, in, received, places, MPI_BYTE,
                  WORLD);
}

static void compute(double seconds)
{
    struct timespec now;
    double until = 0;

    for (double at = 0; until == 0 || at < until;) {
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
        at = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
        until = until == 0 ? at + seconds : until;
    }
}

static void write_plainly(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT, 0600);

    if (write(fd, out, BUFFER_BYTES) != BUFFER_BYTES || close(fd))
        abort();
}

/* Rank 0 holds 64 MiB. Rank 1 computes for 0.2 s, between many calls. Rank 2
 * writes 4 MiB to a file, and rank 0 as much to a device. Rank 3 is a server,
 * which writes 1,000 bytes through MPI. */
void case_loads(void)
{
    MPI_Comm team = split(me == 3);
    size_t held = me == 0 ? 64 << 20 : 1;
    volatile char *memory = malloc(held);
    MPI_File file;
    int flag;

    for (size_t i = 0; memory && i < held; i += 4096)
        memory[i] = 1;
    free((void *)memory);
    for (int i = 0; me == 1 && i < 100; i++) {
        for (int poll = 0; poll < 100; poll++)
            MPI_Send(out, 0, MPI_BYTE, MPI_PROC_NULL, 0, WORLD);
        MPI_Iprobe(MPI_PROC_NULL, 0, WORLD, &flag, MPI_STATUS_IGNORE);
        compute(0.002);
    }
    if (me % 2 == 0)
        write_plainly(me ? "plain" : "/dev/null");
    if (me == 3) {
        MPI_File_open(team, "served", MPI_MODE_CREATE | MPI_MODE_WRONLY,
                      MPI_INFO_NULL, &file);
        MPI_File_write(file, out, 1000, MPI_BYTE, MPI_STATUS_IGNORE);
        MPI_File_close(&file);
    }
    MPI_Barrier(team);
    shift(1);
}

/* A sum on a part of the node's communicator. The argument may ask for
 * "messages" on it too, or for a shared "window". */
void case_nodes(void)
{
    MPI_Comm node;
    MPI_Comm part;
    MPI_Win window;
    char *base;

    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, me, MPI_INFO_NULL, &node);
    MPI_Comm_split(node, me / 2, me, &part);
    MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, part);
    shift(1000);
    if (strcmp(argument, "messages") == 0)
        MPI_Sendrecv_replace(in, 100, MPI_BYTE, !(me % 2), 0, !(me % 2), 0,
                             part, MPI_STATUS_IGNORE);
    if (strcmp(argument, "window") == 0) {
        MPI_Win_allocate_shared(8, 1, MPI_INFO_NULL, node, &base, &window);
        MPI_Win_free(&window);
    }
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
