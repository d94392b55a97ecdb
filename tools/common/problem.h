/* problem.h - the options that state a mapping problem, and their loading. */
#ifndef TA_TOOL_PROBLEM_H
#define TA_TOOL_PROBLEM_H

#include <stdbool.h>

#include "lib/machine/machine.h"
#include "lib/mapping/map.h"
#include "lib/placement/placement.h"
#include "lib/profile/profile.h"
#include "tools/common/cli.h"

/* Start from all zeros. */
struct problem_args {
    const char *profile;
    const char *machine;
    struct ta_machine_options machine_options;
    const char *hostfile;
    const char *nodes;
    const char *tasks_per_node;
};

/* Rows for a table of options. */
/* clang-format off */
#define PROFILE_OPTION(args)                                                   \
    {"profile", "P", "a registered name, a file, or a pattern such as "        \
     "stencil:8x8x8 (default: $TOPOAWARE_PROFILE)", .text = &(args)->profile}
#define MACHINE_READING_OPTIONS(options)                                       \
    {"topology", "NAME", "which topology, where there are several",            \
     .text = &(options)->topology},                                            \
    {"routing", "KIND", "direct, indirect or adaptive, on a dragonfly",        \
     .text = &(options)->routing},                                             \
    {"assume", "KEY=VALUE,...", "what the machine's file does not say, such "  \
     "as node_bandwidth=25", .text = &(options)->assume}
#define MACHINE_OPTIONS(args)                                                  \
    {"machine", "FILE", "the network, in any supported format; or slurm (the " \
     "default in a Slurm job), or none", .text = &(args)->machine},            \
    MACHINE_READING_OPTIONS(&(args)->machine_options)
#define PROBLEM_OPTIONS(args)                                                  \
    PROFILE_OPTION(args),                                                      \
    MACHINE_OPTIONS(args),                                                     \
    {"hostfile", "FILE", "a placement: a host a line, line i for rank i, or "  \
     "any other format that map writes", .text = &(args)->hostfile},           \
    {"nodes", "LIST", "the job's nodes, as a Slurm hostlist (default in a "    \
     "Slurm job: its nodes)", .text = &(args)->nodes},                         \
    {"tasks-per-node", "COUNTS", "one number for all nodes, or a list such "   \
     "as 32(x3),16 (default: spread evenly)", .text = &(args)->tasks_per_node}
/* clang-format on */

struct problem {
    const char *profile_name; /* as the user gave it */
    struct ta_profile *profile;
    struct ta_machine *machine;     /* NULL where there is no topology */
    struct ta_placement *placement; /* as given, or block order */
    const char **node_names;
    struct ta_problem *view; /* of the above, for ta_map() */
};

/* These print their own errors and warnings, and return an exit status. Start
 * problem from all zeros, and clear it afterwards whatever they return. */

/* Load everything. */
int problem_load(const struct problem_args *args, struct problem *problem);

/* The same in three steps. The first reads the profile only if nothing else
 * gives the count of ranks. The second fills the rest, but for view's judge. */
int problem_load_baseline(const struct problem_args *args,
                          struct problem *problem);
int problem_load_unpriced(const struct problem_args *args,
                          struct problem *problem);
int problem_price(struct problem *problem);

/* Fill only profile_name and profile. ranks is the count that a
 * pattern without a size takes, or 0 if it is not known. */
int problem_load_profile(const struct problem_args *args, uint32_t ranks,
                         struct problem *problem);

/* Fill only machine. */
int problem_load_machine(const struct problem_args *args,
                         struct problem *problem);

/* Read another placement of the loaded problem's ranks on its nodes. */
int problem_load_rival(const struct problem *problem, const char *path,
                       struct ta_placement **rival);

void problem_clear(struct problem *problem);

#endif
