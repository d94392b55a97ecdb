/* collectives.h - count each collective as a call, or as its messages.
 * Callers hold the lock. */
#ifndef TA_RECORDER_COLLECTIVES_H
#define TA_RECORDER_COLLECTIVES_H

#include "tools/recorder/recorder.h"

/* A buffer's arguments. They are looked at only on the ranks where MPI gives
 * them a meaning: elsewhere they may be anything. */
struct ta_data {
    MPI_Count count;
    MPI_Datatype type;
    const void *counts; /* if not NULL, one for each rank instead of count */
    size_t count_bytes;
    const MPI_Datatype *types; /* likewise */
};

#define SAME(n, t) (&(struct ta_data){.count = (n), .type = (t)})
#define EACH(n, t) (&(struct ta_data){1, (t), (n), sizeof(*(n)), NULL})
#define MIXED(n, t)                                                            \
    (&(struct ta_data){1, MPI_DATATYPE_NULL, (n), sizeof(*(n)), (t)})

void ta_count_barrier(struct ta_call *call, MPI_Comm handle);
void ta_count_bcast(struct ta_call *call, MPI_Comm handle, int root,
                    const struct ta_data *data);
void ta_count_reduce(struct ta_call *call, MPI_Comm handle, int root,
                     const struct ta_data *data);
void ta_count_allreduce(struct ta_call *call, MPI_Comm handle,
                        const struct ta_data *data);
void ta_count_scan(struct ta_call *call, MPI_Comm handle,
                   const struct ta_data *data);
void ta_count_reduce_scatter(struct ta_call *call, MPI_Comm handle,
                             const struct ta_data *received);
void ta_count_gather(struct ta_call *call, MPI_Comm handle, int root,
                     const struct ta_data *sent,
                     const struct ta_data *received);
void ta_count_gatherv(struct ta_call *call, MPI_Comm handle, int root,
                      const struct ta_data *sent);
void ta_count_scatter(struct ta_call *call, MPI_Comm handle, int root,
                      const struct ta_data *sent,
                      const struct ta_data *received);
void ta_count_scatterv(struct ta_call *call, MPI_Comm handle, int root,
                       const struct ta_data *sent);
void ta_count_allgather(struct ta_call *call, MPI_Comm handle,
                        const struct ta_data *sent,
                        const struct ta_data *received);
void ta_count_alltoall(struct ta_call *call, MPI_Comm handle,
                       const struct ta_data *sent);
void ta_count_neighbours(struct ta_call *call, MPI_Comm handle,
                         const struct ta_data *sent);

/* After any of them, if it was the blocking form. */
void ta_count_meeting(MPI_Comm handle);

#endif
