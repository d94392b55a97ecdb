/* greedy.h - greedy graph growing, on which the three refinements build. */
#ifndef TA_MAPPING_PAPERS_GREEDY_H
#define TA_MAPPING_PAPERS_GREEDY_H

#include <stdint.h>

#include "lib/mapping/papers/tasks.h"

struct ta_refinement {
    int (*refine)(struct ta_tasks *tasks, const struct ta_refinement *how,
                  struct ta_error *err);
    /* A pass must gain more than this part for another to follow; 0 where the
     * refinement has no passes. */
    double min_gain;
    uint32_t candidates; /* swaps tried for one task: the paper's delta */
};

#define TA_PAPER_CANDIDATES 8

/* Read the settings, partition, grow a mapping, and refine it. how holds the
 * defaults, or all zeros for no refinement. */
int ta_greedy_run(struct ta_run *run, struct ta_refinement how,
                  struct ta_error *err);

#endif
