/* Another PMPI tool. It passes calls on in both usual ways, by their PMPI names
 * and by RTLD_NEXT, and like Darshan it also stands in for PMPI_Init. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

static __typeof__(MPI_Ssend) *next_ssend;
static int starts;
static int sends;

__attribute__((constructor)) static void find_next(void)
{
    next_ssend = (__typeof__(MPI_Ssend) *)dlsym(RTLD_NEXT, "MPI_Ssend");
}

int PMPI_Init(int *argc, char ***argv)
{
    starts++;
    return ((__typeof__(MPI_Init) *)dlsym(RTLD_NEXT, "PMPI_Init"))(argc, argv);
}

int MPI_Init(int *argc, char ***argv)
{
    return PMPI_Init(argc, argv);
}

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest,
             int tag, MPI_Comm comm)
{
    sends++;
    return PMPI_Send(buf, count, datatype, dest, tag, comm);
}

int MPI_Ssend(const void *buf, int count, MPI_Datatype datatype, int dest,
              int tag, MPI_Comm comm)
{
    sends++;
    return next_ssend(buf, count, datatype, dest, tag, comm);
}

int MPI_Finalize(void)
{
    if (sends)
        printf("%d start, %d sends\n", starts, sends);
    return PMPI_Finalize();
}
