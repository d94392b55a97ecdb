/* combine.h - one profile from several. */
#ifndef TA_PROFILE_COMBINE_H
#define TA_PROFILE_COMBINE_H

#include <stddef.h>

#include "lib/profile/profile.h"

enum ta_combination {
    TA_COMBINE_SUM,          /* phases of one program, on the same ranks */
    TA_COMBINE_SIDE_BY_SIDE, /* coupled programs, numbered one after another */
};

struct ta_part {
    const char *name; /* for messages */
    struct ta_profile *profile;
    double weight;
};

/* Kinds stay apart, each multiplied by its own weight and its part's. The
 * result has every part's pins, and is partial if any part is.
 *
 * In a sum the parts' phases follow each other, and go round past
 * TA_MAX_PHASES. Side by side, those of the same number are one. Traffic of no
 * known phase stays so. A load that a part lacks counts as 0. */
struct ta_profile *ta_profile_combine(const struct ta_part *parts, size_t count,
                                      enum ta_combination how,
                                      struct ta_error *err);

#endif
