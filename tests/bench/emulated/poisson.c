/* poisson NX NY NZ: solve Poisson's equation on such a grid with hypre's
 * conjugate gradients and BoomerAMG, and print the seconds of the solves. */
#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define SOLVES 2

static HYPRE_ParCSRMatrix laplacian(char **sides)
{
    HYPRE_Real stencil[] = {6, -1, -1, -1};
    int rank, ranks, n[3], parts[3] = {0};

    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    MPI_Dims_create(ranks, 3, parts);
    for (int axis = 0; axis < 3; axis++)
        n[axis] = (int)strtol(sides[axis], NULL, 10);
    return GenerateLaplacian(
        WORLD, n[0], n[1], n[2], parts[0], parts[1], parts[2], rank % parts[0],
        rank / parts[0] % parts[1], rank / parts[0] / parts[1], stencil);
}

static HYPRE_ParVector vector_for(HYPRE_ParCSRMatrix matrix)
{
    HYPRE_BigInt first, last, first_column, last_column;
    HYPRE_IJVector vector;
    void *object;

    HYPRE_ParCSRMatrixGetLocalRange(matrix, &first, &last, &first_column,
                                    &last_column);
    HYPRE_IJVectorCreate(WORLD, first, last, &vector);
    HYPRE_IJVectorSetObjectType(vector, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(vector);
    HYPRE_IJVectorAssemble(vector);
    HYPRE_IJVectorGetObject(vector, &object);
    return object;
}

static double solve(HYPRE_ParCSRMatrix matrix)
{
    HYPRE_ParVector x = vector_for(matrix), b = vector_for(matrix);
    HYPRE_Solver cg, amg;

    HYPRE_BoomerAMGCreate(&amg);
    HYPRE_BoomerAMGSetMaxIter(amg, 1);
    HYPRE_BoomerAMGSetTol(amg, 0);
    HYPRE_ParCSRPCGCreate(WORLD, &cg);
    HYPRE_ParCSRPCGSetTol(cg, 1e-8);
    HYPRE_ParCSRPCGSetPrecond(cg, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup,
                              amg);
    HYPRE_ParCSRPCGSetup(cg, matrix, b, x);
    MPI_Barrier(WORLD);
    double start = MPI_Wtime();

    for (int i = 0; i < SOLVES; i++) {
        HYPRE_ParVectorSetRandomValues(b, i + 1);
        HYPRE_ParVectorSetConstantValues(x, 0);
        if (HYPRE_ParCSRPCGSolve(cg, matrix, b, x))
            MPI_Abort(WORLD, 1);
    }
    MPI_Barrier(WORLD);
    return MPI_Wtime() - start;
}

int main(int argc, char **argv)
{
    int rank;

    if (argc != 4) {
        fputs("usage: poisson NX NY NZ\n", stderr);
        return 2;
    }
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    HYPRE_Init();
    double seconds = solve(laplacian(argv + 1));

    if (rank == 0)
        printf("%.4f\n", seconds);
    HYPRE_Finalize();
    MPI_Finalize();
    return 0;
}
