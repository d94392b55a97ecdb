/* common.h - small steps that many of the papers' methods take. */
#ifndef TA_MAPPING_PAPERS_COMMON_H
#define TA_MAPPING_PAPERS_COMMON_H

#include <stdint.h>

#include "lib/mapping/algorithm.h"

/* The numbers from 0 to count - 1. Release them with free(). */
uint32_t *ta_indices_create(uint32_t count, struct ta_error *err);

/* Sort by ascending key[item]. Ties keep their order. */
int ta_indices_sort(uint32_t *items, uint32_t count, const double *key,
                    struct ta_error *err);

/* Give each of nodes in turn its count of the next ranks, in run->node_of.
 * Both are permutations; NULL stands for ascending order. */
void ta_run_fill(struct ta_run *run, const uint32_t *ranks,
                 const uint32_t *nodes);

#endif
