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

static int cut(struct ta_profile *profile, const char *operation, bool alone,
               struct ta_error *err)
{
    keep_calls(&profile->phases, operation);
    /* A small Alltoallv is recorded as its messages. */
    if (strcmp(operation, ta_operation_name(TA_OP_ALLTOALLV)) != 0)
        drop_kind(profile, TA_KIND_COLLECTIVE);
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
