/* world.h - all that replay and probe need of MPI. Only world.c includes
 * mpi.h, so only it is built once for each MPI. An MPI error ends the job. */
#ifndef TA_MPI_WORLD_H
#define TA_MPI_WORLD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/profile/collective.h"

void world_start(void);
void world_finish(void);

/* A process cannot back out of what the others have begun, so these end every
 * process with a message and exit status 1. */
_Noreturn void world_fail(const struct ta_error *err);
void *world_alloc(size_t count, size_t size);

uint32_t world_rank(void);
uint32_t world_size(void);
double world_seconds(void);
void world_barrier(void);
double world_max(double value);

/* Give everyone process 0's value. The others sleep while they wait, which
 * leaves their cores to its threads. */
uint64_t world_share(uint64_t value);

/* Give everyone process 0's bytes. */
void world_broadcast(void *bytes, size_t size);

/* Process 0's `all` has one item of size bytes for each process. */
void world_gather(const void *mine, void *all, size_t size);
void world_scatter(const void *all, void *mine, size_t size);

/* These block. A size is below 2 GiB. */
void world_send(uint32_t peer, const void *bytes, size_t size);
void world_receive(uint32_t peer, void *bytes, size_t size);

/* Messages under way together. */
struct world_batch;

/* Release it with free(). */
struct world_batch *world_batch_create(size_t capacity);
void world_batch_send(struct world_batch *batch, uint32_t peer,
                      const void *bytes, size_t size);
void world_batch_receive(struct world_batch *batch, uint32_t peer, void *bytes,
                         size_t size);
/* Wait for them all, which empties the batch. */
void world_batch_wait(struct world_batch *batch);

/* A communicator. */
struct world_group;

/* These processes alone call it, and are its members in this order. */
struct world_group *world_group_create(const uint32_t *processes,
                                       uint32_t count);
/* Accepts NULL. */
void world_group_destroy(struct world_group *group);
/* Each buffer has room for the call's size, or for all members' blocks. */
void world_group_call(struct world_group *group,
                      const struct ta_collective *call, const void *outgoing,
                      void *incoming);

#endif
