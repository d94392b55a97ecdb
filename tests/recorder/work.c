/* Rank 0 sends rank 1 twelve bytes, by three ways to reach a function. This is
 * built both as a program and as a library. */
#include <mpi.h>

/* The loader fills this in before any constructor runs. */
static __typeof__(MPI_Ssend) *volatile stored = MPI_Ssend;

void work(void);

void work(void)
{
    __typeof__(MPI_Send) *volatile taken = MPI_Send;
    int rank = 0;
    int value = 0;

    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        MPI_Send(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        taken(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        stored(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    }
    for (int i = 0; rank == 1 && i < 3; i++)
        MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
}

int main(void)
{
    work();
    return 0;
}
