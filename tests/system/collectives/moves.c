/* The collectives that move data without combining it. */
#include "check.h"

#define ITEM MPI_UNSIGNED

/* A buffer's blocks, one for each rank. */
struct blocks {
    int count[MAX_RANKS];
    int at[MAX_RANKS];
};

/* For the calls that end in v or w, the blocks differ in size and lie in
 * reverse. Two ranks that give their own rank as `shift` agree on a size. */
static struct blocks lay_out(const struct call *call, bool varied, int shift)
{
    struct blocks blocks = {0};

    for (int r = 0; r < call->size; r++) {
        blocks.count[r] = call->count + (varied ? (r + shift) % 3 : 0);
        blocks.at[r] =
            varied ? (call->size - 1 - r) * (call->count + 2) : r * call->count;
    }
    return blocks;
}

static bool holds_all(const struct call *call, const struct blocks *blocks,
                      int to)
{
    bool right = true;

    for (int r = 0; r < call->size; r++)
        right &=
            holds(call, call->got + blocks->at[r], r, to, blocks->count[r]);
    return right;
}

static void fill_all(const struct call *call, const struct blocks *blocks,
                     unsigned *buffer)
{
    for (int r = 0; r < call->size; r++)
        fill(call, buffer + blocks->at[r], call->rank, r, blocks->count[r]);
}

/* Fill this rank's block for the root, and return the buffer to send. */
static const void *contribute(const struct call *call,
                              const struct blocks *blocks, bool receives)
{
    bool in_place = receives && call->way == IN_PLACE;

    fill(call, in_place ? call->got + blocks->at[call->rank] : call->sent,
         call->rank, call->root, blocks->count[call->rank]);
    return in_place ? MPI_IN_PLACE : call->sent;
}

static bool bcast(const struct call *call)
{
    if (call->rank == call->root)
        fill(call, call->got, call->root, 0, call->count);
    EITHER(call, MPI_Bcast, MPI_Ibcast, call->got, call->count, ITEM,
           call->root);
    return holds(call, call->got, call->root, 0, call->count);
}

static bool gather(const struct call *call)
{
    struct blocks blocks = lay_out(call, false, 0);
    const void *sent = contribute(call, &blocks, call->rank == call->root);

    EITHER(call, MPI_Gather, MPI_Igather, sent, call->count, ITEM, call->got,
           call->count, ITEM, call->root);
    return call->rank != call->root || holds_all(call, &blocks, call->root);
}

static bool gatherv(const struct call *call)
{
    struct blocks blocks = lay_out(call, true, 0);
    const void *sent = contribute(call, &blocks, call->rank == call->root);

    EITHER(call, MPI_Gatherv, MPI_Igatherv, sent, blocks.count[call->rank],
           ITEM, call->got, blocks.count, blocks.at, ITEM, call->root);
    return call->rank != call->root || holds_all(call, &blocks, call->root);
}

static bool allgather(const struct call *call)
{
    struct blocks blocks = lay_out(call, false, 0);
    const void *sent = contribute(call, &blocks, true);

    EITHER(call, MPI_Allgather, MPI_Iallgather, sent, call->count, ITEM,
           call->got, call->count, ITEM);
    return holds_all(call, &blocks, call->root);
}

static bool allgatherv(const struct call *call)
{
    struct blocks blocks = lay_out(call, true, 0);
    const void *sent = contribute(call, &blocks, true);

    EITHER(call, MPI_Allgatherv, MPI_Iallgatherv, sent,
           blocks.count[call->rank], ITEM, call->got, blocks.count, blocks.at,
           ITEM);
    return holds_all(call, &blocks, call->root);
}

static bool scatter_blocks(const struct call *call, bool varied)
{
    struct blocks blocks = lay_out(call, varied, 0);
    bool in_place = call->rank == call->root && call->way == IN_PLACE;
    void *got = in_place ? MPI_IN_PLACE : call->got;
    int count = blocks.count[call->rank];

    if (call->rank == call->root)
        fill_all(call, &blocks, call->sent);
    if (varied)
        EITHER(call, MPI_Scatterv, MPI_Iscatterv, call->sent, blocks.count,
               blocks.at, ITEM, got, count, ITEM, call->root);
    else
        EITHER(call, MPI_Scatter, MPI_Iscatter, call->sent, count, ITEM, got,
               count, ITEM, call->root);
    return holds(call,
                 in_place ? call->sent + blocks.at[call->rank] : call->got,
                 call->root, call->rank, count);
}

