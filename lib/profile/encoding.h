/* encoding.h - a profile as bytes, without its struct ta_about.
 * topoaware-profile(5) describes them. They need only the C library. */
#ifndef TA_PROFILE_ENCODING_H
#define TA_PROFILE_ENCODING_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/buffer.h"
#include "lib/profile/profile.h"

/* Append to out. Equal traffic gives equal bytes. A profile with a pattern is
 * encoded as that pattern, without its matrices and calls. */
int ta_profile_encode(const struct ta_profile *profile, struct ta_buffer *out,
                      struct ta_error *err);

/* Make one encoded profile the last of another's others. A failure leaves that
 * as it was. */
int ta_profile_encode_other(struct ta_buffer *encoded,
                            const struct ta_buffer *other,
                            struct ta_error *err);

bool ta_profile_is_encoded(const void *bytes, size_t size);

/* Leaves a pattern unexpanded: most callers want ta_profile_parse(). */
struct ta_profile *ta_profile_decode(const void *bytes, size_t size,
                                     struct ta_error *err);

#endif
