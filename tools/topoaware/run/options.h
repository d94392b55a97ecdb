/* options.h - the options of `topoaware run`, and what the job adds to them. */
#ifndef TA_TOOL_RUN_OPTIONS_H
#define TA_TOOL_RUN_OPTIONS_H

#include "tools/topoaware/run/launch.h"

/* Start from all zeros. */
struct run_options {
    const char *profile;
    const char *algorithm;
    const char *objective;
    const char *effort;
    const char *pin;
    const char *move;
    const char *learn;
    const char *time_limit;
    const char *machine;
    const char *socket;
    bool quiet;
};

/* Fill what is NULL from the plugin's variables and the job's options. */
void run_options_inherit(struct run_options *options);

/* Set those variables, for an srun that is left to the plugin. */
void run_options_hand_on(const struct run_options *options,
                         struct launch *launch);

/* Fails at a wrong value. limit_s is for all that comes before the launch. */
int run_options_check(const struct run_options *options, double *limit_s,
                      struct ta_error *err);

#endif
