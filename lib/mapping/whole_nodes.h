/* whole_nodes.h - TA_MOVE_NODES for algorithms that know only ranks. */
#ifndef TA_MAPPING_WHOLE_NODES_H
#define TA_MAPPING_WHOLE_NODES_H

#include "lib/mapping/algorithm.h"

/* Run the algorithm that run->options names with each node's ranks as one
 * rank. Those that it puts on a node of another count go to a free node of
 * their own count. The pins are kept. */
int ta_whole_nodes_run(struct ta_run *run, struct ta_error *err);

/* Write topology order with each node's ranks together, and the pins kept. */
int ta_whole_nodes_sort(const struct ta_run *run, uint32_t *node_of,
                        struct ta_error *err);

/* The nodes that one run of the traffic's `together` ranks fills, or a whole
 * number of such runs. 1 unless all hold equally many consecutive ranks. */
uint32_t ta_whole_nodes_span(const struct ta_run *run);

/* Fails if run->node_of parts two ranks that began on one node. */
int ta_whole_nodes_check(const struct ta_run *run, struct ta_error *err);

#endif
