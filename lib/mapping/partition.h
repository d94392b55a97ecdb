/* partition.h - split a graph into parts of exact sizes. */
#ifndef TA_MAPPING_PARTITION_H
#define TA_MAPPING_PARTITION_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/graph.h"

/* Write each vertex's part to part_of, cutting little weight. Part p gets
 * exactly sizes[p] vertices, and the sizes add up to the graph's. It knows no
 * machine. Past the deadline it finishes quickly with a poorer cut. */
int ta_partition(const struct ta_graph *graph, const uint32_t *sizes,
                 uint32_t parts, uint64_t seed, double deadline_s,
                 uint32_t *part_of, struct ta_error *err);

#endif
