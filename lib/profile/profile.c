#include "lib/profile/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

const char *ta_kind_name(enum ta_kind kind)
{
    static const char *const names[TA_KINDS] = {"point-to-point", "collective",
                                                "one-sided", "file"};

    return names[kind];
}

struct ta_profile *ta_profile_create(uint32_t ranks, struct ta_error *err)
{
    if (ranks > TA_MAX_RANKS) {
        ta_error_set(err, TA_ELIMIT, "%u ranks; the limit is %d", ranks,
                     TA_MAX_RANKS);
        return NULL;
    }
    struct ta_profile *profile = ta_alloc(1, sizeof(*profile), err);

    if (!profile)
        return NULL;
    profile->ranks = ranks;
    for (unsigned k = 0; k < TA_KINDS; k++)
        profile->kind[k].weight = 1;
    return profile;
}

void ta_profile_destroy(struct ta_profile *profile)
{
    while (profile) {
        struct ta_profile *other = profile->other;

        for (unsigned k = 0; k < TA_KINDS; k++)
            ta_traffic_destroy(profile->kind[k].matrix);
        ta_phases_clear(&profile->phases);
        ta_rank_loads_clear(&profile->loads);
        free(profile->pins);
        free(profile->pattern);
        free(profile);
        profile = other;
    }
}

enum ta_kind ta_profile_calls_kind(const struct ta_profile *profile)
{
    return profile->pattern ? TA_KIND_POINT_TO_POINT : TA_KIND_COLLECTIVE;
}

int ta_profile_sum_exchanges(struct ta_profile *profile, struct ta_error *err)
{
    const struct ta_phases *phases = &profile->phases;

    for (unsigned k = 0; k < TA_KINDS; k++) {
        struct ta_builder builder;

        if (!ta_phases_have_kind(phases, k))
            continue;
        int status = ta_builder_init(&builder, profile->ranks, 0, err);

        for (uint32_t i = 0; !status && i < phases->exchange_count; i++)
            if (phases->exchange[i].kind == k)
                status = ta_builder_add_matrix(
                    &builder, phases->exchange[i].traffic, 0, 1, err);
        ta_traffic_destroy(profile->kind[k].matrix);
        profile->kind[k].matrix =
            status ? NULL : ta_builder_finish(&builder, err);
        ta_builder_clear(&builder);
        if (!profile->kind[k].matrix)
            return -1;
    }
    return 0;
}

int ta_profile_check_pins(const struct ta_profile *profile,
                          struct ta_error *err)
{
    for (uint32_t i = 0; profile->ranks && i < profile->pin_count; i++)
        if (profile->pins[i] >= profile->ranks)
            return TA_FAIL(err, TA_EINPUT,
                           "rank %u is pinned, but there are only %u ranks",
                           profile->pins[i], profile->ranks);
    return 0;
}

void ta_profile_mark_pins(const struct ta_profile *profile, bool *pinned)
{
    for (uint32_t i = 0; i < profile->pin_count; i++)
        pinned[profile->pins[i]] = true;
}
