/* collective.h - the messages that one member of a collective call sends.
 *
 * A wrapper sees the call and not its messages, so these are a model: the
 * algorithms of Thakur, Rabenseifner and Gropp, "Optimization of collective
 * communication operations in MPICH" (2005). docs/recording.md states it.
 * A call that moves no data sends nothing, except for the barrier. */
#ifndef TA_RECORD_COLLECTIVE_H
#define TA_RECORD_COLLECTIVE_H

#include <stddef.h>
#include <stdint.h>

struct ta_member {
    uint32_t rank;
    uint32_t size;
    /* bytes is the sum over the messages. `to` is never rank. */
    void (*send)(void *context, uint32_t to, uint64_t bytes, uint64_t messages);
    void *context;
};

/* One block of data for each member: counts[i] units, or one if counts is
 * NULL. A count is a signed integer of count_bytes, which is 4 or 8. */
struct ta_blocks {
    uint64_t unit_bytes;
    const void *counts;
    size_t count_bytes;
};

uint64_t ta_blocks_bytes(const struct ta_blocks *blocks, uint32_t member);
uint64_t ta_blocks_total(const struct ta_blocks *blocks, uint32_t members);

void ta_collective_barrier(const struct ta_member *self);
void ta_collective_bcast(const struct ta_member *self, uint32_t root,
                         uint64_t bytes);
void ta_collective_reduce(const struct ta_member *self, uint32_t root,
                          uint64_t bytes);
void ta_collective_allreduce(const struct ta_member *self, uint64_t bytes);
void ta_collective_scan(const struct ta_member *self, uint64_t bytes);

/* For these three, bytes is the size of one member's block. */
void ta_collective_gather(const struct ta_member *self, uint32_t root,
                          uint64_t bytes);
void ta_collective_scatter(const struct ta_member *self, uint32_t root,
                           uint64_t bytes);
void ta_collective_alltoall(const struct ta_member *self, uint64_t bytes);

void ta_collective_allgather(const struct ta_member *self,
                             const struct ta_blocks *blocks);
void ta_collective_reduce_scatter(const struct ta_member *self,
                                  const struct ta_blocks *blocks);

/* Each block goes straight to its member. */
void ta_collective_direct(const struct ta_member *self,
                          const struct ta_blocks *blocks);

#endif
