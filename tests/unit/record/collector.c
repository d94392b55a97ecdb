/* Made-up jobs keep their traffic, in the right phases. */
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/record/exchanges.h"
#include "tests/unit/record/job.h"

static void take_away(const struct ta_traffic *traffic,
                      uint64_t bytes[][MOST_RANKS])
{
    for (uint32_t r = 0; traffic && r < ranks; r++)
        for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++)
            bytes[r][traffic->peer[e]] -= traffic->bytes[e];
}

static void send_at_random(struct ta_random *random,
                           uint64_t twice[][MOST_RANKS])
{
    uint32_t rank = ta_random_below(random, ranks);
    uint32_t peer = (rank + 1 + ta_random_below(random, ranks - 1)) % ranks;
    enum ta_channel channel = ta_random_below(random, TA_CHANNEL_ORDERED);
    uint64_t bytes = 1ULL << ta_random_below(random, 24);

    ta_tally_message(&tally[rank], NULL, channel, peer, bytes);
    *(channel == TA_CHANNEL_GET ? &twice[peer][rank] : &twice[rank][peer]) +=
        2 * bytes;
    if (ta_random_below(random, 2))
        ta_epochs_post_receive(&tally[peer].epochs);
    ta_epochs_wait(&tally[peer].epochs, ta_random_below(random, 3));
}

START_TEST(any_run_keeps_every_byte_and_call_within_the_bounds)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct ta_random random = {seed};
        uint64_t twice[MOST_RANKS][MOST_RANKS] = {0};
        uint64_t calls = 0;
        uint64_t compute_ns = 0;

        start_job(2 + ta_random_below(&random, 15));
        struct team world = line(0, 1, ranks);

        for (uint64_t epoch = 0; epoch <= seed * seed; epoch++, calls++) {
            for (uint32_t n = ta_random_below(&random, 200); n; n--)
                send_at_random(&random, twice);
            ta_epochs_compute(&tally[1].epochs, 7);
            call(world, TA_OP_BCAST, ta_random_below(&random, ranks),
                 1 + ta_random_below(&random, 9999));
            end_epoch();
        }
        const struct ta_phases *phases = collect(4);

        ck_assert_uint_le(phases->exchange_count, TA_MAX_RECORDED_EXCHANGES);
        ck_assert_uint_eq(phases->communicator_count, 1);
        for (uint32_t i = 0; i < phases->count; i++)
            compute_ns += phases->phase[i].compute_ns[1];
        ck_assert_uint_eq(compute_ns, 7 * calls);
        ck_assert_uint_eq(profile->loads.use[TA_RESOURCE_COMPUTE][1],
                          7 * calls);
        for (uint32_t i = 0; i < phases->calls_count; i++)
            calls -= phases->calls[i].count;
        ck_assert_uint_eq(calls, 0);
        for (uint32_t i = 0; i < phases->exchange_count; i++)
            take_away(phases->exchange[i].traffic, twice);
        for (unsigned k = 0; k < TA_KINDS; k++)
            take_away(profile->kind[k].matrix, twice);
        for (uint32_t i = 0; i < ranks * ranks; i++)
            ck_assert_uint_eq(twice[i / ranks][i % ranks], 0);
        end_job();
    }
}
END_TEST

START_TEST(a_light_loop_keeps_its_phase_after_a_long_and_heavy_start_up)
{
    start_job(MOST_RANKS);
    for (uint32_t i = 0; i < 3 * TA_MAX_CLASSES; i++) {
        shift(2 + i % 31, 1 << 20);
        shift(33 + i / 31, 1 << 20);
        end_epoch();
    }
    for (uint32_t i = 0; i < 50; i++) {
        shift(1, 8);
        end_epoch();
    }
    const struct ta_phases *phases = collect(8);
    const struct ta_exchange *last =
        &phases->exchange[phases->exchange_count - 1];

    ck_assert_uint_eq(phases->count, TA_MAX_PHASES);
    ck_assert_uint_eq(phases->phase[last->phase].repeats, 50);
    ck_assert_uint_ne(last[-1].phase, last->phase);
    ck_assert_uint_eq(last->traffic->first[ranks], ranks);
    ck_assert_uint_eq(last->traffic->bytes[0], 400);
    end_job();
}
END_TEST

static void meet(struct team world, enum ta_operation operation, uint64_t bytes,
                 uint32_t times)
{
    for (; times; times--) {
        call(world, operation, 0, bytes);
        end_epoch();
    }
}

static void run_loop(struct team world, uint32_t by, uint32_t steps)
{
    for (; steps; steps--) {
        shift(by, 1000);
        meet(world, TA_OP_ALLREDUCE, 8, 1);
    }
}

