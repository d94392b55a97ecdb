/* Phases, calls and loads: stored, added up and combined. */
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/profile/combine.h"
#include "lib/profile/encoding.h"
#include "lib/profile/total.h"
#include "tests/unit/fixture.h"
#include "tests/unit/profile/helpers.h"

#define PHASES 3
#define GROUPS 4
#define CALLS 12

static uint64_t *random_values(struct ta_random *random, uint32_t ranks)
{
    uint64_t *values = ta_alloc(ranks, sizeof(*values), NULL);

    for (uint32_t r = 0; r < ranks; r++)
        values[r] = 1 + ta_random_below(random, 1000000);
    return values;
}

/* Ascending, descending or shuffled. */
static struct ta_communicator random_group(struct ta_random *random,
                                           uint32_t ranks, uint32_t number)
{
    uint32_t *member = ta_alloc(ranks, sizeof(*member), NULL);

    for (uint32_t r = 0; r < ranks; r++)
        member[r] = number == 1 ? ranks - 1 - r : r;
    if (number > 1)
        ta_random_shuffle(random, member, ranks);
    return (struct ta_communicator){number ? 1 + ta_random_below(random, ranks)
                                           : ranks,
                                    member, number % TA_MEMBERSHIPS};
}

static struct ta_profile *random_profile(uint32_t ranks, uint64_t seed)
{
    struct ta_random random = {seed};
    struct ta_profile *profile = ta_profile_create(ranks, NULL);
    struct ta_phases *p = &profile->phases;

    *p = (struct ta_phases){ta_alloc(PHASES, sizeof(*p->phase), NULL),
                            PHASES,
                            ta_alloc(PHASES, sizeof(*p->exchange), NULL),
                            PHASES,
                            ta_alloc(GROUPS, sizeof(*p->communicator), NULL),
                            GROUPS,
                            ta_alloc(CALLS, sizeof(*p->calls), NULL),
                            CALLS,
                            seed % 2};
    for (uint32_t i = 0; i < PHASES; i++) {
        p->phase[i] = (struct ta_phase){
            i + 1, i ? random_values(&random, ranks) : NULL, 200 * i, 7};
        p->exchange[i] = (struct ta_exchange){
            i / 2, i % 2, i % 2, i == 2, random_traffic(ranks, 20, seed + i)};
    }
    for (uint32_t c = 0; c < GROUPS; c++)
        p->communicator[c] = random_group(&random, ranks, c);
    for (uint32_t i = 0; i < CALLS; i++) {
        enum ta_operation op = i % TA_OPERATIONS;
        uint32_t c = ta_random_below(&random, GROUPS);
        uint32_t roots =
            ta_operation_has_root(op) ? p->communicator[c].size : 1;

        p->calls[i] = (struct ta_calls){
            i * PHASES / CALLS,
            c,
            op,
            ta_random_below(&random, roots),
            op == TA_OP_BARRIER ? 0 : 8ULL << ta_random_below(&random, 16),
            i + 1};
    }
    profile->loads.use[TA_RESOURCE_MEMORY] = random_values(&random, ranks);
    profile->loads.use[TA_RESOURCE_FILES] = random_values(&random, ranks);
    profile->loads.role = ta_alloc(ranks, 1, NULL);
    profile->loads.role[ranks - 1] = 1;
    ck_assert(!ta_profile_sum_exchanges(profile, NULL));
    return profile;
}

static struct ta_profile *reopened(const struct ta_profile *profile)
{
    struct ta_buffer bytes = {0};

    ck_assert(!ta_profile_encode(profile, &bytes, NULL));
    struct ta_profile *again = ta_profile_decode(bytes.data, bytes.size, NULL);

    ta_buffer_clear(&bytes);
    return again;
}

static void expect_same_rows(const struct ta_traffic *x,
                             const struct ta_traffic *y)
{
    size_t entries = x->first[x->ranks];

    ck_assert_mem_eq(x->first, y->first, (x->ranks + 1) * sizeof(size_t));
    ck_assert_mem_eq(x->peer, y->peer, entries * sizeof(*x->peer));
    ck_assert_mem_eq(x->bytes, y->bytes, entries * sizeof(*x->bytes));
}

