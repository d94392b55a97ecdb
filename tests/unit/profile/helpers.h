/* helpers.h - what the tests of profiles share. */
#ifndef TA_TESTS_UNIT_PROFILE_HELPERS_H
#define TA_TESTS_UNIT_PROFILE_HELPERS_H

#include "lib/base/buffer.h"
#include "lib/profile/profile.h"
#include "tests/unit/runner.h"

/* Fails the test unless the text is a profile. */
struct ta_profile *parsed(const char *text, uint32_t ranks);

/* Fails the test unless the text is refused, with that part in the message. */
void check_refused(const char *text, const char *part);

/* "RANKS: FROM>TO:BYTES ...", with rows below `rows` only. The text lasts
 * until the next call. Destroys the profile. */
const char *traffic_of(struct ta_profile *profile, uint32_t rows);

#define ASSERT_HAS(text, part)                                                 \
    ck_assert_msg(strstr(text, part), "'%s' lacks '%s'", text, part)

#endif
