#include "tests/unit/record/job.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/profile/encoding.h"
#include "lib/record/collector.h"
#include "lib/record/dump.h"

struct ta_tally *tally;
uint32_t ranks;
struct ta_profile *profile;
struct ta_warnings warnings;
size_t dump_bytes;

void start_job(uint32_t count)
{
    ranks = count;
    warnings = (struct ta_warnings){0};
    tally = ta_alloc(ranks, sizeof(*tally), NULL);
    for (uint32_t r = 0; r < ranks; r++)
        tally[r].rank = r;
}

struct ta_group *join(const uint32_t *member, uint32_t size, uint32_t i,
                      bool follows_nodes)
{
    struct ta_group_view view = {size, follows_nodes, {0}, i ? NULL : member};

    for (uint32_t s = 0; s < TA_GROUP_SAMPLE; s++)
        view.sample[s] = member[ta_group_sample_at(size, s)];
    return ta_tally_group(&tally[member[i]], &view);
}

struct team team_of(const uint32_t *member, uint32_t size, bool follows_nodes)
{
    struct team team = {0};

    for (uint32_t i = 0; i < size; i++)
        team.of[member[i]] = join(member, size, i, follows_nodes);
    return team;
}

struct team line(uint32_t first, uint32_t stride, uint32_t size)
{
    uint32_t member[MOST_RANKS] = {0};

    for (uint32_t i = 0; i < size; i++)
        member[i] = first + i * stride;
    return team_of(member, size, false);
}

void call(struct team team, enum ta_operation operation, uint32_t root,
          uint64_t bytes)
{
    for (uint32_t r = 0; r < ranks; r++) {
        if (!team.of[r])
            continue;
        team.of[r]->uses |= 1U << operation;
        ck_assert(!ta_epochs_call(&tally[r].epochs, team.of[r], operation, root,
                                  bytes, NULL));
    }
}

void end_epoch(void)
{
    for (uint32_t r = 0; r < ranks; r++)
        ck_assert(!ta_epochs_end(&tally[r].epochs, NULL));
}

void shift(uint32_t by, uint64_t bytes)
{
    for (uint32_t r = 0; r < ranks; r++)
        ta_tally_message(&tally[r], NULL, TA_CHANNEL_SEND, (r + by) % ranks,
                         bytes);
}

/* The profile must also be one that can be stored. */
const struct ta_phases *collect(uint32_t ranks_per_node)
{
    struct ta_collector *collector = ta_collector_create(NULL);
    struct ta_buffer dump = {0};
    struct ta_error err = {0};

    dump_bytes = 0;
    for (uint32_t r = 0; r < ranks; r++) {
        struct ta_buffer counts = {0};

        ta_tally_encode(&tally[r], &counts);
        ta_dump_encode(
            &(struct ta_snapshot){r, ranks, r, 1, counts.data, counts.size},
            &dump);
        ta_buffer_clear(&counts);
        if ((r + 1) % ranks_per_node && r + 1 < ranks)
            continue;
        ck_assert_msg(!ta_collector_add(collector, dump.data, dump.size, &err),
                      "%s", err.message);
        dump_bytes += dump.size;
        ta_buffer_clear(&dump);
    }
    struct ta_profile *made = ta_collector_finish(collector, &warnings, &err);

    ck_assert_msg(made, "%s", err.message);
    ck_assert(!ta_profile_encode(made, &dump, NULL));
    ta_profile_destroy(profile);
    profile = ta_profile_decode(dump.data, dump.size, &err);
    ck_assert_msg(profile, "%s", err.message);
    ta_buffer_clear(&dump);
    ta_profile_destroy(made);
    ta_collector_destroy(collector);
    return &profile->phases;
}

void end_job(void)
{
    for (uint32_t r = 0; r < ranks; r++)
        ta_tally_clear(&tally[r]);
    free(tally);
    ta_profile_destroy(profile);
    profile = NULL;
}
