#include "lib/profile/total.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

/* All-to-all rounds with more pairs than this in all stay cliques. */
#define LISTED_PAIRS 2097152
/* Calls repeat each other's pairs, which are merged after this many more. */
#define UNMERGED_PAIRS 4194304

struct amount {
    uint64_t bytes;
    uint64_t messages;
};

struct total {
    const struct ta_profile *profile;
    double weight; /* of the calls */
    struct ta_builder builder;
    size_t merged;        /* entries, after the last merging */
    struct amount *dense; /* of each pair, for each communicator */
    /* The round that is being listed. */
    const uint32_t *member;
    uint64_t repeats;
    bool failed;
    struct ta_error *err;
};

/* These two stop at a number that the builder refuses. */
static uint64_t times(uint64_t a, uint64_t b)
{
    return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a;
}

static uint64_t plus(uint64_t a, uint64_t b)
{
    return __builtin_add_overflow(a, b, &a) ? UINT64_MAX : a;
}

/* A pattern's messages are not counted. */
static struct amount weigh(const struct total *total, struct amount amount)
{
    return (struct amount){
        ta_builder_weigh(amount.bytes, total->weight),
        total->profile->pattern
            ? 0
            : ta_builder_weigh(amount.messages, total->weight)};
}

static void add_message(void *context, uint32_t from, uint32_t to,
                        uint64_t bytes)
{
    struct total *total = context;
    struct amount amount = weigh(
        total, (struct amount){times(bytes, total->repeats), total->repeats});

    total->failed =
        total->failed ||
        ta_builder_add(&total->builder, total->member[from], total->member[to],
                       amount.bytes, amount.messages, total->err);
}

static int merge_repeats(struct total *total)
{
    struct ta_builder *builder = &total->builder;
    struct ta_traffic *sum = ta_builder_finish(builder, total->err);
    bool failed = !sum || ta_builder_init(builder, sum->ranks, 0, total->err) ||
                  ta_builder_add_matrix(builder, sum, 0, 1, total->err);

    total->merged = builder->count;
    ta_traffic_destroy(sum);
    return failed ? -1 : 0;
}

static int add_calls(struct total *total, const struct ta_calls *calls)
{
    const struct ta_phases *phases = &total->profile->phases;
    struct ta_collective call = ta_calls_one(phases, calls);
    const struct ta_schedule *schedule = ta_schedule_usual(&call);
    struct amount *dense = &total->dense[calls->communicator];
    uint32_t rounds = calls->count ? ta_schedule_rounds(schedule, &call) : 0;

    total->member = phases->communicator[calls->communicator].member;
    for (uint32_t r = 0; !total->failed && r < rounds; r++) {
        struct ta_round round =
            ta_schedule_round(schedule, &call, r, NULL, NULL);

        total->repeats = times(calls->count, (uint64_t)round.repeats);
        if (round.all_to_all_bytes)
            *dense =
                (struct amount){plus(dense->bytes, times(round.all_to_all_bytes,
                                                         total->repeats)),
                                plus(dense->messages, total->repeats)};
        else
            ta_schedule_round(schedule, &call, r, add_message, total);
    }
    if (total->failed)
        return -1;
    return total->builder.count > 2 * total->merged + UNMERGED_PAIRS
               ? merge_repeats(total)
               : 0;
}

static int list_pairs(struct total *total, const struct ta_communicator *group,
                      struct amount each)
{
    for (uint32_t a = 0; a < group->size; a++)
        for (uint32_t b = 0; b < group->size; b++)
            if (a != b && ta_builder_add(&total->builder, group->member[a],
                                         group->member[b], each.bytes,
                                         each.messages, total->err))
                return -1;
    return 0;
}

/* Refuse what the dense rounds of all communicators add up to, or count it. */
static int count_dense(const struct total *total, double *pairs,
                       size_t *members)
{
    const struct ta_phases *phases = &total->profile->phases;
    struct amount sum = {total->builder.total_bytes,
                         total->builder.total_messages};
    uint64_t partial = 0;

    for (uint32_t c = 0; c < phases->communicator_count; c++) {
        uint64_t size = phases->communicator[c].size;
        struct amount each = weigh(total, total->dense[c]);
        uint64_t own = each.bytes ? size * (size - 1) : 0;

        *pairs += (double)own;
        *members += own ? size : 0;
        partial = plus(partial, size < total->profile->ranks ? own : 0);
        sum.bytes = plus(sum.bytes, times(each.bytes, own));
        sum.messages = plus(sum.messages, times(each.messages, own));
    }
    if (sum.bytes > TA_MAX_TOTAL || sum.messages > TA_MAX_TOTAL)
        return TA_FAIL(
            total->err, TA_ELIMIT,
            "the traffic adds up to more than the limit of 2^63 - 1");
    if (partial > TA_MAX_DENSE_PAIRS)
        return TA_FAIL(total->err, TA_ELIMIT,
                       "the groups that do all-to-all have more than the limit "
                       "of %llu pairs",
                       TA_MAX_DENSE_PAIRS);
    return 0;
}

static int add_dense(struct total *total, bool listed,
                     struct ta_cliques *cliques)
{
    const struct ta_phases *phases = &total->profile->phases;
    double pairs = 0;
    size_t members = 0;

