/* encoding_private.h - what the two halves of the encoding share. */
#ifndef TA_PROFILE_ENCODING_PRIVATE_H
#define TA_PROFILE_ENCODING_PRIVATE_H

#include "lib/base/wire.h"
#include "lib/profile/profile.h"

/* Fills err, and returns -1. */
int ta_encoding_damaged(struct ta_error *err);

void ta_encoding_put_traffic(struct ta_buffer *out,
                             const struct ta_traffic *matrix);
struct ta_traffic *ta_encoding_take_traffic(struct ta_wire *in, uint32_t ranks,
                                            struct ta_error *err);

/* The contents of two sections. A failure to take one may leave a part of it
 * in the profile, for ta_profile_destroy(). */
void ta_encoding_put_phases(struct ta_buffer *out,
                            const struct ta_profile *profile);
int ta_encoding_take_phases(struct ta_wire *in, struct ta_profile *profile,
                            struct ta_error *err);
void ta_encoding_put_loads(struct ta_buffer *out,
                           const struct ta_profile *profile);
int ta_encoding_take_loads(struct ta_wire *in, struct ta_profile *profile,
                           struct ta_error *err);

#endif
