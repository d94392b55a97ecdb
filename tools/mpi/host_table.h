/* host_table.h - the node on which each process runs. */
#ifndef TA_MPI_HOST_TABLE_H
#define TA_MPI_HOST_TABLE_H

#include "lib/placement/placement.h"

/* Every process calls this. Process 0 gets each process's node, with the nodes
 * in Slurm's order, and the others get NULL. */
struct ta_placement *host_table_gather(void);

#endif