    if (count_dense(total, &pairs, &members))
        return -1;
    if (listed && pairs > TA_MAX_ENTRIES)
        return TA_FAIL(total->err, TA_ELIMIT,
                       "as a matrix, the all-to-all traffic has more than the "
                       "limit of %d entries",
                       TA_MAX_ENTRIES);
    listed |= pairs <= LISTED_PAIRS;
    if (!listed && ta_cliques_init(cliques, phases->communicator_count, members,
                                   total->err))
        return -1;
    for (uint32_t c = 0; c < phases->communicator_count; c++) {
        const struct ta_communicator *group = &phases->communicator[c];
        struct amount each = weigh(total, total->dense[c]);

        if (each.bytes && !listed)
            ta_cliques_add(cliques,
                           (struct ta_clique){group->member, group->size,
                                              (double)each.bytes,
                                              (double)each.messages});
        else if (each.bytes && list_pairs(total, group, each))
            return -1;
    }
    return 0;
}

static int add_all_calls(struct total *total)
{
    const struct ta_phases *phases = &total->profile->phases;
    uint64_t members = 0;
    int status = 0;

    for (uint32_t i = 0; i < phases->calls_count; i++)
        members += phases->communicator[phases->calls[i].communicator].size;
    if (members > TA_MAX_CALL_MEMBERS)
        return TA_FAIL(total->err, TA_ELIMIT,
                       "the collective calls have more than the limit of %d "
                       "members in all",
                       TA_MAX_CALL_MEMBERS);
    for (uint32_t i = 0; !status && i < phases->calls_count; i++)
        status = add_calls(total, &phases->calls[i]);
    return status;
}

/* only is a kind, or TA_KINDS for all by their weights. */
static struct ta_traffic *add_up(const struct ta_profile *profile,
                                 unsigned only, bool listed,
                                 struct ta_error *err)
{
    struct total total = {.profile = profile, .err = err};
    struct ta_cliques cliques = {0};
    struct ta_traffic *sum = NULL;

    if (profile->ranks == 0) {
        ta_error_set(err, TA_EINPUT,
                     "the pattern %s fits many rank counts, and was given none",
                     profile->pattern ? profile->pattern : "");
        return NULL;
    }
    total.dense =
        ta_alloc(profile->phases.communicator_count, sizeof(*total.dense), err);
    if (!total.dense || ta_builder_init(&total.builder, profile->ranks, 0, err))
        goto out;
    for (unsigned k = 0; k < TA_KINDS; k++) {
        const struct ta_kind_traffic *kind = &profile->kind[k];
        double weight = only == TA_KINDS ? kind->weight : k == only;

        if (k == ta_profile_calls_kind(profile))
            total.weight = weight;
        if (kind->matrix &&
            ta_builder_add_matrix(&total.builder, kind->matrix, 0, weight, err))
            goto out;
    }
    total.merged = total.builder.count;
    if (total.weight > 0 &&
        (add_all_calls(&total) || add_dense(&total, listed, &cliques)))
        goto out;
    sum = ta_builder_finish(&total.builder, err);
out:
    if (sum)
        sum->cliques = cliques;
    else
        ta_cliques_clear(&cliques);
    ta_builder_clear(&total.builder);
    free(total.dense);
    return sum;
}

struct ta_traffic *ta_profile_total(const struct ta_profile *profile,
                                    struct ta_error *err)
{
    return add_up(profile, TA_KINDS, false, err);
}

struct ta_traffic *ta_profile_pairs(const struct ta_profile *profile,
                                    struct ta_error *err)
{
    return add_up(profile, TA_KINDS, true, err);
}

struct ta_traffic *ta_profile_kind_total(const struct ta_profile *profile,
                                         enum ta_kind kind,
                                         struct ta_error *err)
{
    return add_up(profile, kind, false, err);
}

struct census {
    uint64_t *sizes;
    uint64_t repeats;
};

static void count_message(void *context, uint32_t from, uint32_t to,
                          uint64_t bytes)
{
    struct census *census = context;
    uint64_t *count = &census->sizes[ta_size_bin(bytes)];

    (void)from;
    (void)to;
    *count = plus(*count, census->repeats);
    *count = *count < TA_MAX_TOTAL ? *count : TA_MAX_TOTAL;
}

void ta_profile_sizes(const struct ta_profile *profile, enum ta_kind kind,
                      uint64_t sizes[TA_SIZE_BINS])
{
    const struct ta_phases *phases = &profile->phases;
    struct census census = {.sizes = sizes};

    memcpy(sizes, profile->kind[kind].sizes, TA_SIZE_BINS * sizeof(*sizes));
    for (uint32_t i = 0; kind == TA_KIND_COLLECTIVE && !profile->pattern &&
                         i < phases->calls_count;
         i++) {
        struct ta_collective call = ta_calls_one(phases, &phases->calls[i]);
        const struct ta_schedule *schedule = ta_schedule_usual(&call);

        for (uint32_t r = 0; r < ta_schedule_rounds(schedule, &call); r++) {
            struct ta_round round =
                ta_schedule_round(schedule, &call, r, NULL, NULL);

            census.repeats =
                times(phases->calls[i].count, (uint64_t)round.repeats);
            ta_schedule_round(schedule, &call, r, count_message, &census);
            census.repeats =
                times(census.repeats, call.members * (call.members - 1ULL));
            if (round.all_to_all_bytes)
                count_message(&census, 0, 0, round.all_to_all_bytes);
        }
    }
}
