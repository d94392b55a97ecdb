/* check.h - what the parts of the program share. */
#ifndef CHECK_H
#define CHECK_H

#include <mpi.h>
#include <stdbool.h>

#define MAX_RANKS 32
/* Of one rank's block. The large size makes libraries change algorithm, and is
 * over the 64 KiB from which Open MPI cuts messages into segments. */
#define SMALL_COUNT 2
#define LARGE_COUNT 17000

enum way {
    PLAIN,
    IN_PLACE,
    NON_BLOCKING,
    WAYS
};

/* One call, on all ranks of a communicator. Both buffers have room for a block
 * of count + 2 for each rank. */
struct call {
    MPI_Comm comm;
    int rank;
    int size;
    int root;
    int count;
    enum way way;
    unsigned salt; /* differs from call to call, so that no old data passes */
    unsigned *sent;
    unsigned *got;
    MPI_Request *request;
};

/* run returns whether this rank got the right data. */
struct check {
    const char *name;
    bool (*run)(const struct call *call);
    bool rooted;
};

/* Each ends with an entry that has no name. */
extern const struct check moves[];
extern const struct check reductions[];
extern const struct check sharing[];
extern const struct check types[];

/* Item i of what one rank has for another. */
unsigned item(const struct call *call, int from, int to, int i);
void fill(const struct call *call, unsigned *block, int from, int to,
          int count);
bool holds(const struct call *call, const unsigned *block, int from, int to,
           int count);

/* Make the blocking or the non-blocking call, as call->way says. */
#define EITHER(call, blocking, non_blocking, ...)                              \
    do {                                                                       \
        if ((call)->way == NON_BLOCKING) {                                     \
            non_blocking(__VA_ARGS__, (call)->comm, (call)->request);          \
            MPI_Wait((call)->request, MPI_STATUS_IGNORE);                      \
        } else {                                                               \
            blocking(__VA_ARGS__, (call)->comm);                               \
        }                                                                      \
    } while (0)

#endif
