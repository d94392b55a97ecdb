/* run.h - one launch in a better order: the plugin's work, done from outside.
 *
 * A rehearsal shows the launcher's own layout. topoaware-child gives the order,
 * as it does for the plugin. A second rehearsal shows that the launcher follows
 * it and binds as before. Whatever fails, the user's command runs as it is. */
#ifndef TA_TOOL_RUN_RUN_H
#define TA_TOOL_RUN_RUN_H

#include "lib/text/options.h"
#include "tools/topoaware/run/job.h"
#include "tools/topoaware/run/launchers.h"

/* Start from all zeros. What is NULL comes from the plugin's variables. */
struct run_options {
    const char *profile;
    const char *algorithm;
    const char *objective;
    const char *effort;
    const char *pin;
    const char *move;
    const char *time_limit;
    const char *machine;
    const char *socket;
    bool quiet;
    /* Where there is an order to apply, hand the launcher block order in the
     * same way, so that the two runs differ in nothing else. */
    bool block;
};

/* clang-format off */
#define RUN_OPTIONS(o)                                                         \
    {"profile", "PROFILE", "a registered name, a file or a pattern",           \
     .text = &(o)->profile},                                                   \
    {"machine", "FILE", "the network (default: mapd's, or Slurm's topology)",  \
     .text = &(o)->machine},                                                   \
    {"algorithm", "NAME", "auto, or an algorithm by name",                     \
     .text = &(o)->algorithm},                                                 \
    {"objective", "NAME", "balanced, hops, congestion or time",                \
     .text = &(o)->objective},                                                 \
    {"effort", "LEVEL", "fast, normal or best", .text = &(o)->effort},         \
    {"pin", "first|none", "whether rank 0 stays on its node (default: first)", \
     .text = &(o)->pin},                                                       \
    {"move", "ranks|nodes", "what may move (default: ranks, where safe)",      \
     .text = &(o)->move},                                                      \
    {"time-limit", "SECONDS", "for the search, and for each rehearsal",        \
     .text = &(o)->time_limit},                                                \
    {"socket", "PATH", "mapd's socket (default: " TA_DEFAULT_SOCKET ")",       \
     .text = &(o)->socket}
/* clang-format on */

struct run_result {
    int status;       /* the launcher's, as a shell gives it */
    bool interrupted; /* a signal came while it ran */
    double seconds;   /* from its start to its end */
    /* There was an order that the launcher follows. It was applied, unless
     * options.block was set. If there was none, why_not says why. */
    bool ordered;
    bool applied;
    struct ta_error why_not;
    struct ta_request request; /* with no nodes, if the launch was left alone */
    struct ta_answer answer;

    /* The request points into these, and into argv. */
    struct job job;
    struct command command;
    struct layout layout;
    struct ta_buffer nodes;
};

/* Fails at a wrong value among the options themselves. */
int run_check_options(const struct run_options *options, struct ta_error *err);

/* Print the line, run argv to its end, and leave a step record. It fails only
 * if the launcher cannot be started. This process's environment and signal mask
 * stay as they were. Clear the result whatever this returns. */
int run_launch(const struct run_options *options, char *const *argv,
               struct run_result *result, struct ta_error *err);
void run_result_clear(struct run_result *result);

#endif
