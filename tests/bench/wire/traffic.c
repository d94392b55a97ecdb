/* traffic [--count FILE] CALL:BYTES:alone|halo...
 *
 * Makes each collective call, alone or after a halo exchange. BYTES is one
 * rank's block; a call that takes a whole vector gets a block for each rank.
 *
 * With --count, it prints the hosts by rank, and for each case the TCP payload
 * that left the nodes. The ranks meet in FILE, which must be new, so that their
 * waiting sends nothing. That needs the test cluster's one kernel. */
#include <fcntl.h>
#include <mpi.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define MAX_RANKS 64
#define MAX_BLOCK_BYTES 65536
#define WARM_UP_BYTES 1024
#define NODES 4
/* Of Ethernet, IPv4 and TCP with time stamps. Leaving them out also leaves out
 * the acknowledgements, whose number depends on timing. */
#define HEADER_BYTES 66

static struct meeting {
    atomic_long arrivals;
    atomic_long sent;
    char host[MAX_RANKS][16];
} * meeting;

static int rank, ranks;
static int in[MAX_RANKS * MAX_BLOCK_BYTES / 4];
static int out[MAX_RANKS * MAX_BLOCK_BYTES / 4];

static _Noreturn void fail(const char *what, const char *name)
{
    fprintf(stderr, "traffic: %s %s\n", what, name);
    MPI_Abort(WORLD, 1);
    exit(1);
}

static void collective(const char *name, int n)
{
    int counts[MAX_RANKS], at[MAX_RANKS], all = n * ranks;
    MPI_Datatype t = MPI_INT;

    for (int r = 0; r < ranks; r++) {
        counts[r] = n;
        at[r] = r * n;
    }
    if (!strcmp(name, "Barrier"))
        MPI_Barrier(WORLD);
    else if (!strcmp(name, "Bcast"))
        MPI_Bcast(in, all, t, 0, WORLD);
    else if (!strcmp(name, "Reduce"))
        MPI_Reduce(out, in, all, t, MPI_SUM, 0, WORLD);
    else if (!strcmp(name, "Allreduce"))
        MPI_Allreduce(out, in, all, t, MPI_SUM, WORLD);
    else if (!strcmp(name, "Scan"))
        MPI_Scan(out, in, all, t, MPI_SUM, WORLD);
    else if (!strcmp(name, "Reduce_scatter"))
        MPI_Reduce_scatter(out, in, counts, t, MPI_SUM, WORLD);
    else if (!strcmp(name, "Gather"))
        MPI_Gather(out, n, t, in, n, t, 0, WORLD);
    else if (!strcmp(name, "Scatter"))
        MPI_Scatter(out, n, t, in, n, t, 0, WORLD);
    else if (!strcmp(name, "Allgather"))
        MPI_Allgather(out, n, t, in, n, t, WORLD);
    else if (!strcmp(name, "Alltoall"))
        MPI_Alltoall(out, n, t, in, n, t, WORLD);
    else if (!strcmp(name, "Gatherv"))
        MPI_Gatherv(out, n, t, in, counts, at, t, 0, WORLD);
    else if (!strcmp(name, "Scatterv"))
        MPI_Scatterv(out, counts, at, t, in, n, t, 0, WORLD);
    else if (!strcmp(name, "Allgatherv"))
        MPI_Allgatherv(out, n, t, in, counts, at, t, WORLD);
    else if (!strcmp(name, "Alltoallv"))
        MPI_Alltoallv(out, counts, at, t, in, counts, at, t, WORLD);
    else
        fail("no call is named", name);
}

/* As many bytes as an all-to-all of such blocks. Block order sends all of them
 * between nodes, and the best order none. */
static void halo(int n)
{
    int up = (rank + ranks / NODES) % ranks;
    int down = (rank + ranks - ranks / NODES) % ranks;
    int face = n * ranks / 2;
    MPI_Request requests[4];
    MPI_Status statuses[4];

    MPI_Irecv(in, face, MPI_INT, down, 0, WORLD, &requests[0]);
    MPI_Irecv(in + face, face, MPI_INT, up, 1, WORLD, &requests[1]);
    MPI_Isend(out, face, MPI_INT, up, 0, WORLD, &requests[2]);
    MPI_Isend(out, face, MPI_INT, down, 1, WORLD, &requests[3]);
    MPI_Waitall(4, requests, statuses);
}

static long block_bytes(const char *spec)
{
    const char *colon = strchr(spec, ':');
    long bytes = colon ? strtol(colon + 1, NULL, 10) : 0;

    if (bytes < 4 || bytes > MAX_BLOCK_BYTES)
        fail("bad size in", spec);
    return bytes;
}

static void run(const char *spec)
{
    int n = (int)(block_bytes(spec) / 4);
    char name[32];

    snprintf(name, sizeof(name), "%.*s", (int)strcspn(spec, ":"), spec);
    if (strstr(spec, ":halo"))
        halo(n);
    collective(name, n);
}

/* The probe lets MPI finish the sends that it has only queued. */
static void meet(void)
{
    long all = (atomic_fetch_add(&meeting->arrivals, 1) / ranks + 1) * ranks;
    int found;

    while (atomic_load(&meeting->arrivals) < all) {
        MPI_Iprobe(MPI_ANY_SOURCE, 2, WORLD, &found, MPI_STATUS_IGNORE);
        usleep(2000);
    }
}

static long payload_sent(void)
{
    FILE *file = fopen("/proc/net/dev", "r");
    char line[512], *at = NULL;
    long column[10];

    while (file && !at && fgets(line, sizeof(line), file))
        at = strstr(line, "eth0:");
    if (!at)
        fail("cannot find the counters of", "eth0");
    fclose(file);
    at += strlen("eth0:");
    for (int i = 0; i < 10; i++)
        column[i] = strtol(at, &at, 10);
    return column[8] - HEADER_BYTES * column[9];
}

static void count(const char *spec, bool reads_counters)
{
    /* The first call also makes connections and the library's own groups. */
    if (block_bytes(spec) <= WARM_UP_BYTES)
        run(spec);
    meet();
    long before = reads_counters ? payload_sent() : 0;

    meet();
    run(spec);
    meet();
    if (reads_counters)
        atomic_fetch_add(&meeting->sent, payload_sent() - before);
    meet();
    if (rank == 0)
        printf("%s %ld\n", spec, atomic_exchange(&meeting->sent, 0));
}

/* Returns whether this is the lowest rank of its node. */
static bool join(const char *path)
{
    int fd = open(path, O_RDWR | O_CREAT, 0600);
    bool lowest = true;

    if (fd < 0 || ftruncate(fd, sizeof(*meeting)))
        fail("cannot make", path);
    meeting =
        mmap(NULL, sizeof(*meeting), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (meeting == MAP_FAILED)
        fail("cannot map", path);
    gethostname(meeting->host[rank], sizeof(meeting->host[rank]) - 1);
    meet();
    for (int r = 0; r < rank; r++)
        lowest &= strcmp(meeting->host[r], meeting->host[rank]) != 0;
    for (int r = 0; rank == 0 && r < ranks; r++)
        printf("%s %s%s", r ? "" : "hosts", meeting->host[r],
               r + 1 < ranks ? "" : "\n");
    return lowest;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    if (ranks > MAX_RANKS)
        fail("too many", "ranks");
    if (argc > 2 && !strcmp(argv[1], "--count")) {
        bool lowest = join(argv[2]);

        for (int i = 3; i < argc; i++)
            count(argv[i], lowest);
    } else {
        for (int i = 1; i < argc; i++)
            run(argv[i]);
    }
    MPI_Finalize();
    return 0;
}
