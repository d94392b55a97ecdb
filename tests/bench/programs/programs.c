/* programs NAME: a small program of 64 ranks with a real one's traffic. It
 * prints the seconds of its slowest rank. None computes. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define RANKS 64
#define KIB 1024
#define MIB (1024 * KIB)
#define STEPS 4
#define BUFFER_BYTES ((size_t)2 * 1024 * 1024)

/* The simulator runs all ranks in one process, so none of this is global. */
struct self {
    int rank;
    MPI_Comm group;
    char *in, *out;
};

struct grid {
    int side[3]; /* the first runs fastest */
    int face_bytes[3];
};

static void halo(const struct self *self, MPI_Comm comm, struct grid grid)
{
    MPI_Request requests[12];
    int rank, count = 0, stride = 1;
    char *into = self->in;

    MPI_Comm_rank(comm, &rank);
    for (int axis = 0; axis < 3; stride *= grid.side[axis++]) {
        int side = grid.side[axis], bytes = grid.face_bytes[axis];
        int at = rank / stride % side;

        for (int way = -1; side > 1 && way <= 1; way += 2) {
            int to = rank + ((at + side + way) % side - at) * stride;
            int from = rank + ((at + side - way) % side - at) * stride;

            MPI_Irecv(into, bytes, MPI_BYTE, from, 0, comm, &requests[count++]);
            MPI_Isend(self->out, bytes, MPI_BYTE, to, 0, comm,
                      &requests[count++]);
            into += bytes;
        }
    }
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

static void transpose(const struct self *self, MPI_Comm comm, int bytes)
{
    MPI_Alltoall(self->out, bytes, MPI_BYTE, self->in, bytes, MPI_BYTE, comm);
}

static void give(const struct self *self, int to, int bytes)
{
    MPI_Send(self->out, bytes, MPI_BYTE, to, 1, WORLD);
}

static void take(const struct self *self, int from, int bytes)
{
    MPI_Recv(self->in, bytes, MPI_BYTE, from, 1, WORLD, MPI_STATUS_IGNORE);
}

static void swap(const struct self *self, int with, int bytes)
{
    MPI_Sendrecv(self->out, bytes, MPI_BYTE, with, 2, self->in, bytes, MPI_BYTE,
                 with, 2, WORLD, MPI_STATUS_IGNORE);
}

/* Block order cuts the axis with the largest faces. */
static void stencil(const struct self *self)
{
    halo(self, WORLD, (struct grid){{4, 2, 8}, {6 * KIB, 12 * KIB, 96 * KIB}});
}

/* The halo would gain from a move, but the table's ring would lose more. */
static void table(const struct self *self)
{
    halo(self, WORLD, (struct grid){{8, 8, 1}, {2 * KIB, 40 * KIB, 0}});
    MPI_Allgather(self->out, 12 * KIB, MPI_BYTE, self->in, 12 * KIB, MPI_BYTE,
                  WORLD);
}

/* The columns have the bytes, and the rows' chains of messages the time. */
static void lines(const struct self *self)
{
    int at = self->rank % 4;

    transpose(self, self->group, KIB);
    for (int line = 0; line < 12; line++) {
        if (at > 0)
            take(self, self->rank - 1, 24);
        if (at < 3) {
            give(self, self->rank + 1, 24);
            take(self, self->rank + 1, 8);
        }
        if (at > 0)
            give(self, self->rank - 1, 8);
    }
}

/* Two models, which take turns with their coupling. */
static void coupled(const struct self *self)
{
    halo(self, self->group, (struct grid){{4, 8, 1}, {20 * KIB, 20 * KIB, 0}});
    MPI_Barrier(WORLD);
    swap(self, self->rank ^ RANKS / 2, 160 * KIB);
}

/* An FFT's columns, beside a halo along its rows. */
static void pencils(const struct self *self)
{
    transpose(self, self->group, 48 * KIB);
    halo(self, WORLD, (struct grid){{16, 1, 1}, {24 * KIB, 0, 0}});
}

/* Block order has one of these on each of four nodes. */
static int is_heavy(int rank)
{
    return rank % 4 == 1 && rank >= 24 && rank < 40;
}

/* The ranks with most memory also talk most with each other. */
static void heavy(const struct self *self)
{
    halo(self, WORLD, (struct grid){{4, 16, 1}, {4 * KIB, 48 * KIB, 0}});
    for (int other = 0; is_heavy(self->rank) && other < RANKS; other++)
        if (is_heavy(other) && other != self->rank)
            swap(self, other, 128 * KIB);
}

static int is_server(int rank)
{
    return rank % 8 == 7;
}

/* Each server collects from seven clients, and trades with the others. */
static void servers(const struct self *self)
{
    if (is_server(self->rank)) {
        for (int client = 1; client < 8; client++)
            take(self, self->rank - client, 10 * KIB);
        transpose(self, self->group, 40 * KIB);
    } else {
        halo(self, self->group,
             (struct grid){{7, 8, 1}, {5 * KIB, 80 * KIB, 0}});
        give(self, self->rank | 7, 10 * KIB);
    }
}

static int column_of_4(int rank)
{
    return rank % 4;
}

static int column_of_16(int rank)
{
    return rank % 16;
}

static int half(int rank)
{
    return rank / (RANKS / 2);
}

static const struct program {
    const char *name;
    void (*step)(const struct self *self);
    int (*group_of)(int rank);
    int (*is_loaded)(int rank); /* it holds much memory */
} programs[] = {
    {"stencil", stencil, NULL, NULL},
    {"table", table, NULL, NULL},
    {"lines", lines, column_of_4, NULL},
    {"coupled", coupled, half, NULL},
    {"pencils", pencils, column_of_16, NULL},
    {"heavy", heavy, NULL, is_heavy},
    {"servers", servers, is_server, is_server},
};

static void run(const struct program *program, int rank)
{
    struct self self = {rank, WORLD, calloc(2, BUFFER_BYTES), NULL};
    int loaded = program->is_loaded && program->is_loaded(rank);
    volatile char *load = malloc(loaded ? 48 * MIB : 1);
    double slowest;

    if (!self.in || !load)
        abort();
    self.out = self.in + BUFFER_BYTES;
    for (int i = 0; loaded && i < 48 * MIB; i += 4 * KIB)
        load[i] = 1;
    if (loaded)
        printf("loaded %d\n", rank);
    if (program->group_of)
        MPI_Comm_split(WORLD, program->group_of(rank), rank, &self.group);
    MPI_Barrier(WORLD);
    double start = MPI_Wtime();

    for (int step = 0; step < STEPS; step++) {
        double residual = 0, sum;

        program->step(&self);
        MPI_Allreduce(&residual, &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    }
    double seconds = MPI_Wtime() - start;

    MPI_Reduce(&seconds, &slowest, 1, MPI_DOUBLE, MPI_MAX, 0, WORLD);
    if (rank == 0)
        printf("seconds %.9f\n", slowest);
    free((void *)load);
    free(self.in);
}

int main(int argc, char **argv)
{
    const struct program *chosen = NULL;
    int rank, ranks;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    for (size_t i = 0; i < sizeof(programs) / sizeof(*programs); i++)
        if (argc == 2 && ranks == RANKS && !strcmp(argv[1], programs[i].name))
            chosen = &programs[i];
    if (chosen)
        run(chosen, rank);
    else if (rank == 0)
        fprintf(stderr, "programs: give a program's name, and 64 ranks\n");
    MPI_Finalize();
    return !chosen;
}
