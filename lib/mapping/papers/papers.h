/* papers.h - the methods of four papers; docs/papers.md describes each. */
#ifndef TA_MAPPING_PAPERS_PAPERS_H
#define TA_MAPPING_PAPERS_PAPERS_H

#include "lib/mapping/algorithm.h"

extern const struct ta_algorithm ta_algorithm_block;
extern const struct ta_algorithm ta_algorithm_cyclic;
extern const struct ta_algorithm ta_algorithm_random;
extern const struct ta_algorithm ta_algorithm_greedy;
extern const struct ta_algorithm ta_algorithm_greedy_wh;
extern const struct ta_algorithm ta_algorithm_greedy_mc;
extern const struct ta_algorithm ta_algorithm_greedy_mmc;
extern const struct ta_algorithm ta_algorithm_spectral0;
extern const struct ta_algorithm ta_algorithm_spectral1;
extern const struct ta_algorithm ta_algorithm_rcm;
extern const struct ta_algorithm ta_algorithm_njtree0;
extern const struct ta_algorithm ta_algorithm_njtree1;
extern const struct ta_algorithm ta_algorithm_setmatch;
extern const struct ta_algorithm ta_algorithm_mpipp;
extern const struct ta_algorithm ta_algorithm_blocked_node;
extern const struct ta_algorithm ta_algorithm_blocked_drawer;
extern const struct ta_algorithm ta_algorithm_blocked_supernode;
extern const struct ta_algorithm ta_algorithm_random_node;
extern const struct ta_algorithm ta_algorithm_random_drawer;

#endif
