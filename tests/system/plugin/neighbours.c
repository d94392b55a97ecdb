/* Does MPI know which ranks share a node? Each rank prints its host, and the
 * program fails unless the shared-memory groups are exactly the hosts. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct seat {
    char host[64];
    int leader; /* the lowest rank of the shared-memory group */
};

static volatile sig_atomic_t wrong;

/* MPICH over UCX's TCP can hang in MPI_Finalize, in any order of ranks. The
 * answer is known by then. */
static void leave(int number)
{
    (void)number;
    _exit(wrong != 0);
}

int main(int argc, char **argv)
{
    struct seat own = {0};
    MPI_Comm node;
    int rank = 0;
    int ranks = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                        &node);
    MPI_Allreduce(&rank, &own.leader, 1, MPI_INT, MPI_MIN, node);
    gethostname(own.host, sizeof(own.host) - 1);

    struct seat *all = calloc(ranks, sizeof(*all));

    if (!all)
        return 1;
    MPI_Allgather(&own, sizeof(own), MPI_BYTE, all, sizeof(own), MPI_BYTE,
                  MPI_COMM_WORLD);
    for (int other = 0; other < ranks; other++)
        wrong += (strcmp(all[other].host, own.host) == 0) !=
                 (all[other].leader == own.leader);
    printf("%s %d %s\n", wrong ? "misled" : "step", rank, own.host);
    fflush(stdout);
    free(all);
    MPI_Comm_free(&node);
    signal(SIGALRM, leave);
    alarm(10);
    MPI_Finalize();
    return wrong != 0;
}
