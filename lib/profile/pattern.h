/* pattern.h - traffic by rule, for users who know their code.
 * topoaware-profile(5) describes the rules and their options. */
#ifndef TA_PROFILE_PATTERN_H
#define TA_PROFILE_PATTERN_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/span.h"
#include "lib/graph/grid.h"
#include "lib/profile/dims.h"
#include "lib/profile/profile.h"
#include "lib/profile/training.h"

#define TA_PATTERNS                                                            \
    "stencil, multigrid, alltoall, multicast, tileio and training"

enum ta_rule {
    TA_RULE_STENCIL,
    TA_RULE_MULTIGRID,
    TA_RULE_ALLTOALL,
    TA_RULE_MULTICAST,
    TA_RULE_TILEIO,
    TA_RULE_TRAINING, /* it has no axes, and only options of its own */
};

/* For which rank counts open extents may be chosen. A placement for the wrong
 * grid is worse than none, so a code with a rule of its own needs a limit. */
enum ta_guess {
    TA_GUESS_ALWAYS,
    TA_GUESS_REGULAR, /* a power of two, or one that gives equal extents */
    TA_GUESS_NEVER,
};

struct ta_pattern {
    enum ta_rule rule;
    unsigned axes;
    uint32_t extent[TA_GRID_MAX_AXES]; /* 0 where the rank count decides */
    bool periodic[TA_GRID_MAX_AXES];
    double weight[TA_GRID_MAX_AXES];
    double diagonals; /* the factor for each further axis; 0 for none */
    bool first_fastest;
    enum ta_split split;
    bool split_stated;
    enum ta_guess guess;
    uint64_t bytes;
    uint32_t levels;
    uint32_t stride;
    uint32_t reach;
    uint32_t lines;
    uint32_t shuffle; /* a seed; 0 for none */
    struct ta_training training;
};

/* Does text start with a rule's name and a colon? */
bool ta_pattern_recognise(struct ta_span text);

/* Read the one-line form, such as "stencil:8x8x8,periodic=no". */
int ta_pattern_parse(struct ta_pattern *pattern, struct ta_span text,
                     struct ta_error *err);

/* Give a pattern other extents on the same axes, and change any options that
 * follow them: "4x6x8,periodic=no". */
int ta_pattern_adjust(struct ta_pattern *pattern, struct ta_span text,
                      struct ta_error *err);

/* A pattern piece by piece: the rule with its default options, then "dims"
 * if it has axes, then any other option. Training then needs
 * ta_training_check(). */
int ta_pattern_init(struct ta_pattern *pattern, struct ta_span rule,
                    struct ta_error *err);
int ta_pattern_set(struct ta_pattern *pattern, struct ta_span key,
                   struct ta_span value, struct ta_error *err);

/* Append the one-line form, without the options that have their default. */
void ta_pattern_format(const struct ta_pattern *pattern, struct ta_buffer *out);

/* The product of the extents: 0 if the pattern fits many rank counts. */
uint32_t ta_pattern_ranks(const struct ta_pattern *pattern);

/* A profile that holds the pattern, not yet expanded. */
struct ta_profile *ta_pattern_profile(const struct ta_pattern *pattern,
                                      struct ta_error *err);

/* Give a profile the matrix of its pattern. Open extents are chosen for the
 * profile's rank count, else for ranks; if both are 0, it stays unexpanded. */
int ta_pattern_expand(struct ta_profile *profile, uint32_t ranks,
                      struct ta_warnings *warnings, struct ta_error *err);

#endif
