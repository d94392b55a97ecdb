/* Check MPI's collectives, shared windows and collective file I/O against the
 * standard's answers, wherever the ranks are.
 *
 *     collectives all|world SEED [CHECK...]
 *
 * "all" adds communicators that SEED picks and shuffles to the world. Rank 0
 * prints "step RANK HOST" for each rank and then "N calls, N wrong"; each wrong
 * call has a line too. The exit status is 0 even so. The working folder must be
 * one that all ranks share. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check.h"

#define BUFFER_ITEMS (MAX_RANKS * (LARGE_COUNT + 2))

struct tally {
    char **names; /* of the checks to run; all if there are none */
    int calls;
    int wrong;
};

static unsigned mix(unsigned a, unsigned b)
{
    unsigned x = (a * 2654435761U ^ b) * 2246822519U;

    return (x ^ x >> 15) * 3266489917U >> 1;
}

unsigned item(const struct call *call, int from, int to, int i)
{
    return mix(call->salt, (unsigned)((i * MAX_RANKS + from) * MAX_RANKS + to));
}

void fill(const struct call *call, unsigned *block, int from, int to, int count)
{
    for (int i = 0; i < count; i++)
        block[i] = item(call, from, to, i);
}

bool holds(const struct call *call, const unsigned *block, int from, int to,
           int count)
{
    for (int i = 0; i < count; i++)
        if (block[i] != item(call, from, to, i))
            return false;
    return true;
}

static bool is_wanted(const struct tally *tally, const struct check *check)
{
    for (char **name = tally->names; *name; name++)
        if (!strcmp(*name, check->name))
            return true;
    return !*tally->names;
}

static void run_call(struct tally *tally, const char *comm_name,
                     const struct check *check, struct call *call)
{
    static const char *const ways[] = {"plain", "in place", "non-blocking"};

    call->salt++;
    tally->calls++;
    if (check->run(call))
        return;
    tally->wrong++;
    printf("wrong: %s, %s, of %d, root %d, at rank %d of %s\n", check->name,
           ways[call->way], call->count, call->root, call->rank, comm_name);
}

/* Small blocks go every way from every root. Large ones are slow, and go only
 * from the last root. */
static void run_check(struct tally *tally, const char *comm_name,
                      const struct check *check, struct call *call)
{
    call->count = SMALL_COUNT;
    for (call->way = PLAIN; call->way < WAYS; call->way++)
        for (call->root = 0; call->root < (check->rooted ? call->size : 1);
             call->root++)
            run_call(tally, comm_name, check, call);
    call->count = LARGE_COUNT;
    call->way = PLAIN;
    call->root = check->rooted ? call->size - 1 : 0;
    run_call(tally, comm_name, check, call);
}

static void check_comm(struct tally *tally, const char *name, MPI_Comm comm)
{
    static const struct check *const lists[] = {moves, reductions, sharing,
                                                types};
    static unsigned sent[BUFFER_ITEMS];
    static unsigned got[BUFFER_ITEMS];
    MPI_Request request;
    struct call call = {.comm = comm,
                        .salt = (unsigned)*name << 16,
                        .sent = sent,
                        .got = got,
                        .request = &request};

    MPI_Comm_rank(comm, &call.rank);
    MPI_Comm_size(comm, &call.size);
    for (size_t i = 0; i < sizeof(lists) / sizeof(lists[0]); i++)
        for (const struct check *check = lists[i]; check->name; check++)
            if (is_wanted(tally, check))
                run_check(tally, name, check, &call);
}

static void check_split(struct tally *tally, const char *name, unsigned colour,
                        unsigned key)
{
    MPI_Comm comm;

    MPI_Comm_split(MPI_COMM_WORLD, (int)colour, (int)key, &comm);
    check_comm(tally, name, comm);
    MPI_Comm_free(&comm);
}

/* The last has as many ranks on each node, as node-aware algorithms need. */
static void check_splits(struct tally *tally, unsigned seed, unsigned rank)
{
    MPI_Comm node;
    int place;

    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED,
                        (int)mix(seed, rank), MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_free(&node);
    check_split(tally, "a random part", mix(seed + 1, rank) % 2, rank);
    check_split(tally, "half of each node, shuffled", (unsigned)place % 2,
                mix(seed + 2, rank));
}

/* Point to point, since the collectives are in doubt. */
static void report(const struct tally *tally, int rank, int size)
{
    struct {
        int wrong;
        char host[MPI_MAX_PROCESSOR_NAME];
    } line = {tally->wrong, ""};
    int wrong = 0;
    int length;

    MPI_Get_processor_name(line.host, &length);
    if (rank) {
        MPI_Send(&line, sizeof(line), MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        return;
    }
    for (int r = 0; r < size; r++) {
        if (r)
            MPI_Recv(&line, sizeof(line), MPI_BYTE, r, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        printf("step %d %s\n", r, line.host);
        wrong += line.wrong;
    }
    printf("%d calls, %d wrong\n", tally->calls, wrong);
}

#ifdef MPICH_VERSION
static void leave(int number)
{
    (void)number;
    _exit(0);
}
#endif

/* MPICH over UCX's TCP can hang in MPI_Finalize, in any order of ranks. */
static void finalize(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
#ifdef MPICH_VERSION
    signal(SIGALRM, leave);
    alarm(2);
#endif
    MPI_Finalize();
}

int main(int argc, char **argv)
{
    int rank;
    int size;

    setvbuf(stdout, NULL, _IOLBF, 0);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (argc < 3 || size > MAX_RANKS) {
        fprintf(stderr,
                "usage: collectives all|world SEED [CHECK...], on at most %d "
                "ranks\n",
                MAX_RANKS);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    struct tally tally = {.names = argv + 3};

    check_comm(&tally, "the world", MPI_COMM_WORLD);
    if (!strcmp(argv[1], "all"))
        check_splits(&tally, (unsigned)strtoul(argv[2], NULL, 10),
                     (unsigned)rank);
    report(&tally, rank, size);
    finalize();
    return 0;
}