static void expect_same_phases(const struct ta_phases *x,
                               const struct ta_phases *y, uint32_t ranks)
{
    ck_assert(y->count == PHASES && y->exchange_count == PHASES &&
              y->communicator_count == GROUPS && y->calls_count == CALLS &&
              y->follows_nodes == x->follows_nodes && !y->phase->compute_ns);
    ck_assert_mem_eq(x->calls, y->calls, CALLS * sizeof(*x->calls));
    ck_assert_mem_eq(x->phase[2].compute_ns, y->phase[2].compute_ns,
                     ranks * sizeof(uint64_t));
    for (uint32_t i = 0; i < PHASES; i++) {
        struct ta_exchange a = x->exchange[i];
        struct ta_exchange b = y->exchange[i];

        ck_assert(a.phase == b.phase && a.turn == b.turn && a.kind == b.kind &&
                  a.relayed == b.relayed && y->phase[i].repeats == i + 1);
        ck_assert(y->phase[i].start_up == 200 * i && y->phase[i].ending == 7);
        expect_same_rows(a.traffic, b.traffic);
    }
    for (uint32_t c = 0; c < GROUPS; c++) {
        struct ta_communicator a = x->communicator[c];
        struct ta_communicator b = y->communicator[c];

        ck_assert(a.size == b.size && a.membership == b.membership);
        ck_assert_mem_eq(a.member, b.member, a.size * sizeof(*a.member));
    }
}

START_TEST(all_of_a_profile_is_stored)
{
    for (uint32_t ranks = 2; ranks < 600; ranks += 1 + ranks / 4) {
        struct ta_profile *x = random_profile(ranks, ranks);
        struct ta_profile *y = reopened(x);

        ck_assert_ptr_nonnull(y);
        expect_same_phases(&x->phases, &y->phases, ranks);
        expect_same_rows(x->kind[0].matrix, y->kind[0].matrix);
        ck_assert_mem_eq(x->loads.role, y->loads.role, ranks);
        ck_assert_mem_eq(x->loads.use[2], y->loads.use[2], ranks * 8UL);
        ck_assert_ptr_null(y->loads.use[TA_RESOURCE_COMPUTE]);
        ta_profile_destroy(x);
        ta_profile_destroy(y);
    }
}
END_TEST

START_TEST(other_recordings_are_stored_in_order)
{
    struct ta_profile *first = random_profile(40, 1);
    struct ta_profile *last = first;
    struct ta_buffer joined = {0};
    struct ta_buffer whole = {0};

    ck_assert(!ta_profile_encode(first, &joined, NULL));
    for (uint64_t seed = 2; seed <= 3; seed++) {
        struct ta_buffer one = {0};

        last = last->other = random_profile(40, seed);
        ck_assert(!ta_profile_encode(last, &one, NULL));
        ck_assert(!ta_profile_encode_other(&joined, &one, NULL));
        ta_buffer_clear(&one);
    }
    ck_assert(!ta_profile_encode(first, &whole, NULL));
    ck_assert_uint_eq(joined.size, whole.size);
    ck_assert_mem_eq(joined.data, whole.data, whole.size);
    struct ta_profile *again = reopened(first);
    const struct ta_profile *y = again;

    for (const struct ta_profile *x = first; x; x = x->other, y = y->other) {
        ck_assert_ptr_nonnull(y);
        expect_same_phases(&x->phases, &y->phases, 40);
        ck_assert_mem_eq(x->loads.use[0], y->loads.use[0], 40 * 8UL);
    }
    ck_assert_ptr_null(y);
    ta_buffer_clear(&joined);
    ta_buffer_clear(&whole);
    ta_profile_destroy(first);
    ta_profile_destroy(again);
}
END_TEST

START_TEST(another_recording_must_have_as_many_ranks)
{
    struct ta_profile *profile = random_profile(40, 1);

    profile->other = random_profile(41, 2);
    ck_assert_ptr_null(reopened(profile));
    ta_profile_destroy(profile);
}
END_TEST

