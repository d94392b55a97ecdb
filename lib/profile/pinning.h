/* pinning.h - the ranks that a profile keeps on the node Slurm gave them. */
#ifndef TA_PROFILE_PINNING_H
#define TA_PROFILE_PINNING_H

#include "lib/profile/profile.h"

/* Add the ranks of a list such as "0,8-15" to the profile's pins, which end up
 * ascending and without repeats. */
int ta_profile_pin(struct ta_profile *profile, const char *list,
                   struct ta_error *err);

/* The same for the pins of another profile, moved up by offset. */
int ta_profile_pin_like(struct ta_profile *profile,
                        const struct ta_profile *other, uint32_t offset,
                        struct ta_error *err);

#endif
