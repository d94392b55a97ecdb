/* papers.h - the methods of four papers; docs/papers.md describes each. */
#ifndef TA_MAPPING_PAPERS_PAPERS_H
#define TA_MAPPING_PAPERS_PAPERS_H

#include "lib/mapping/algorithm.h"

extern const struct ta_algorithm ta_algorithm_block;
extern const struct ta_algorithm ta_algorithm_cyclic;
extern const struct ta_algorithm ta_algorithm_random;

#endif