static bool scatter(const struct call *call)
{
    return scatter_blocks(call, false);
}

static bool scatterv(const struct call *call)
{
    return scatter_blocks(call, true);
}

/* Fill a block for each rank, and return the buffer to send. */
static const void *offer(const struct call *call, const struct blocks *blocks)
{
    fill_all(call, blocks, call->way == IN_PLACE ? call->got : call->sent);
    return call->way == IN_PLACE ? MPI_IN_PLACE : call->sent;
}

static bool alltoall(const struct call *call)
{
    struct blocks blocks = lay_out(call, false, 0);
    const void *sent = offer(call, &blocks);

    EITHER(call, MPI_Alltoall, MPI_Ialltoall, sent, call->count, ITEM,
           call->got, call->count, ITEM);
    return holds_all(call, &blocks, call->rank);
}

static bool alltoallv(const struct call *call)
{
    struct blocks blocks = lay_out(call, true, call->rank);
    const void *sent = offer(call, &blocks);

    EITHER(call, MPI_Alltoallv, MPI_Ialltoallv, sent, blocks.count, blocks.at,
           ITEM, call->got, blocks.count, blocks.at, ITEM);
    return holds_all(call, &blocks, call->rank);
}

static bool alltoallw(const struct call *call)
{
    struct blocks blocks = lay_out(call, true, call->rank);
    const void *sent = offer(call, &blocks);
    MPI_Datatype types[MAX_RANKS];
    int bytes_at[MAX_RANKS];

    for (int r = 0; r < call->size; r++) {
        types[r] = ITEM;
        bytes_at[r] = blocks.at[r] * (int)sizeof(unsigned);
    }
    EITHER(call, MPI_Alltoallw, MPI_Ialltoallw, sent, blocks.count, bytes_at,
           types, call->got, blocks.count, bytes_at, types);
    return holds_all(call, &blocks, call->rank);
}

/* The five neighbourhood collectives, on a line of ranks. */
static bool neighbours(const struct call *given)
{
    struct call line = *given;
    int n = line.count;
    const int counts[] = {n, n};
    const int at[] = {0, n};
    const MPI_Aint bytes_at[] = {0, n * (MPI_Aint)sizeof(unsigned)};
    const MPI_Datatype types[] = {ITEM, ITEM};
    bool right = true;

    MPI_Cart_create(given->comm, 1, &line.size, (int[]){0}, 0, &line.comm);
    for (int kind = 0; kind < 5; kind++) {
        line.salt += 1U << 24;
        fill(&line, line.sent, line.rank, 0, n);
        fill(&line, line.sent + n, line.rank, 1, n);
        if (kind == 0)
            EITHER(&line, MPI_Neighbor_allgather, MPI_Ineighbor_allgather,
                   line.sent, n, ITEM, line.got, n, ITEM);
        if (kind == 1)
            EITHER(&line, MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv,
                   line.sent, n, ITEM, line.got, counts, at, ITEM);
        if (kind == 2)
            EITHER(&line, MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall,
                   line.sent, n, ITEM, line.got, n, ITEM);
        if (kind == 3)
            EITHER(&line, MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv,
                   line.sent, counts, at, ITEM, line.got, counts, at, ITEM);
        if (kind == 4)
            EITHER(&line, MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw,
                   line.sent, counts, bytes_at, types, line.got, counts,
                   bytes_at, types);
        right &=
            !line.rank || holds(&line, line.got, line.rank - 1, kind > 1, n);
        right &= line.rank == line.size - 1 ||
                 holds(&line, line.got + n, line.rank + 1, 0, n);
    }
    MPI_Comm_free(&line.comm);
    return right;
}

const struct check moves[] = {
    {"bcast", bcast, true},
    {"gather", gather, true},
    {"gatherv", gatherv, true},
    {"scatter", scatter, true},
    {"scatterv", scatterv, true},
    {"allgather", allgather, false},
    {"allgatherv", allgatherv, false},
    {"alltoall", alltoall, false},
    {"alltoallv", alltoallv, false},
    {"alltoallw", alltoallw, false},
    {"neighbours", neighbours, false},
    {0},
};
