/* map.h - find a placement: the front door of every algorithm. */
#ifndef TA_MAPPING_MAP_H
#define TA_MAPPING_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/cost/accept.h"
#include "lib/mapping/problem.h"
#include "lib/slurm/pmi_map.h"

enum ta_effort {
    TA_EFFORT_NORMAL,
    TA_EFFORT_FAST,
    TA_EFFORT_BEST,
};

/* What may move. With nodes, the ranks that share a node in the initial
 * placement stay together, and go to a node of the same count. */
enum ta_move {
    TA_MOVE_RANKS,
    TA_MOVE_NODES,
};

struct ta_time_model;

/* Start from ta_map_defaults(). */
struct ta_map_options {
    const char *algorithm;
    enum ta_objective objective;
    enum ta_effort effort;
    unsigned threads;
    uint64_t seed;
    double deadline_s; /* as in clock.h */
    /* Scotch cannot be interrupted, so a call that has begun may overrun the
     * deadline. With this it is left running on a thread instead, which only a
     * program that soon exits can afford. */
    bool abandon_scotch;
    enum ta_move move;
    /* With bytes, auto searches only among orders with so short a map. That is
     * a poorer search, so leave this to ta_map_pmi_limited(). */
    struct ta_pmi_budget within;
    const struct ta_time_model *time_model; /* for TA_OBJECTIVE_TIME */
    /* Settings of a named algorithm, as "KEY=VALUE,KEY=VALUE", or NULL. */
    const char *settings;

    /* Any may be NULL. They are called one at a time, from any thread.
     * better gets each placement that beats all before it, and candidate
     * each that auto scores, with a number that no thread count changes. */
    void (*better)(void *context, const uint32_t *node_of,
                   const struct ta_score *score);
    void (*candidate)(void *context, const uint32_t *node_of, uint64_t serial);
    void (*progress)(void *context, double fraction_done);
    void *context;
};

/* auto, balanced, normal effort, ranks free to move, one thread, seed 0 and no
 * deadline. */
struct ta_map_options ta_map_defaults(void);

struct ta_map_result {
    struct ta_score before; /* of the initial placement */
    struct ta_score after;
    bool cut_short; /* by the deadline, so another run may differ */
};

/* Write a placement to node_of. It keeps each node's count and every pin.
 * auto's is never worse than the initial one in its objective, and equals it
 * on a tie. A named algorithm's is its own, good or bad; one that does not
 * apply to the problem fails with TA_EUNSUPPORTED and says what it needs.
 * With TA_MOVE_NODES, it sees each node's ranks as one rank. */
int ta_map(const struct ta_problem *problem,
           const struct ta_map_options *options, uint32_t *node_of,
           struct ta_map_result *result, struct ta_error *err);

/* The options' move, but whole nodes where auto must not part them. */
enum ta_move ta_map_move(const struct ta_problem *problem,
                         const struct ta_map_options *options);

/* The names that users type. A wrong one is TA_EINPUT and lists the rest. */
int ta_effort_parse(const char *name, enum ta_effort *effort,
                    struct ta_error *err);
int ta_move_parse(const char *name, enum ta_move *move, struct ta_error *err);
const char *ta_effort_name(enum ta_effort effort);
const char *ta_move_name(enum ta_move move);

#endif