/* The phase of the first calls of that operation. */
static struct ta_phase phase_with(enum ta_operation operation)
{
    const struct ta_calls *calls = profile->phases.calls;

    while (calls->operation != operation)
        calls++;
    return profile->phases.phase[calls->phase];
}

START_TEST(repeats_before_and_after_the_main_loop_are_not_its_own)
{
    start_job(16);
    struct team world = line(0, 1, ranks);

    meet(world, TA_OP_SCAN, 8, 3);
    meet(world, TA_OP_BCAST, 1 << 20, 60);
    for (uint32_t i = 0; i < 19; i++) {
        run_loop(world, 1, 10);
        meet(world, TA_OP_BCAST, 1 << 20, 1);
        meet(world, TA_OP_REDUCE, 8, 1);
    }
    run_loop(world, 1, 10);
    meet(world, TA_OP_GATHER, 1 << 20, 30);
    meet(world, TA_OP_BCAST, 1 << 20, 21);
    collect(4);
    ck_assert_uint_eq(phase_with(TA_OP_SCAN).start_up, TA_WHOLE_PHASE);
    ck_assert_uint_eq(phase_with(TA_OP_BCAST).start_up, 600);
    ck_assert_uint_eq(phase_with(TA_OP_BCAST).ending, 210);
    ck_assert_uint_eq(phase_with(TA_OP_GATHER).ending, TA_WHOLE_PHASE);
    for (unsigned i = 0; i < 2; i++) {
        struct ta_phase phase = phase_with(i ? TA_OP_ALLREDUCE : TA_OP_REDUCE);

        ck_assert_uint_eq(phase.start_up + phase.ending, 0);
    }
    end_job();
}
END_TEST

START_TEST(a_loop_in_one_epoch_has_a_start_up_too)
{
    start_job(16);
    struct team world = line(0, 1, ranks);

    meet(world, TA_OP_BCAST, 1 << 20, 50);
    shift(1, 1000);
    collect(4);
    ck_assert_uint_eq(phase_with(TA_OP_BCAST).start_up, 0);
    shift(1, 1000);
    shift(1, 1000);
    collect(4);
    ck_assert_uint_eq(phase_with(TA_OP_BCAST).start_up, TA_WHOLE_PHASE);
    end_job();
}
END_TEST

START_TEST(what_may_be_a_main_loop_is_taken_for_one)
{
    for (unsigned sort = 0; sort < 3; sort++) {
        start_job(16);
        struct team world = line(0, 1, ranks);

        meet(world, TA_OP_ALLTOALL, 1 << 20, 10);
        /* A light one; one whose steps all differ; one that only computes. */
        if (sort == 0)
            run_loop(world, 1, 5);
        for (uint32_t by = 1; sort == 1 && by < 12; by++) {
            shift(by, 8);
            shift(by + 1, 8);
            run_loop(world, by + 2, 1);
        }
        for (uint32_t i = 0; sort == 2 && i < 10 * ranks; i++) {
            ta_epochs_compute(&tally[i % ranks].epochs, 10000000);
            meet(world, TA_OP_REDUCE, 8, (i + 1) % ranks == 0);
        }
        const struct ta_phases *phases = collect(4);

        ck_assert_uint_gt(phases->count, 1);
        for (uint32_t i = 0; i < phases->count; i++)
            ck_assert_double_eq(ta_phase_part_in_loop(&phases->phase[i]), 1);
        end_job();
    }
}
END_TEST

START_TEST(short_lived_groups_and_many_roots_take_bounded_room)
{
    struct ta_random random = {1};
    uint32_t member[MOST_RANKS] = {0};
    uint64_t broadcasts = 0;

    start_job(MOST_RANKS);
    struct team world = line(0, 1, ranks);

    for (uint32_t r = 0; r < ranks; r++) {
        member[r] = r;
        call(world, TA_OP_BCAST, r, 8);
    }
    for (uint32_t i = 0; i < 5 * TA_MAX_IDLE_GROUPS; i++) {
        ta_random_shuffle(&random, member + 1, ranks - 1);
        struct team team = team_of(member, 5, false);

        call(team, TA_OP_ALLREDUCE, 0, i == 9 ? 1 << 20 : 8);
        for (uint32_t r = 0; r < ranks; r++)
            ta_group_release(team.of[r]);
        if (i % 700 == 0)
            end_epoch();
    }
    const struct ta_phases *phases = collect(8);
    uint32_t roots = 0;
    uint32_t heavy = 0;

    for (uint32_t i = 0; i < phases->calls_count; i++) {
        const struct ta_calls *calls = &phases->calls[i];

        roots += calls->operation == TA_OP_BCAST;
        broadcasts += calls->operation == TA_OP_BCAST ? calls->count : 0;
        heavy += calls->bytes == 1 << 20;
    }
    ck_assert_uint_le(phases->communicator_count, 2 * TA_MAX_IDLE_GROUPS);
    ck_assert_uint_eq(roots, TA_MAX_GROUP_ROOTS);
    ck_assert_uint_eq(broadcasts, ranks);
    ck_assert_uint_eq(heavy, 1);
    ck_assert_uint_eq(warnings.count, 1);
    end_job();
}
END_TEST

