/* combine_phases.h - the half of ta_profile_combine() that is not matrices. */
#ifndef TA_PROFILE_COMBINE_PHASES_H
#define TA_PROFILE_COMBINE_PHASES_H

#include "lib/profile/combine.h"

/* Give whole, which has none yet, the parts' phases and loads. The matrices of
 * kinds that get exchanges are replaced by their sums. */
int ta_combine_phases(struct ta_profile *whole, const struct ta_part *parts,
                      size_t count, enum ta_combination how,
                      struct ta_error *err);

#endif
