/* collective.h - the algorithms that an MPI library may pick for a collective
 * call, as rounds of messages between the communicator's members.
 *
 * Most are from Thakur, Rabenseifner and Gropp, "Optimization of collective
 * communication operations in MPICH" (2005). The pipelines and the linear forms
 * are those of Open MPI's component "tuned". */
#ifndef TA_PROFILE_COLLECTIVE_H
#define TA_PROFILE_COLLECTIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Stored files hold these numbers: add new operations at the end. */
enum ta_operation {
    TA_OP_BARRIER,
    /* The size of these four is that of the whole vector. */
    TA_OP_BCAST,
    TA_OP_REDUCE,
    TA_OP_ALLREDUCE,
    TA_OP_SCAN,
    /* The size of the rest is that of one member's block, or the mean one. */
    TA_OP_REDUCE_SCATTER,
    TA_OP_GATHER,
    TA_OP_SCATTER,
    TA_OP_ALLGATHER,
    TA_OP_ALLTOALL,
    TA_OP_ALLTOALLV, /* every library sends each block straight to its owner */
    TA_OPERATIONS,
};

/* "Barrier", "Reduce_scatter" and so on. */
const char *ta_operation_name(enum ta_operation operation);
bool ta_operation_has_root(enum ta_operation operation);
bool ta_operation_has_blocks(enum ta_operation operation);

/* One call. Members are numbered from 0. */
struct ta_collective {
    enum ta_operation operation;
    uint32_t members;
    uint32_t root; /* 0 where there is none */
    uint64_t bytes;
};

struct ta_schedule;

/* The operation's algorithms in turn; NULL past the last. */
const struct ta_schedule *ta_schedule_at(enum ta_operation operation,
                                         size_t index);
const char *ta_schedule_name(const struct ta_schedule *schedule);

/* Might a library, or a site that retuned one, pick it for this call? */
bool ta_schedule_suits(const struct ta_schedule *schedule,
                       const struct ta_collective *call);

/* The one that MPICH's published rules pick. It stands for the call wherever a
 * single matrix is wanted. */
const struct ta_schedule *ta_schedule_usual(const struct ta_collective *call);

/* Messages that are under way at the same time. */
struct ta_round {
    double repeats; /* the same messages go this many times, in turn */
    /* In a pipeline, no member waits for all others: each time costs this many
     * mean latencies. Otherwise 0, and it costs the longest one. */
    double depth;
    /* Every member sends this many bytes to every other, and no message is
     * listed. Otherwise 0. */
    uint64_t all_to_all_bytes;
};

typedef void ta_message_fn(void *context, uint32_t from, uint32_t to,
                           uint64_t bytes);

uint32_t ta_schedule_rounds(const struct ta_schedule *schedule,
                            const struct ta_collective *call);

/* Describe one round, and give each of its messages to send, unless that is
 * NULL. Only a barrier sends empty ones. */
struct ta_round ta_schedule_round(const struct ta_schedule *schedule,
                                  const struct ta_collective *call,
                                  uint32_t round, ta_message_fn *send,
                                  void *context);

#endif
