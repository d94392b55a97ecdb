/* partners [--distance=N] [--status=N] [WORD...]: each rank exchanges data with
 * the one whose number differs in the bits of the distance, and prints its
 * host. The distance is by default that in the file "input". Other words, such
 * as a seed, change nothing. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STEPS 20
#define BYTES 65536

static int number_after(const char *option, char **argv, int otherwise)
{
    for (; *argv; argv++)
        if (strncmp(*argv, option, strlen(option)) == 0)
            return (int)strtol(*argv + strlen(option), NULL, 10);
    return otherwise;
}

static int number_in(const char *path)
{
    char line[16] = "";
    FILE *file = fopen(path, "r");

    if (file && !fgets(line, sizeof(line), file))
        line[0] = '\0';
    if (file)
        fclose(file);
    return (int)strtol(line, NULL, 10);
}

int main(int argc, char **argv)
{
    static char data[BYTES];
    int distance = number_after("--distance=", argv, number_in("input"));
    char host[64] = "";
    int rank = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    gethostname(host, sizeof(host) - 1);
    printf("step %d %s\n", rank, host);
    fflush(stdout);
    for (int step = 0; step < STEPS; step++) {
        MPI_Sendrecv_replace(data, BYTES, MPI_BYTE, rank ^ distance, 0,
                             rank ^ distance, 0, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    /* A test holds the run here, to do something while it lasts. */
    while (access("hold", F_OK) == 0)
        usleep(20000);
    MPI_Finalize();
    return number_after("--status=", argv, 0);
}
