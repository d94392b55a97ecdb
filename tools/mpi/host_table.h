/* host_table.h - where the processes run, and what they must agree on. */
#ifndef TA_MPI_HOST_TABLE_H
#define TA_MPI_HOST_TABLE_H

#include <stddef.h>

#include "lib/placement/placement.h"

/* Every process calls this. Process 0 gets each process's node, with the nodes
 * in Slurm's order, and the others get NULL. */
struct ta_placement *host_table_gather(void);

/* A process cannot back out of what the others have begun, so these end the
 * job with a message. */
_Noreturn void world_fail(const struct ta_error *err);
void *world_alloc(size_t count, size_t size);

#endif