START_TEST(what_the_model_trusts_is_checked)
{
    for (int fault = 0; fault < 11; fault++) {
        struct ta_profile *profile = random_profile(16, 1);
        struct ta_phases *p = &profile->phases;

        p->communicator[0].member[9] = fault == 0 ? 2 : 9;
        p->communicator[0].member[0] = fault == 1 ? 16 : 0;
        p->calls[CALLS - 1].phase += fault == 2;
        p->calls[0].phase += fault == 3;
        p->calls[0].communicator += fault == 4 ? GROUPS : 0;
        p->calls[TA_OP_BCAST].root += fault == 5 ? 16 : 0;
        p->calls[0].operation += fault == 6 ? TA_OPERATIONS : 0;
        p->exchange[0].turn += fault == 7 ? 2 : 0;
        p->exchange[2].phase += fault == 8 ? PHASES : 0;
        p->exchange[2].kind += fault == 9 ? TA_KIND_FILE : 0;
        profile->loads.role[3] = fault == 10 ? TA_MAX_ROLES : 0;
        ck_assert_msg(!reopened(profile), "fault %d passed", fault);
        ta_profile_destroy(profile);
    }
}
END_TEST

static double bytes_in(const struct ta_profile *profile)
{
    struct ta_traffic *total = ta_profile_pairs(profile, NULL);
    double bytes = 0;

    for (size_t e = 0; e < total->first[total->ranks]; e++)
        bytes += (double)total->bytes[e];
    ta_traffic_destroy(total);
    return bytes;
}

static struct ta_profile *combined(struct ta_part *parts, size_t count,
                                   enum ta_combination how)
{
    struct ta_profile *whole = ta_profile_combine(parts, count, how, NULL);
    struct ta_profile *again = reopened(whole);
    double bytes = 0;

    ck_assert_ptr_nonnull(again);
    for (size_t i = 0; i < count; i++)
        bytes += parts[i].weight * bytes_in(parts[i].profile);
    ck_assert_double_eq(bytes_in(whole), bytes);
    ck_assert_double_eq(bytes_in(again), bytes);
    ta_profile_destroy(whole);
    return again;
}

START_TEST(a_sum_keeps_phases_and_guesses_apart)
{
    struct ta_profile *phased = random_profile(16, 5);
    struct ta_profile *old = parsed("stencil:4x4", 0);
    struct ta_part parts[] = {
        {"a", phased, 3}, {"b", old, 2}, {"c", phased, 1}, {"d", phased, 1}};

    old->kind[TA_KIND_COLLECTIVE].matrix = random_traffic(16, 9, 1);
    phased->kind[TA_KIND_COLLECTIVE].weight = 2;
    struct ta_profile *sum = combined(parts, 4, TA_COMBINE_SUM);
    const struct ta_exchange *last =
        &sum->phases.exchange[sum->phases.exchange_count - 1];

    ck_assert_uint_eq(sum->phases.count, TA_MAX_PHASES);
    ck_assert_uint_eq(sum->phases.communicator_count, GROUPS);
    ck_assert(last->phase == TA_MAX_PHASES && last->kind == TA_KIND_COLLECTIVE);
    ck_assert_uint_eq(sum->loads.use[0][7], phased->loads.use[0][7]);
    ck_assert_uint_eq(sum->loads.use[2][7], 5 * phased->loads.use[2][7]);
    ck_assert_mem_eq(sum->loads.role, phased->loads.role, 16);
    ta_profile_destroy(sum);
    ta_profile_destroy(old);
    ta_profile_destroy(phased);
}
END_TEST

START_TEST(programs_side_by_side_keep_their_own)
{
    struct ta_part parts[] = {{"a", parsed("alltoall:2x2", 0), 2},
                              {"b", random_profile(16, 7), 1}};
    const struct ta_profile *own = parts[1].profile;
    struct ta_profile *both = combined(parts, 2, TA_COMBINE_SIDE_BY_SIDE);

    ck_assert_uint_eq(both->phases.count, PHASES);
    ck_assert_uint_eq(both->phases.communicator[4].member[0], 4);
    ck_assert_uint_eq(both->loads.use[0][3], 0);
    ck_assert_mem_eq(both->loads.use[0] + 4, own->loads.use[0], 16 * 8UL);
    ck_assert_mem_eq(both->loads.role, ((uint8_t[20]){1, 1, 1, 1, [19] = 2}),
                     20);
    ta_profile_destroy(both);
    ta_profile_destroy(parts[0].profile);
    ta_profile_destroy(parts[1].profile);
}
END_TEST

TEST_CASE(phases, all_of_a_profile_is_stored,
          other_recordings_are_stored_in_order,
          another_recording_must_have_as_many_ranks,
          what_the_model_trusts_is_checked,
          a_sum_keeps_phases_and_guesses_apart,
          programs_side_by_side_keep_their_own)
