#include "lib/profile/pinning.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/placement/ranks.h"

static uint32_t rank_bound(const struct ta_profile *profile)
{
    return profile->ranks ? profile->ranks : TA_MAX_RANKS;
}

/* Add the marked ranks to the pins, and free pinned. */
static int take_marks(struct ta_profile *profile, bool *pinned,
                      struct ta_error *err)
{
    uint32_t count = 0;

    ta_profile_mark_pins(profile, pinned);
    for (uint32_t r = 0; r < rank_bound(profile); r++)
        count += pinned[r];
    uint32_t *pins = ta_alloc(count, sizeof(*pins), err);

    if (pins) {
        free(profile->pins);
        profile->pins = pins;
        profile->pin_count = 0;
        for (uint32_t r = 0; profile->pin_count < count; r++)
            if (pinned[r])
                pins[profile->pin_count++] = r;
    }
    free(pinned);
    return pins ? 0 : -1;
}

int ta_profile_pin(struct ta_profile *profile, const char *list,
                   struct ta_error *err)
{
    bool *pinned = ta_alloc(rank_bound(profile), sizeof(*pinned), err);

    if (pinned && !ta_ranks_mark(list, rank_bound(profile), pinned, err))
        return take_marks(profile, pinned, err);
    free(pinned);
    return -1;
}

int ta_profile_pin_like(struct ta_profile *profile,
                        const struct ta_profile *other, uint32_t offset,
                        struct ta_error *err)
{
    if (!other->pin_count)
        return 0;
    bool *pinned = ta_alloc(rank_bound(profile), sizeof(*pinned), err);

    if (!pinned)
        return -1;
    ta_profile_mark_pins(other, pinned + offset);
    return take_marks(profile, pinned, err);
}
