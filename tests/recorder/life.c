/* The window, the time in MPI, and jobs that do not end well. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/recorder/traffic.h"

static int shift_at_end(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    shift(8);
    return MPI_SUCCESS;
}

/* Sends 1 byte at once, 2 while paused, 4 after that and 8 in MPI_Finalize.
 * The argument is the seconds to wait before the last two. */
void case_window(void)
{
    int key;

    shift(1);
    MPI_Pcontrol(0);
    shift(2);
    sleep((unsigned)strtoul(argument, NULL, 10));
    MPI_Pcontrol(1);
    shift(4);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, shift_at_end, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

/* Rank 0 is outside MPI for a while, and the others wait inside. */
void case_idle(void)
{
    if (me == 0)
        usleep(500000);
    MPI_Bcast(in, 1, MPI_BYTE, 0, MPI_COMM_WORLD);
}

/* Runs until it is killed, as at a time limit, and says so in pid.RANK. With
 * the argument "save", it first asks for a snapshot. */
void case_hang(void)
{
    char name[32];

    shift(1000);
    expect(me, next, 1000, 1);
    if (strcmp(argument, "save") == 0)
        MPI_Pcontrol(2);
    snprintf(name, sizeof(name), "pid.%d", me);
    FILE *file = fopen(name, "w");

    if (!file)
        abort();
    fprintf(file, "%d\n", (int)getpid());
    fclose(file);
    alarm(300);
    for (;;)
        pause();
}

/* Ends with a failure after MPI_Finalize, or in the way that is named. */
void case_leave(void)
{
    /* A child that exits is not the rank's end. */
    if (strcmp(argument, "fork") == 0 && fork() == 0)
        exit(0);
    if (strcmp(argument, "fork") == 0)
        wait(NULL);
    if (me)
        MPI_Pcontrol(2);
    shift(1000);
    MPI_Pcontrol(0);
    MPI_Barrier(MPI_COMM_WORLD);
    if (me == 0 && strcmp(argument, "abort") == 0)
        MPI_Abort(MPI_COMM_WORLD, 3);
    if (me == 0 && strcmp(argument, "exit") == 0)
        exit(3);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    exit(me ? 0 : 3);
}
