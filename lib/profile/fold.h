/* fold.h - a profile of GPUs, for a step whose tasks each drive several. */
#ifndef TA_PROFILE_FOLD_H
#define TA_PROFILE_FOLD_H

#include "lib/profile/profile.h"

/* A new profile with the bytes between the tasks, each of which has equally
 * many consecutive ranks. tasks must divide the profile's ranks. */
struct ta_profile *ta_profile_fold(const struct ta_profile *profile,
                                   uint32_t tasks, struct ta_error *err);

#endif
