/* From a profile's phases to what a replay does. */
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/replay/agenda.h"
#include "tests/unit/runner.h"

#define RANKS 4
#define ROOM 8

/* Two phases, and the first row, first column, second row and second column of
 * a grid. */
static struct ta_profile *grid(void)
{
    static const uint32_t members[][2] = {{0, 1}, {0, 2}, {2, 3}, {1, 3}};
    struct ta_profile *profile = ta_profile_create(RANKS, NULL);
    struct ta_phases *phases = &profile->phases;

    phases->count = 2;
    phases->phase = ta_alloc(2, sizeof(*phases->phase), NULL);
    phases->exchange = ta_alloc(ROOM, sizeof(*phases->exchange), NULL);
    phases->calls = ta_alloc(ROOM, sizeof(*phases->calls), NULL);
    phases->communicator = ta_alloc(ROOM, sizeof(*phases->communicator), NULL);
    for (size_t c = 0; c < TA_COUNT(members); c++)
        phases->communicator[phases->communicator_count++] =
            (struct ta_communicator){
                2, ta_copy(members[c], 2, sizeof(uint32_t), NULL),
                TA_MEMBERS_FIXED};
    return profile;
}

static void add_calls(struct ta_profile *profile, struct ta_calls calls)
{
    profile->phases.calls[profile->phases.calls_count++] = calls;
}

/* Each of the first ranks sends 8 messages of 100 bytes to the next. */
static void add_shift(struct ta_profile *profile, struct ta_exchange exchange,
                      uint32_t senders)
{
    struct ta_flow flows[RANKS];

    for (uint32_t r = 0; r < senders; r++)
        flows[r] = (struct ta_flow){r, (r + 1) % RANKS, 800, 8};
    exchange.traffic = ta_traffic_from_flows(RANKS, flows, senders, NULL);
    profile->phases.exchange[profile->phases.exchange_count++] = exchange;
    ck_assert(!ta_profile_sum_exchanges(profile, NULL));
}

START_TEST(turns_stay_apart_and_add_up_to_the_profile)
{
    struct ta_profile *profile = grid();
    struct ta_agenda agenda;

    add_shift(profile, (struct ta_exchange){.turn = 0}, 4);
    add_shift(profile, (struct ta_exchange){.kind = TA_KIND_ONE_SIDED}, 1);
    add_shift(profile, (struct ta_exchange){.turn = 1, .relayed = true}, 3);
    add_shift(profile, (struct ta_exchange){.phase = 1, .relayed = true}, 4);
    add_shift(profile, (struct ta_exchange){.phase = 2}, 2);
    add_calls(profile, (struct ta_calls){1, 1, TA_OP_BCAST, 1, 5000, 30});
    ck_assert(!ta_agenda_write(profile, 1, &agenda, NULL));
    ck_assert_uint_eq(agenda.turn_count, 4);
    for (uint32_t t = 0; t < 4; t++) {
        ck_assert_uint_eq(agenda.turns[t].phase, t ? t - 1 : 0);
        /* Round a ring, all would wait for ever. */
        ck_assert_int_eq(agenda.turns[t].relayed, t == 1);
    }
    ck_assert_uint_eq(agenda.turns[0].script.bursts[0].count, 16);
    ck_assert_uint_eq(agenda.passes[1], 30);

    struct ta_traffic *sent = ta_agenda_traffic(&agenda, NULL);
    struct ta_traffic *total = ta_profile_total(profile, NULL);

    ck_assert_uint_eq(sent->first[RANKS], 5);
    ck_assert_mem_eq(sent->peer, total->peer, 5 * sizeof(*sent->peer));
    ck_assert_mem_eq(sent->bytes, total->bytes, 5 * sizeof(*sent->bytes));
    ck_assert_mem_eq(sent->messages, total->messages,
                     5 * sizeof(*sent->messages));
    ta_traffic_destroy(sent);
    ta_traffic_destroy(total);
    ta_agenda_clear(&agenda);
    ta_profile_destroy(profile);
}
END_TEST

