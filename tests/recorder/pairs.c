/* Point-to-point and one-sided calls. Each call has a size that is a power of
 * two of its own, so a wrong sum shows which one was miscounted. */
#include <pthread.h>
#include <stddef.h>

#include "tests/recorder/traffic.h"

#define WORLD MPI_COMM_WORLD
#define MODES 4
#define THREADS 3
#define THREAD_SENDS 300

/* The analyser knows neither persistent requests nor calls through pointers. */
/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

static void wait_for(int count, MPI_Request *requests)
{
    for (int i = 0; i < count; i++)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
}

/* A ready send needs its receive to be posted. The barrier is not recorded. */
static void post(int count, MPI_Request *requests)
{
    for (int i = 0; i < count; i++)
        MPI_Irecv(in + i * 65536, 65536, MPI_BYTE, previous, 0, WORLD,
                  &requests[i]);
    MPI_Pcontrol(0);
    MPI_Barrier(WORLD);
    MPI_Pcontrol(1);
}

static void attach(void)
{
    static char room[262144];

    MPI_Buffer_attach(room, sizeof(room));
}

void case_modes(void)
{
    __typeof__(MPI_Send) *blocking[] = {MPI_Send, MPI_Bsend, MPI_Ssend,
                                        MPI_Rsend};
    __typeof__(MPI_Isend) *immediate[] = {MPI_Isend, MPI_Ibsend, MPI_Issend,
                                          MPI_Irsend};
    MPI_Request received[2 * MODES];
    MPI_Request sent[MODES];

    attach();
    post(2 * MODES, received);
    for (int m = 0; m < MODES; m++) {
        blocking[m](out, 1 << m, MPI_BYTE, next, 0, WORLD);
        immediate[m](out, 16 << m, MPI_BYTE, next, 0, WORLD, &sent[m]);
    }
    wait_for(MODES, sent);
    wait_for(2 * MODES, received);
    shift(256);
    shift(0);
    expect(me, next, 511, 10);
    MPI_Sendrecv_replace(in, 512, MPI_BYTE, previous, 0, next, 0, WORLD,
                         MPI_STATUS_IGNORE);
    expect(me, previous, 512, 1);
    /* None of these passes between ranks. */
    MPI_Send(out, 1024, MPI_BYTE, MPI_PROC_NULL, 0, WORLD);
    MPI_Sendrecv(out, 2048, MPI_BYTE, me, 0, in, 2048, MPI_BYTE, me, 0, WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    if (MPI_Send(out, 4096, MPI_BYTE, next, -77, WORLD) == MPI_SUCCESS)
        MPI_Abort(WORLD, 1);
}

void case_persistent(void)
{
    __typeof__(MPI_Send_init) *prepare[] = {MPI_Send_init, MPI_Bsend_init,
                                            MPI_Ssend_init, MPI_Rsend_init};
    MPI_Request received[MODES];
    MPI_Request sent[MODES];

    attach();
    /* What is prepared while the window is shut counts once it is started. */
    MPI_Pcontrol(0);
    for (int m = 0; m < MODES; m++)
        prepare[m](out, 1 << m, MPI_INT, next, 0, WORLD, &sent[m]);
    for (int round = 0; round < 3; round++) {
        post(MODES, received);
        MPI_Start(&sent[0]);
        MPI_Startall(MODES - 1, &sent[1]);
        wait_for(MODES, sent);
        wait_for(MODES, received);
    }
    expect(me, next, 3 * 60, 3 * MODES);
    /* These receives may get the handles that the sends had. */
    for (int m = 0; m < MODES; m++)
        MPI_Request_free(&sent[m]);
    for (int m = 0; m < MODES; m++)
        MPI_Recv_init(in + 1024 * m, 1000, MPI_BYTE, next, 0, WORLD,
                      &received[m]);
    MPI_Startall(MODES, received);
    for (int m = 0; m < MODES; m++)
        MPI_Send(out, 1000, MPI_BYTE, previous, 0, WORLD);
    wait_for(MODES, received);
    expect(me, previous, 1000 * MODES, MODES);
}

/* Types with holes, whose handles are used again with other sizes. */
void case_types(void)
{
    for (int blocks = 1; blocks <= 3; blocks++) {
        MPI_Datatype column;
        MPI_Datatype wide;

        MPI_Type_vector(blocks, 2, 50, MPI_DOUBLE, &column);
        MPI_Type_create_resized(column, 0, 4096, &wide);
        MPI_Type_commit(&wide);
        MPI_Sendrecv(out, 5, wide, next, 0, in, 1000, MPI_DOUBLE, previous, 0,
                     WORLD, MPI_STATUS_IGNORE);
        MPI_Type_free(&wide);
        MPI_Type_free(&column);
        expect(me, next, 5 * blocks * 16, 1);
    }
}

void case_communicators(void)
{
    MPI_Comm comm;

    /* Each communicator gets the handle of the last, with another order. */
    for (int turn = 0; turn < ranks; turn++) {
        MPI_Comm_split(WORLD, 0, (me + ranks - turn) % ranks, &comm);
        if (me != turn)
            MPI_Send(out, 1 << turn, MPI_BYTE, 0, 0, comm);
        for (int r = 1; me == turn && r < ranks; r++)
            MPI_Recv(in, 64, MPI_BYTE, r, 0, comm, MPI_STATUS_IGNORE);
        if (me != turn)
            expect(me, turn, 1 << turn, 1);
        MPI_Comm_free(&comm);
    }
    comm = lopsided_intercomm();
    for (int r = 0; r < (me ? 1 : ranks - 1); r++) {
        MPI_Sendrecv(out, 256 << r, MPI_BYTE, r, 0, in, 65536, MPI_BYTE, r, 0,
                     comm, MPI_STATUS_IGNORE);
        expect(me, me ? 0 : r + 1, 256 << r, 1);
    }
    MPI_Comm_free(&comm);
}

static void *send_many(void *context)
{
    MPI_Comm *comm = context;
    MPI_Request requests[2 * THREAD_SENDS];
    int values[THREAD_SENDS];

    for (int i = 0; i < THREAD_SENDS; i++) {
        MPI_Irecv(&values[i], 1, MPI_INT, ranks - 1 - previous, 0, *comm,
                  &requests[2 * i]);
        MPI_Isend(out, 1, MPI_INT, ranks - 1 - next, 0, *comm,
                  &requests[2 * i + 1]);
    }
    wait_for(2 * THREAD_SENDS, requests);
    MPI_Comm_free(comm);
    return NULL;
}

void case_threads(void)
{
    pthread_t threads[THREADS];
    MPI_Comm comms[THREADS];

    for (int t = 0; t < THREADS; t++)
        comms[t] = reversed_world();
    for (int t = 0; t < THREADS; t++)
        pthread_create(&threads[t], NULL, send_many, &comms[t]);
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
    expect(me, next, 4 * THREADS * THREAD_SENDS, THREADS * THREAD_SENDS);
}

#if MPI_VERSION >= 4
static void partitioned(void)
{
    MPI_Request requests[2];

    MPI_Psend_init(out, 4, 16, MPI_BYTE, next, 0, WORLD, MPI_INFO_NULL,
                   &requests[0]);
    MPI_Precv_init(in, 4, 16, MPI_BYTE, previous, 0, WORLD, MPI_INFO_NULL,
                   &requests[1]);
    MPI_Startall(2, requests);
    MPI_Pready_range(0, 3, requests[0]);
    MPI_Status statuses[2];

    MPI_Waitall(2, requests, statuses);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    expect(me, next, 64, 1);
}

void case_mpi4(void)
{
    MPI_Count counts[RANKS] = {0};
    MPI_Count rcounts[RANKS] = {0};
    MPI_Aint places[RANKS] = {0};
    MPI_Request requests[3];

    post(2, requests);
    MPI_Send_c(out, 1, MPI_BYTE, next, 0, WORLD);
    MPI_Send_init_c(out, 2, MPI_BYTE, next, 0, WORLD, &requests[2]);
    MPI_Start(&requests[2]);
    wait_for(3, requests);
    MPI_Request_free(&requests[2]);
    MPI_Isendrecv(out, 4, MPI_BYTE, next, 0, in, 4, MPI_BYTE, previous, 0,
                  WORLD, requests);
    wait_for(1, requests);
    MPI_Sendrecv_replace_c(in, 8, MPI_BYTE, next, 0, previous, 0, WORLD,
                           MPI_STATUS_IGNORE);
    expect(me, next, 15, 4);
    partitioned();
    counts[previous] = rcounts[next] = 128;
    MPI_Alltoallv_c(out, counts, places, MPI_BYTE, in, rcounts, places,
                    MPI_BYTE, WORLD);
    expect(me, previous, 128, 1);
    MPI_Allreduce_init(out, in, 64, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL,
                       requests);
    for (int round = 0; round < 2; round++) {
        MPI_Start(requests);
        wait_for(1, requests);
    }
    MPI_Request_free(requests);
    expect(me, me ^ 1, 512, 2);
    expect(me, me ^ 2, 512, 2);
}
#else
void case_mpi4(void)
{
    MPI_Abort(WORLD, 2);
}
#endif

void case_one_sided(void)
{
    MPI_Comm comm = reversed_world();
    int target = ranks - 1 - next;
    MPI_Request requests[4];
    MPI_Win win;
    void *base;

    MPI_Win_allocate(65536, 1024, MPI_INFO_NULL, comm, &base, &win);
    MPI_Comm_free(&comm);
    MPI_Win_lock_all(0, win);
    MPI_Put(out, 1, MPI_INT, target, 0, 1, MPI_INT, win);
    MPI_Rput(out, 2, MPI_INT, target, 1, 2, MPI_INT, win, &requests[0]);
    MPI_Accumulate(out, 4, MPI_INT, target, 2, 4, MPI_INT, MPI_SUM, win);
    MPI_Raccumulate(out, 8, MPI_INT, target, 3, 8, MPI_INT, MPI_SUM, win,
                    &requests[1]);
    expect(me, next, 60, 4);
    MPI_Get(in, 16, MPI_INT, target, 4, 16, MPI_INT, win);
    MPI_Rget(in + 1024, 32, MPI_INT, target, 5, 32, MPI_INT, win, &requests[2]);
    expect(next, me, 192, 2);
    MPI_Get_accumulate(out, 64, MPI_INT, in + 2048, 64, MPI_INT, target, 6, 64,
                       MPI_INT, MPI_SUM, win);
    MPI_Rget_accumulate(out, 128, MPI_INT, in + 3072, 128, MPI_INT, target, 7,
                        128, MPI_INT, MPI_NO_OP, win, &requests[3]);
    expect(me, next, 256, 1);
    expect(next, me, 768, 2);
    MPI_Fetch_and_op(out, in + 4096, MPI_SHORT, target, 8, MPI_SUM, win);
    MPI_Compare_and_swap(out, out + 8, in + 5120, MPI_INT, target, 9, win);
    expect(me, next, 2 + 8, 2);
    expect(next, me, 2 + 4, 2);
    MPI_Put(out, 500, MPI_INT, MPI_PROC_NULL, 0, 500, MPI_INT, win);
    wait_for(4, requests);
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
