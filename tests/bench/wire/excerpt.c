/* excerpt PROFILE OPERATION alone|halo: print a recorded profile without its
 * other collectives, and for "alone" without its point-to-point messages. One
 * recording then serves many cases. */
#include <stdio.h>
#include <string.h>

#include "lib/profile/load.h"
#include "lib/profile/stored.h"

static void keep_calls(struct ta_phases *phases, const char *operation)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < phases->calls_count; i++)
        if (!strcmp(ta_operation_name(phases->calls[i].operation), operation))
            phases->calls[kept++] = phases->calls[i];
    phases->calls_count = kept;
}

static void drop_kind(struct ta_profile *profile, enum ta_kind kind)
{
    struct ta_phases *phases = &profile->phases;
    uint32_t kept = 0;

    for (uint32_t i = 0; i < phases->exchange_count; i++) {
        if (phases->exchange[i].kind == kind)
            ta_traffic_destroy(phases->exchange[i].traffic);
        else
            phases->exchange[kept++] = phases->exchange[i];
    }
    phases->exchange_count = kept;
    ta_traffic_destroy(profile->kind[kind].matrix);
    profile->kind[kind] = (struct ta_kind_traffic){.weight = 1};
}

static int keep_root_pairs(struct ta_traffic **traffic, bool inward,
                           struct ta_error *err)
{
    const struct ta_traffic *all = *traffic;
    struct ta_builder builder;
    int status = ta_builder_init(&builder, all->ranks, 0, err);

    for (uint32_t r = 0; r < all->ranks; r++)
        for (size_t e = all->first[r]; !status && e < all->first[r + 1]; e++)
            if ((inward ? all->peer[e] : r) == 0)
                status =
                    ta_builder_add(&builder, r, all->peer[e], all->bytes[e],
                                   ta_traffic_messages(all, e), err);
    ta_traffic_destroy(*traffic);
    *traffic = status ? NULL : ta_builder_finish(&builder, err);
    ta_builder_clear(&builder);
    return *traffic ? 0 : -1;
}

static int keep_rooted(struct ta_profile *profile, bool inward,
                       struct ta_error *err)
{
    struct ta_phases *phases = &profile->phases;

    for (uint32_t i = 0; i < phases->exchange_count; i++)
        if (phases->exchange[i].kind == TA_KIND_COLLECTIVE &&
            keep_root_pairs(&phases->exchange[i].traffic, inward, err))
            return -1;
    return ta_profile_sum_exchanges(profile, err);
}

static int cut(struct ta_profile *profile, const char *operation, bool alone,
               struct ta_error *err)
{
    bool gathers = !strcmp(operation, "Gatherv");

    keep_calls(&profile->phases, operation);
    /* A small Alltoallv is recorded as its messages. So are a Gatherv and a
     * Scatterv, which have those of it to or from rank 0. */
    if (gathers || !strcmp(operation, "Scatterv")) {
        if (keep_rooted(profile, gathers, err))
            return -1;
    } else if (strcmp(operation, ta_operation_name(TA_OP_ALLTOALLV)) != 0) {
        drop_kind(profile, TA_KIND_COLLECTIVE);
    }
    if (alone)
        drop_kind(profile, TA_KIND_POINT_TO_POINT);
    if (!profile->phases.calls_count &&
        !profile->kind[TA_KIND_COLLECTIVE].matrix)
        return TA_FAIL(err, TA_EINPUT, "the profile has no %s", operation);
    return 0;
}

int main(int argc, char **argv)
{
    struct ta_buffer out = {0};
    struct ta_error err;

    if (argc != 4) {
        fputs("usage: excerpt PROFILE OPERATION alone|halo\n", stderr);
        return 2;
    }
    struct ta_profile *profile = ta_profile_load(argv[1], 0, NULL, &err);
    bool failed = !profile ||
                  cut(profile, argv[2], !strcmp(argv[3], "alone"), &err) ||
                  ta_stored_encode(profile, &out, &err);

    if (failed)
        fprintf(stderr, "excerpt: %s\n", err.message);
    else
        fwrite(out.data, 1, out.size, stdout);
    ta_buffer_clear(&out);
    ta_profile_destroy(profile);
    return failed || fflush(stdout);
}
