/* The collectives whose two sides may differ in type: one has a block in a row,
 * and the other the blocks of all ranks as the columns of a matrix. */
#include "check.h"

#define ITEM MPI_UNSIGNED

static MPI_Datatype make_column(const struct call *call)
{
    MPI_Datatype vector;
    MPI_Datatype column;

    MPI_Type_vector(call->count, 1, call->size, ITEM, &vector);
    MPI_Type_create_resized(vector, 0, sizeof(unsigned), &column);
    MPI_Type_commit(&column);
    MPI_Type_free(&vector);
    return column;
}

static void fill_column(const struct call *call, unsigned *matrix, int column,
                        int to)
{
    for (int i = 0; i < call->count; i++)
        matrix[i * call->size + column] = item(call, call->rank, to, i);
}

static bool holds_columns(const struct call *call, int to)
{
    for (int i = 0; i < call->count * call->size; i++)
        if (call->got[i] != item(call, i % call->size, to, i / call->size))
            return false;
    return true;
}

/* Fill this rank's block for the root, and return the buffer to send. */
static const void *contribute(const struct call *call, bool receives)
{
    if (receives && call->way == IN_PLACE) {
        fill_column(call, call->got, call->rank, call->root);
        return MPI_IN_PLACE;
    }
    fill(call, call->sent, call->rank, call->root, call->count);
    return call->sent;
}

static bool gather(const struct call *call)
{
    const void *sent = contribute(call, call->rank == call->root);
    MPI_Datatype column = make_column(call);

    EITHER(call, MPI_Gather, MPI_Igather, sent, call->count, ITEM, call->got, 1,
           column, call->root);
    MPI_Type_free(&column);
    return call->rank != call->root || holds_columns(call, call->root);
}

static bool allgather(const struct call *call)
{
    const void *sent = contribute(call, true);
    MPI_Datatype column = make_column(call);

    EITHER(call, MPI_Allgather, MPI_Iallgather, sent, call->count, ITEM,
           call->got, 1, column);
    MPI_Type_free(&column);
    return holds_columns(call, call->root);
}

static bool scatter(const struct call *call)
{
    MPI_Datatype column = make_column(call);

    for (int r = 0; r < call->size; r++)
        fill_column(call, call->sent, r, r);
    EITHER(call, MPI_Scatter, MPI_Iscatter, call->sent, 1, column, call->got,
           call->count, ITEM, call->root);
    MPI_Type_free(&column);
    return holds(call, call->got, call->root, call->rank, call->count);
}

static bool alltoall(const struct call *call)
{
    MPI_Datatype column = make_column(call);
    unsigned *block = call->sent;

    for (int r = 0; r < call->size; r++, block += call->count)
        fill(call, block, call->rank, r, call->count);
    EITHER(call, MPI_Alltoall, MPI_Ialltoall, call->sent, call->count, ITEM,
           call->got, 1, column);
    MPI_Type_free(&column);
    return holds_columns(call, call->rank);
}

static bool bcast(const struct call *call)
{
    bool sends = call->rank == call->root;
    MPI_Datatype column = make_column(call);

    fill_column(call, call->sent, 0, 0);
    EITHER(call, MPI_Bcast, MPI_Ibcast, sends ? call->sent : call->got,
           sends ? 1 : call->count, sends ? column : ITEM, call->root);
    MPI_Type_free(&column);
    return sends || holds(call, call->got, call->root, 0, call->count);
}

const struct check types[] = {
    {"gather_columns", gather, true},   {"allgather_columns", allgather, false},
    {"scatter_columns", scatter, true}, {"alltoall_columns", alltoall, false},
    {"bcast_column", bcast, true},      {0},
};
