/* pmi_map.h - the text by which Slurm tells MPI which ranks share a node.
 *
 * It reads "(vector,(NODE,NODES,RANKS),...)": each triple gives the next
 * RANKS ranks to each of NODES nodes in turn, from node number NODE on. The
 * functions here agree byte for byte with Slurm's mpi/pmix, and with mpi/pmi2
 * under a plane distribution. node_of gives each rank's node, by its position
 * in the step's node list. */
#ifndef TA_SLURM_PMI_MAP_H
#define TA_SLURM_PMI_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"

/* The longest maps that work, without the NUL. Under pmi2 a map must fit
 * MPICH's line of 1,024 bytes, with the reply around it. Under pmix it must
 * fit one environment string of 128 KiB, with the variable's name. */
#define TA_PMI2_MAP_BYTES 990
#define TA_PMIX_MAP_BYTES 131046

struct ta_pmi_budget {
    size_t bytes; /* of the longest map; 0 allows any */
    /* The map may number the nodes by their first ranks. Then exchanging whole
     * nodes never makes it longer. */
    bool renumbers;
};

/* What the plugin can do under a value of srun's --mpi. A client of pmi2 learns
 * from the map only which ranks share a node, but mpi/pmix also finds the
 * nodes' names by it. */
struct ta_pmi_budget ta_pmi_budget_of(const char *type);

/* Number the nodes, which are below `nodes`, in order of their first ranks. */
int ta_pmi_map_renumber(uint32_t *node_of, size_t ranks, uint32_t nodes,
                        struct ta_error *err);

/* Set *bytes to the length of the shortest map that the budget allows. */
int ta_pmi_map_measure(struct ta_pmi_budget budget, const uint32_t *node_of,
                       size_t ranks, uint32_t nodes, size_t *bytes,
                       struct ta_error *err);

size_t ta_pmi_map_length(const uint32_t *node_of, size_t ranks);

/* Append the map to out. */
void ta_pmi_map_write(const uint32_t *node_of, size_t ranks,
                      struct ta_buffer *out);

#endif
