/* total.h - a profile as one matrix. Each collective call counts as the
 * messages of ta_schedule_usual(). */
#ifndef TA_PROFILE_TOTAL_H
#define TA_PROFILE_TOTAL_H

#include "lib/profile/profile.h"

/* The same as ta_profile_total(), but with every pair in the rows and no
 * cliques. It fails past TA_MAX_ENTRIES. */
struct ta_traffic *ta_profile_pairs(const struct ta_profile *profile,
                                    struct ta_error *err);

/* The same as ta_profile_total(), of one kind and without its weight. */
struct ta_traffic *ta_profile_kind_total(const struct ta_profile *profile,
                                         enum ta_kind kind,
                                         struct ta_error *err);

/* How many messages of the kind, its calls' too, are in each bin of sizes. */
void ta_profile_sizes(const struct ta_profile *profile, enum ta_kind kind,
                      uint64_t sizes[TA_SIZE_BINS]);

#endif
