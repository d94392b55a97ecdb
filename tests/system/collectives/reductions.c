/* The collectives that combine data, each with a sum and with an operation
 * whose result depends on the order of the ranks. */
#include "check.h"

#define ITEM MPI_UNSIGNED

enum kind {
    REDUCE,
    ALLREDUCE,
    SCATTER_BLOCK,
    SCATTER,
    SCAN,
    EXSCAN
};

/* An item's halves are the a and b of x -> ax + b, modulo 2^16, with a odd so
 * that nothing is lost. Composing those is associative but not commutative. */
static unsigned compose(unsigned first, unsigned then)
{
    unsigned a = then >> 16 | 1;

    return a * (first >> 16 | 1) << 16 | ((a * first + then) & 0xffff);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI_User_function */
static void compose_all(void *first, void *then, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((unsigned *)then)[i] =
            compose(((unsigned *)first)[i], ((unsigned *)then)[i]);
}

/* Whether call->got combines the blocks of the first `ranks` for `to`. */
static bool combines(const struct call *call, MPI_Op op, int ranks, int to)
{
    for (int i = 0; ranks && i < call->count; i++) {
        unsigned all = item(call, 0, to, i);

        for (int r = 1; r < ranks; r++)
            all = op == MPI_SUM ? all + item(call, r, to, i)
                                : compose(all, item(call, r, to, i));
        if (call->got[i] != all)
            return false;
    }
    return true;
}

static bool reduce_with(const struct call *call, enum kind kind, MPI_Op op)
{
    bool receives = kind != REDUCE || call->rank == call->root;
    bool in_place = receives && call->way == IN_PLACE;
    bool scatters = kind == SCATTER_BLOCK || kind == SCATTER;
    const void *sent = in_place ? MPI_IN_PLACE : call->sent;
    unsigned *block = in_place ? call->got : call->sent;
    int counts[MAX_RANKS];
    int n = call->count;

    for (int r = 0; r < (scatters ? call->size : 1); r++, block += n) {
        fill(call, block, call->rank, r, n);
        counts[r] = n;
    }
    switch (kind) {
    case REDUCE:
        EITHER(call, MPI_Reduce, MPI_Ireduce, sent, call->got, n, ITEM, op,
               call->root);
        break;
    case ALLREDUCE:
        EITHER(call, MPI_Allreduce, MPI_Iallreduce, sent, call->got, n, ITEM,
               op);
        break;
    case SCATTER_BLOCK:
        EITHER(call, MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, sent,
               call->got, n, ITEM, op);
        break;
    case SCATTER:
        EITHER(call, MPI_Reduce_scatter, MPI_Ireduce_scatter, sent, call->got,
               counts, ITEM, op);
        break;
    case SCAN:
        EITHER(call, MPI_Scan, MPI_Iscan, sent, call->got, n, ITEM, op);
        return combines(call, op, call->rank + 1, 0);
    case EXSCAN:
        EITHER(call, MPI_Exscan, MPI_Iexscan, sent, call->got, n, ITEM, op);
        return combines(call, op, call->rank, 0);
    }
    return !receives ||
           combines(call, op, call->size, scatters ? call->rank : 0);
}

static bool reduce_both(const struct call *call, enum kind kind)
{
    bool right = reduce_with(call, kind, MPI_SUM);
    MPI_Op op;

    MPI_Op_create(compose_all, 0, &op);
    right &= reduce_with(call, kind, op);
    MPI_Op_free(&op);
    return right;
}

static bool reduce(const struct call *call)
{
    return reduce_both(call, REDUCE);
}

static bool allreduce(const struct call *call)
{
    return reduce_both(call, ALLREDUCE);
}

static bool reduce_scatter_block(const struct call *call)
{
    return reduce_both(call, SCATTER_BLOCK);
}

static bool reduce_scatter(const struct call *call)
{
    return reduce_both(call, SCATTER);
}

static bool scan(const struct call *call)
{
    return reduce_both(call, SCAN);
}

static bool exscan(const struct call *call)
{
    return reduce_both(call, EXSCAN);
}

const struct check reductions[] = {
    {"reduce", reduce, true},
    {"allreduce", allreduce, false},
    {"reduce_scatter_block", reduce_scatter_block, false},
    {"reduce_scatter", reduce_scatter, false},
    {"scan", scan, false},
    {"exscan", exscan, false},
    {0},
};
