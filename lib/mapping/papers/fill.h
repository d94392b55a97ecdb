/* fill.h - place a sequence of ranks on a sequence of nodes. */
#ifndef TA_MAPPING_PAPERS_FILL_H
#define TA_MAPPING_PAPERS_FILL_H

#include <stdint.h>

#include "lib/mapping/algorithm.h"

/* The numbers from 0 to count - 1. Release them with free(). */
uint32_t *ta_fill_sequence(uint32_t count, struct ta_error *err);

/* Give each of nodes in turn its count of the next ranks, in run->node_of.
 * Both are permutations; NULL stands for ascending order. */
void ta_fill_nodes(struct ta_run *run, const uint32_t *ranks,
                   const uint32_t *nodes);

#endif
