/* mapping.h - the options that steer the mapper, and a run with progress. */
#ifndef TA_TOOL_MAPPING_H
#define TA_TOOL_MAPPING_H

#include <stdint.h>

#include "lib/base/limits.h"
#include "lib/mapping/map.h"
#include "tools/common/problem.h"

/* Start from all zeros. */
struct mapping_args {
    const char *algorithm;
    const char *objective;
    const char *effort;
    const char *move;
    double time_limit_s; /* 0 for none */
    unsigned threads;    /* 0 for the default */
    uint64_t seed;
    const char *pin;
    struct ta_option_list settings;
    char joined_settings[1024]; /* the options borrow it */
};

/* Rows for a table of options. SEARCH_OPTIONS leaves out --algorithm. */
/* clang-format off */
#define SEARCH_OPTIONS(args)                                                   \
    {"objective", "NAME", "balanced (default), hops, congestion or time",      \
     .text = &(args)->objective},                                              \
    {"effort", "LEVEL", "fast, normal (default) or best",                      \
     .text = &(args)->effort},                                                 \
    {"move", "WHAT", "ranks, or only whole nodes", .text = &(args)->move},     \
    {"time-limit", "SECONDS", "then take the best so far (default: none)",     \
     .real = &(args)->time_limit_s, .min = 1e-6},                              \
    {"threads", "N", "changes the time taken, never the result (default: the " \
     "CPUs at hand, at most 8)", .count = &(args)->threads, .min = 1,          \
     .max = TA_MAX_THREADS},                                                   \
    {"seed", "N", "for random choices (default: 0)", .number = &(args)->seed}, \
    {"pin", "RANKS", "ranks that stay on their node, such as 0,8-15",          \
     .text = &(args)->pin},                                                    \
    {"set", "KEY=VALUE", "a setting of the algorithm; may be repeated",        \
     .list = &(args)->settings}
#define MAPPING_OPTIONS(args)                                                  \
    {"algorithm", "NAME", "auto (default), or another by name",                \
     .text = &(args)->algorithm},                                              \
    SEARCH_OPTIONS(args)
/* clang-format on */

/* These two print their own errors, and return an exit status. */

/* Check the options and fill *options. Call it first: the time limit starts
 * here, and a typing error is reported before any file is read. */
int mapping_options(struct mapping_args *args, struct ta_map_options *options);

/* Apply what needs the loaded problem: the pins and the time model. */
int mapping_prepare(const struct mapping_args *args, struct problem *problem,
                    struct ta_map_options *options);

/* For an order that goes to a launcher: without --move, move only whole nodes
 * where more could give the job wrong data, and say so. */
void mapping_keep_safe(const struct mapping_args *args,
                       const struct problem *problem,
                       struct ta_map_options *options);

struct mapping_progress {
    double start_s;
    double next_s;
    bool shown;
};

/* Make options show progress if stderr is a terminal and the run is long; and
 * wipe the display afterwards. */
void mapping_watch(struct mapping_progress *progress,
                   struct ta_map_options *options);
void mapping_unwatch(const struct mapping_progress *progress);

/* ta_map() between those two. */
int mapping_run(const struct problem *problem,
                const struct ta_map_options *options, uint32_t *node_of,
                struct ta_map_result *result, struct ta_error *err);

#endif