START_TEST(all_to_all_grows_with_the_ranks_and_a_hub_stays_pairs)
{
    enum {
        MANY = 2048
    };
    static uint32_t member[MANY];

    start_job(MANY);
    for (uint32_t r = 0; r < ranks; r++)
        member[r] = ranks - 1 - r;
    for (uint32_t i = 0; i < ranks; i++) {
        struct ta_group *group = join(member, ranks, i, false);
        struct ta_epochs *epochs = &tally[member[i]].epochs;

        ta_epochs_call(epochs, group, TA_OP_ALLTOALLV, 0,
                       (i % 2 ? 10ULL : 30ULL) * (ranks - 1), NULL);
        ta_epochs_end(epochs, NULL);
        if (i == 5)
            ta_epochs_call(epochs, group, TA_OP_ALLTOALLV, 0,
                           7ULL * (ranks - 1), NULL);
    }
    const struct ta_phases *phases = collect(64);
    const struct ta_traffic *pairs = profile->kind[TA_KIND_COLLECTIVE].matrix;

    ck_assert_uint_lt(dump_bytes, 500 * MANY);
    ck_assert_uint_eq(phases->calls_count, 1);
    ck_assert(phases->calls->bytes == 20 && phases->calls->count == 1);
    ck_assert_mem_eq(phases->communicator->member, member, sizeof(member));
    ck_assert_uint_eq(pairs->first[ranks], ranks - 1);
    ck_assert_uint_eq(pairs->first[member[5] + 1], ranks - 1);
    ck_assert_uint_eq(pairs->bytes[0], 7);
    end_job();
}
END_TEST

START_TEST(groups_that_differ_between_the_samples_stay_apart)
{
    uint32_t member[MOST_RANKS] = {0};

    start_job(MOST_RANKS);
    call(line(0, 1, ranks), TA_OP_SCAN, 0, 8);
    for (uint32_t r = 0; r < ranks; r++)
        member[r] = r == 1 || r == 2 ? 3 - r : r;
    call(team_of(member, ranks, false), TA_OP_SCAN, 0, 8);
    const struct ta_phases *phases = collect(8);

    ck_assert_uint_eq(phases->communicator_count, 2);
    ck_assert_uint_eq(phases->communicator[0].member[1], 1);
    ck_assert_uint_eq(phases->communicator[1].member[1], 2);
    end_job();
}
END_TEST

/* Each rank sends and then receives, in turn. That is an exchange, unless its
 * first message went elsewhere and has no answer. */
START_TEST(a_message_with_no_answer_hides_no_relay)
{
    for (int run = 0; run < 4; run++) {
        bool one_way = run & 1;
        uint64_t relayed = 0;

        start_job(8);
        shift(one_way ? 4 : 1, 100);
        for (int step = 0; step < 5; step++) {
            for (uint32_t r = 0; r < ranks; r++)
                ta_epochs_receive(&tally[r].epochs);
            if (one_way || step < 4)
                shift(1, 100);
        }
        if (run & 2)
            end_epoch();
        const struct ta_phases *phases = collect(ranks);

        for (uint32_t i = 0; i < phases->exchange_count; i++)
            if (phases->exchange[i].relayed)
                relayed += phases->exchange[i].traffic->bytes[0];
        ck_assert_uint_eq(relayed, one_way ? 500 : 0);
        end_job();
    }
}
END_TEST

TEST_CASE(collector, any_run_keeps_every_byte_and_call_within_the_bounds,
          a_light_loop_keeps_its_phase_after_a_long_and_heavy_start_up,
          repeats_before_and_after_the_main_loop_are_not_its_own,
          a_loop_in_one_epoch_has_a_start_up_too,
          what_may_be_a_main_loop_is_taken_for_one,
          short_lived_groups_and_many_roots_take_bounded_room,
          all_to_all_grows_with_the_ranks_and_a_hub_stays_pairs,
          groups_that_differ_between_the_samples_stay_apart,
          a_message_with_no_answer_hides_no_relay)
