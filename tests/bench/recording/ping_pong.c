/* Run on two ranks under the recorder. Prints the nanoseconds that 8 bytes take
 * one way without it and with it, and their ratio: medians over short rounds.
 *
 * Latency moves by far more than 10% from run to run, so the rounds alternate
 * within one run, between the library's own functions and the recorder's.
 */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/recorder/entry.h"

#define ROUNDS 1001
#define MESSAGES 2000

struct calls {
    __typeof__(MPI_Send) *send;
    __typeof__(MPI_Recv) *receive;
};

static double round_ns(const struct calls *calls, int me)
{
    double value = 0;
    double start_s = MPI_Wtime();

    for (int i = 0; i < MESSAGES; i++) {
        if (i % 2 == me)
            calls->send(&value, 1, MPI_DOUBLE, !me, 0, MPI_COMM_WORLD);
        else
            calls->receive(&value, 1, MPI_DOUBLE, !me, 0, MPI_COMM_WORLD,
                           MPI_STATUS_IGNORE);
    }
    return (MPI_Wtime() - start_s) / MESSAGES * 1e9;
}

static int ascending(const void *a, const void *b)
{
    double x = *(const double *)a;
    double y = *(const double *)b;

    return (x > y) - (x < y);
}

static double median(double values[ROUNDS])
{
    qsort(values, ROUNDS, sizeof(*values), ascending);
    return values[ROUNDS / 2];
}

/* The library's symbols lead to the wrappers, and only those know the way on.
 */
static ta_function unwrapped(const char *symbol)
{
    Dl_info where;

    if (!dladdr(dlsym(RTLD_NEXT, symbol), &where))
        abort();
    void *wrappers = dlopen(where.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    const struct ta_entry *entry = dlsym(wrappers, "ta_entries");

    if (!entry)
        abort();
    while (strcmp(entry->symbol, symbol) != 0)
        entry++;
    return *entry->real;
}

int main(int argc, char **argv)
{
    static double bare_ns[ROUNDS], recorded_ns[ROUNDS], ratios[ROUNDS];
    int me;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    struct calls bare = {(__typeof__(MPI_Send) *)unwrapped("MPI_Send"),
                         (__typeof__(MPI_Recv) *)unwrapped("MPI_Recv")};
    struct calls recorded = {MPI_Send, MPI_Recv};

    for (int i = 0; i < ROUNDS; i++) {
        bare_ns[i] = round_ns(&bare, me);
        recorded_ns[i] = round_ns(&recorded, me);
        ratios[i] = recorded_ns[i] / bare_ns[i];
    }
    if (me == 0)
        printf("%.1f %.1f %.4f\n", median(bare_ns), median(recorded_ns),
               median(ratios));
    return MPI_Finalize();
}
