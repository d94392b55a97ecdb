#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "tests/recorder/traffic.h"

int me;
int ranks;
int next;
int previous;
const char *argument;
_Alignas(double) char out[BUFFER_BYTES];
_Alignas(double) char in[BUFFER_BYTES];

void expect(int from, int to, int64_t bytes, int64_t messages)
{
    char name[32];

    snprintf(name, sizeof(name), "expected.%d", me);
    FILE *file = fopen(name, "a");

    if (!file)
        abort();
    fprintf(file, "%d %d %" PRId64 " %" PRId64 "\n", from, to, bytes, messages);
    fclose(file);
}

void shift(int bytes)
{
    MPI_Sendrecv(out, bytes, MPI_BYTE, next, 0, in, BUFFER_BYTES, MPI_BYTE,
                 previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

MPI_Comm reversed_world(void)
{
    MPI_Comm comm;

    MPI_Comm_split(MPI_COMM_WORLD, 0, -me, &comm);
    return comm;
}

MPI_Comm lopsided_intercomm(void)
{
    MPI_Comm side;
    MPI_Comm across;

    MPI_Comm_split(MPI_COMM_WORLD, me > 0, me, &side);
    MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, me ? 0 : 1, 99, &across);
    MPI_Comm_free(&side);
    return across;
}

static void case_ring(void)
{
    shift(1000 * (me + 1));
    expect(me, next, 1000 * (me + 1), 1);
}

static const struct {
    const char *name;
    void (*run)(void);
} cases[] = {
    {"ring", case_ring},
    {"modes", case_modes},
    {"persistent", case_persistent},
    {"types", case_types},
    {"communicators", case_communicators},
    {"threads", case_threads},
    {"mpi4", case_mpi4},
    {"one-sided", case_one_sided},
    {"rooted", case_rooted},
    {"unrooted", case_unrooted},
    {"across", case_across},
    {"neighbours", case_neighbours},
    {"collective", case_collective},
    {"phases", case_phases},
    {"lines", case_lines},
    {"turns", case_turns},
    {"copies", case_copies},
    {"dense", case_dense},
    {"loads", case_loads},
    {"nodes", case_nodes},
    {"views", case_views},
    {"layouts", case_layouts},
    {"offsets", case_offsets},
    {"tiles", case_tiles},
    {"window", case_window},
    {"idle", case_idle},
    {"hang", case_hang},
    {"leave", case_leave},
};

int main(int argc, char **argv)
{
    size_t chosen = 0;
    int level;

    while (chosen < TA_COUNT(cases) &&
           (argc < 2 || strcmp(argv[1], cases[chosen].name) != 0))
        chosen++;
    if (chosen == TA_COUNT(cases)) {
        fprintf(stderr, "usage: %s CASE [ARGUMENT]\n", argv[0]);
        return 2;
    }
    argument = argc > 2 ? argv[2] : "";
    if (cases[chosen].run == case_threads)
        MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    else
        MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    next = (me + 1) % ranks;
    previous = (me + ranks - 1) % ranks;
    cases[chosen].run();
    MPI_Finalize();
    return 0;
}
