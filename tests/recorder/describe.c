/* describe PROFILE: its phases and loads, as lines that a test can compare. */
#include <inttypes.h>
#include <stdio.h>

#include "lib/profile/load.h"

static void print_exchange(const struct ta_exchange *exchange)
{
    const struct ta_traffic *traffic = exchange->traffic;
    uint64_t bytes = 0;

    for (size_t e = 0; e < traffic->first[traffic->ranks]; e++)
        bytes += traffic->bytes[e];
    printf("%u turn %u %s%s: %zu pairs, %" PRIu64 " B\n", exchange->phase,
           exchange->turn, ta_kind_name(exchange->kind),
           exchange->relayed ? " relayed" : "", traffic->first[traffic->ranks],
           bytes);
}

static void print_calls(const struct ta_phases *phases,
                        const struct ta_calls *calls)
{
    static const char *const marks[TA_MEMBERSHIPS] = {"", " maybe a node",
                                                      " a node"};
    const struct ta_communicator *group =
        &phases->communicator[calls->communicator];

    printf("%u calls %" PRIu64 " %s of %" PRIu64 " B, root %u, on",
           calls->phase, calls->count, ta_operation_name(calls->operation),
           calls->bytes, calls->root);
    for (uint32_t i = 0; i < group->size && i < 4; i++)
        printf(" %u", group->member[i]);
    printf("%s\n", marks[group->membership]);
}

static void print_loads(const struct ta_profile *profile)
{
    const struct ta_rank_loads *loads = &profile->loads;

    for (uint32_t r = 0; loads->role && r < profile->ranks; r++)
        printf("rank %u %u %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", r,
               loads->role[r], loads->use[TA_RESOURCE_MEMORY][r],
               loads->use[TA_RESOURCE_COMPUTE][r],
               loads->use[TA_RESOURCE_FILES][r]);
}

int main(int argc, char **argv)
{
    struct ta_error err = {.message = "usage: describe PROFILE"};
    struct ta_profile *profile =
        argc == 2 ? ta_profile_load(argv[1], 0, NULL, &err) : NULL;

    if (!profile) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    const struct ta_phases *phases = &profile->phases;

    for (uint32_t i = 0; i < phases->exchange_count; i++)
        print_exchange(&phases->exchange[i]);
    for (uint32_t i = 0; i < phases->calls_count; i++)
        print_calls(phases, &phases->calls[i]);
    print_loads(profile);
    ta_profile_destroy(profile);
    return 0;
}
