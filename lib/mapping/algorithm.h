/* algorithm.h - what an algorithm provides, and the table of them. */
#ifndef TA_MAPPING_ALGORITHM_H
#define TA_MAPPING_ALGORITHM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/mapping/map.h"

/* One run of an algorithm, on a problem that has been checked. */
struct ta_run {
    const struct ta_problem *problem;
    const struct ta_map_options *options;
    const uint32_t *slots; /* each node's count of ranks */
    struct ta_score before;
    /* Starts as the initial placement, and must end with the same counts.
     * ta_map() moves pinned ranks back afterwards. */
    uint32_t *node_of;
    bool cut_short; /* set it when the deadline ends the work early */
    /* An algorithm that keeps the pins and has scored its answer may say so. */
    bool scored;
    struct ta_score after;
};

struct ta_algorithm {
    const char *name;
    const char *summary; /* one line, for --help */
    int (*run)(struct ta_run *run, struct ta_error *err);
};

/* The algorithms in turn; NULL past the last. */
const struct ta_algorithm *ta_algorithm_at(size_t index);

/* An unknown name is TA_EINPUT and lists the known ones. */
const struct ta_algorithm *ta_algorithm_find(const char *name,
                                             struct ta_error *err);

/* A row for each algorithm, whose file defines ta_algorithm_NAME. */
#define TA_ALGORITHMS(X)                                                       \
    X(auto)                                                                    \
    X(block)                                                                   \
    X(topology)                                                                \
    X(cyclic)                                                                  \
    X(random)                                                                  \
    X(scotch)                                                                  \
    X(greedy)                                                                  \
    X(greedy_wh)                                                               \
    X(greedy_mc)                                                               \
    X(greedy_mmc)                                                              \
    X(spectral0)                                                               \
    X(spectral1)                                                               \
    X(rcm)                                                                     \
    X(njtree0)                                                                 \
    X(njtree1)                                                                 \
    X(setmatch)                                                                \
    X(mpipp)                                                                   \
    X(blocked_node)                                                            \
    X(blocked_drawer)                                                          \
    X(blocked_supernode)                                                       \
    X(random_node)                                                             \
    X(random_drawer)

#define TA_DECLARE(name) extern const struct ta_algorithm ta_algorithm_##name;
TA_ALGORITHMS(TA_DECLARE)
#undef TA_DECLARE

/* Has the deadline passed? A yes marks the run as cut short. */
bool ta_run_expired(struct ta_run *run);

/* Make a placement the run's, and tell of it, if its score is the better. */
void ta_run_offer(struct ta_run *run, const uint32_t *node_of,
                  const struct ta_score *score);

/* 1 if a placement's PMI map is within the run's budget, 0 if not, and -1 on
 * failure. */
int ta_run_fits(const struct ta_run *run, const uint32_t *node_of,
                struct ta_error *err);

#endif