START_TEST(totals_give_the_script_of_their_weighted_sum)
{
    const struct ta_flow flows[] = {{0, 1, 9e6, 700}, {2, 1, 4e3, 50}};
    struct ta_profile *profile = ta_profile_create(RANKS, NULL);
    double sizes[TA_SIZE_BINS] = {[4] = 100, [16] = 700};
    struct ta_agenda agenda;
    struct ta_script script;

    profile->kind[0] = (struct ta_kind_traffic){
        ta_traffic_from_flows(RANKS, flows, 1, NULL), 1, {[16] = 700}};
    profile->kind[1] = (struct ta_kind_traffic){
        ta_traffic_from_flows(RANKS, flows + 1, 1, NULL), 2, {[4] = 50}};

    struct ta_traffic *total = ta_profile_total(profile, NULL);

    ck_assert(!ta_script_write(total, sizes, 0.5, &script, NULL));
    ck_assert(!ta_agenda_write(profile, 0.5, &agenda, NULL));
    ck_assert_uint_eq(agenda.turn_count, 1);
    ck_assert_uint_eq(agenda.passes[0], script.steps);
    ck_assert_uint_eq(agenda.turns->script.count, script.count);
    ck_assert_mem_eq(agenda.turns->script.bursts, script.bursts,
                     script.count * sizeof(*script.bursts));
    ta_script_clear(&script);
    ta_traffic_destroy(total);
    ta_agenda_clear(&agenda);
    ta_profile_destroy(profile);
}
END_TEST

START_TEST(calls_are_scaled_split_or_refused)
{
    static const struct {
        uint64_t bytes, count;
        double scale;
        uint64_t want_bytes, want_count;
        const char *refusal;
    } cases[] = {
        {4096, 100, 1, 4096, 100, NULL},
        {4096, 100, 0.25, 4096, 25, NULL},
        {1000000, 1, 0.25, 250000, 1, NULL},
        {1ULL << 30, 3, 1, 1 << 25, 96, NULL},
        {8, 1, 1e-9, 0, 0, "at this scale, nothing"},
        {8, 1ULL << 40, 1, 0, 0, "give a smaller --scale"},
        {1ULL << 62, 1, 1, 0, 0, "give a smaller --scale"},
    };

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        struct ta_profile *profile = grid();
        struct ta_agenda agenda;
        struct ta_error err;

        add_calls(profile, (struct ta_calls){0, 0, TA_OP_ALLTOALL, 0,
                                             cases[i].bytes, cases[i].count});
        if (ta_agenda_write(profile, cases[i].scale, &agenda, &err)) {
            ck_assert_msg(cases[i].refusal &&
                              strstr(err.message, cases[i].refusal),
                          "%s", err.message);
        } else {
            ck_assert_uint_eq(agenda.calls->bytes, cases[i].want_bytes);
            ck_assert_uint_eq(agenda.calls->count, cases[i].want_count);
        }
        ta_agenda_clear(&agenda);
        ta_profile_destroy(profile);
    }
}
END_TEST

START_TEST(all_rows_go_before_any_column)
{
    static const uint32_t order[] = {0, 2, 1, 3};
    struct ta_profile *profile = grid();
    struct ta_agenda agenda;

    for (uint32_t c = 0; c < 4; c++)
        add_calls(profile, (struct ta_calls){0, c, TA_OP_ALLREDUCE, 0, 8, 5});
    ck_assert(!ta_agenda_write(profile, 1, &agenda, NULL));
    for (uint32_t i = 0; i < 4; i++)
        ck_assert_uint_eq(agenda.calls[i].communicator, order[i]);
    ta_agenda_clear(&agenda);
    ta_profile_destroy(profile);
}
END_TEST

START_TEST(the_passes_make_every_call_and_spread_them_evenly)
{
    struct ta_random random = {7};

    for (int trial = 0; trial < 200; trial++) {
        uint32_t passes = 1 + ta_random_below(&random, 500);
        uint64_t count = 1 + ta_random_below(&random, passes);
        uint64_t done = 0;
        bool even = true;

        for (uint64_t pass = 0; pass < passes; pass++) {
            done += ta_agenda_is_due(count, done, pass, passes);
            even &= done == count * (pass + 1) / passes;
        }
        ck_assert(even && done == count);
    }
}
END_TEST

TEST_CASE(agenda, turns_stay_apart_and_add_up_to_the_profile,
          totals_give_the_script_of_their_weighted_sum,
          calls_are_scaled_split_or_refused, all_rows_go_before_any_column,
          the_passes_make_every_call_and_spread_them_evenly)
