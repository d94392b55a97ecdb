/* Take the ranks that libtopoaware gives, and gather to each in turn. Processes
 * 0 and 3 talk, and so do 1 and 2. Rank 0 prints the library's warning, the
 * bytes left between nodes, and the count of wrong gathers. */
#include <mpi.h>
#include <stdio.h>
#include <topoaware.h>

#define RANKS 4

static int count_wrong(MPI_Comm comm)
{
    int wrong = 0;
    int rank;

    MPI_Comm_rank(comm, &rank);
    for (int root = 0; root < RANKS; root++) {
        int got[RANKS];

        MPI_Gather(&rank, 1, MPI_INT, got, 1, MPI_INT, root, comm);
        for (int r = 0; rank == root && r < RANKS; r++)
            wrong |= got[r] != r;
    }
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, comm);
    return wrong;
}

/* An argument is the value of the option "move". */
int main(int argc, char **argv)
{
    static const char *const hosts[RANKS] = {"n1", "n1", "n2", "n2"};
    struct topoaware *mapper = topoaware_create();
    uint32_t new_rank[RANKS] = {0};
    double before = 0;
    double after = 0;
    MPI_Comm comm;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (!mapper || topoaware_set_hosts(mapper, hosts, RANKS) ||
        topoaware_add_traffic(mapper, 0, 3, 100) ||
        topoaware_add_traffic(mapper, 1, 2, 100) ||
        (argc > 1 && topoaware_set_option(mapper, "move", argv[1])) ||
        topoaware_map(mapper, new_rank) ||
        topoaware_score(mapper, "internode_bytes", &before, &after))
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Comm_split(MPI_COMM_WORLD, 0, (int)new_rank[rank], &comm);
    int wrong = count_wrong(comm);

    if (rank == 0 && topoaware_warning(mapper, 0))
        puts(topoaware_warning(mapper, 0));
    if (rank == 0)
        printf("%.0f bytes, %d wrong\n", after, wrong);
    topoaware_destroy(mapper);
    MPI_Finalize();
    return 0;
}
