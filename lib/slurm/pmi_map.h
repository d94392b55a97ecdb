/* pmi_map.h - the text by which Slurm tells MPI which ranks share a node.
 *
 * It reads "(vector,(NODE,NODES,RANKS),...)": each triple gives the next
 * RANKS ranks to each of NODES nodes in turn, from node number NODE on. The
 * functions here agree byte for byte with Slurm's mpi/pmix, and with mpi/pmi2
 * under a plane distribution. node_of gives each rank's node, by its position
 * in the step's node list. */
#ifndef TA_SLURM_PMI_MAP_H
#define TA_SLURM_PMI_MAP_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"

/* The longest maps that work, without the NUL. Under pmi2 a map must fit
 * MPICH's line of 1,024 bytes, with the reply around it. Under pmix it must
 * fit one environment string of 128 KiB, with the variable's name. */
#define TA_PMI2_MAP_BYTES 990
#define TA_PMIX_MAP_BYTES 131046

size_t ta_pmi_map_length(const uint32_t *node_of, size_t ranks);

/* Append the map to out. */
void ta_pmi_map_write(const uint32_t *node_of, size_t ranks,
                      struct ta_buffer *out);

#endif
