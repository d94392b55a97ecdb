/* Phases and loads as bytes. Their users trust all that is taken here. */
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/profile/encoding_private.h"

/* So that the memory for members stays in proportion to the file. */
#define LONGEST_RUN 128

/* Fails the wire, and gives 0, unless the number is below `end`. */
static uint64_t take_below(struct ta_wire *in, uint64_t end)
{
    uint64_t number = ta_wire_varint(in);

    in->failed |= number >= end;
    return in->failed ? 0 : number;
}

/* A count of items that each take at least item_bytes of what follows. */
static uint32_t take_count(struct ta_wire *in, size_t item_bytes)
{
    uint64_t count = take_below(in, UINT32_MAX);

    return ta_wire_holds(in, count, item_bytes) ? (uint32_t)count : 0;
}

static int check(const struct ta_wire *in, struct ta_error *err)
{
    return in->failed ? ta_encoding_damaged(err) : 0;
}

static void put_values(struct ta_buffer *out, const uint64_t *values,
                       uint32_t ranks)
{
    ta_wire_put_varint(out, values != NULL);
    for (uint32_t r = 0; values && r < ranks; r++)
        ta_wire_put_varint(out, values[r]);
}

static int take_values(struct ta_wire *in, uint32_t ranks, uint64_t **values,
                       struct ta_error *err)
{
    if (!take_below(in, 2) || !ta_wire_holds(in, ranks, 1))
        return check(in, err);
    *values = ta_alloc(ranks, sizeof(**values), err);
    if (!*values)
        return -1;
    for (uint32_t r = 0; r < ranks; r++)
        (*values)[r] = take_below(in, TA_MAX_TOTAL + 1);
    return check(in, err);
}

/* A stride counts round the world, so a descending run has one too. */
static uint32_t stride_at(const uint32_t *member, uint32_t ranks)
{
    return (member[1] + ranks - member[0]) % ranks;
}

static void put_communicator(struct ta_buffer *out,
                             const struct ta_communicator *group,
                             uint32_t ranks)
{
    ta_wire_put_varint(out, group->membership);
    ta_wire_put_varint(out, group->size);
    for (uint32_t i = 0, length; i < group->size; i += length) {
        const uint32_t *run = group->member + i;
        uint32_t stride = i + 1 < group->size ? stride_at(run, ranks) : 0;

        length = 1;
        while (length < LONGEST_RUN && i + length < group->size &&
               stride_at(run + length - 1, ranks) == stride)
            length++;
        ta_wire_put_varint(out, length - 1);
        ta_wire_put_varint(out, *run);
        ta_wire_put_varint(out, stride);
    }
}

/* `seen` is false for each rank, before and after. */
static int take_communicator(struct ta_wire *in, uint32_t ranks, bool *seen,
                             struct ta_communicator *group,
                             struct ta_error *err)
{
    group->membership = take_below(in, TA_MEMBERSHIPS);
    uint32_t size = take_below(in, ranks + 1);

    if (!size || !ta_wire_holds(in, size / LONGEST_RUN, 3))
        return ta_encoding_damaged(err);
    group->member = ta_alloc(size, sizeof(*group->member), err);
    if (!group->member)
        return -1;
    while (!in->failed && group->size < size) {
        uint32_t length = take_below(in, LONGEST_RUN) + 1;
        uint32_t rank = take_below(in, ranks);
        uint32_t stride = take_below(in, ranks);

        for (; length && group->size < size && !seen[rank]; length--) {
            seen[rank] = true;
            group->member[group->size++] = rank;
            rank = (rank + stride) % ranks;
        }
        in->failed |= length > 0;
    }
    for (uint32_t i = 0; i < group->size; i++)
        seen[group->member[i]] = false;
    return check(in, err);
}

static int take_communicators(struct ta_wire *in, uint32_t ranks,
                              struct ta_phases *phases, struct ta_error *err)
{
    uint32_t count = take_count(in, 5);
    bool *seen = ta_alloc(ranks, sizeof(*seen), err);

    phases->communicator = ta_alloc(count, sizeof(*phases->communicator), err);
    int status = seen && phases->communicator ? 0 : -1;

    while (!status && phases->communicator_count < count)
        status = take_communicator(
            in, ranks, seen,
            &phases->communicator[phases->communicator_count++], err);
    free(seen);
    return status;
}

static void put_calls(struct ta_buffer *out, const struct ta_calls *calls)
{
    ta_wire_put_varint(out, calls->phase);
    ta_wire_put_varint(out, calls->communicator);
    ta_wire_put_varint(out, calls->operation);
    ta_wire_put_varint(out, calls->root);
    ta_wire_put_varint(out, calls->bytes);
    ta_wire_put_varint(out, calls->count);
}

static int take_calls(struct ta_wire *in, struct ta_phases *phases,
                      struct ta_error *err)
{
    uint32_t count = take_count(in, 6);

    phases->calls = ta_alloc(count, sizeof(*phases->calls), err);
    if (!phases->calls)
        return -1;
    while (!in->failed && phases->calls_count < count) {
        struct ta_calls *calls = &phases->calls[phases->calls_count++];

        calls->phase = take_below(in, phases->count);
        calls->communicator = take_below(in, phases->communicator_count);
        calls->operation = take_below(in, TA_OPERATIONS);
        if (in->failed)
            break;
        calls->root =
            take_below(in, ta_operation_has_root(calls->operation)
                               ? phases->communicator[calls->communicator].size
                               : 1);
        calls->bytes = take_below(in, TA_MAX_TOTAL + 1);
        calls->count = take_below(in, TA_MAX_TOTAL + 1);
        in->failed |= calls > phases->calls && calls->phase < calls[-1].phase;
    }
    return check(in, err);
}

static void put_exchange(struct ta_buffer *out,
                         const struct ta_exchange *exchange)
{
    ta_wire_put_varint(out, exchange->phase);
    ta_wire_put_varint(out, exchange->turn);
    ta_wire_put_varint(out, exchange->kind);
    ta_wire_put_varint(out, exchange->relayed);
    ta_encoding_put_traffic(out, exchange->traffic);
}

static int take_exchanges(struct ta_wire *in, uint32_t ranks,
                          struct ta_phases *phases, struct ta_error *err)
{
    uint32_t count = take_count(in, ranks + 24);
    uint64_t previous = 0;

    phases->exchange = ta_alloc(count, sizeof(*phases->exchange), err);
    if (!phases->exchange)
        return -1;
    while (phases->exchange_count < count) {
        struct ta_exchange *one = &phases->exchange[phases->exchange_count++];

        one->phase = take_below(in, phases->count + 1);
        one->turn = take_below(in, UINT32_MAX);
        one->kind = take_below(in, TA_KINDS);
        one->relayed = take_below(in, 2);
        uint64_t place = (uint64_t)one->phase << 32 | one->turn;

        if (in->failed || one->kind == TA_KIND_FILE || place < previous)
            return ta_encoding_damaged(err);
        previous = place;
        one->traffic = ta_encoding_take_traffic(in, ranks, err);
        if (!one->traffic)
            return -1;
    }
    return check(in, err);
}

void ta_encoding_put_phases(struct ta_buffer *out,
                            const struct ta_profile *profile)
{
    const struct ta_phases *phases = &profile->phases;

    ta_wire_put_varint(out, phases->follows_nodes);
    ta_wire_put_varint(out, phases->count);
    for (uint32_t i = 0; i < phases->count; i++) {
        ta_wire_put_varint(out, phases->phase[i].repeats);
        put_values(out, phases->phase[i].compute_ns, profile->ranks);
    }
    ta_wire_put_varint(out, phases->communicator_count);
    for (uint32_t i = 0; i < phases->communicator_count; i++)
        put_communicator(out, &phases->communicator[i], profile->ranks);
    ta_wire_put_varint(out, phases->calls_count);
    for (uint32_t i = 0; i < phases->calls_count; i++)
        put_calls(out, &phases->calls[i]);
    ta_wire_put_varint(out, phases->exchange_count);
    for (uint32_t i = 0; i < phases->exchange_count; i++)
        put_exchange(out, &phases->exchange[i]);
    for (uint32_t i = 0; i < phases->count; i++) {
        ta_wire_put_varint(out, phases->phase[i].start_up);
        ta_wire_put_varint(out, phases->phase[i].ending);
    }
}

/* A section may end without them. */
static int take_times(struct ta_wire *in, struct ta_phases *phases,
                      struct ta_error *err)
{
    uint32_t count = in->left ? phases->count : 0;

    for (struct ta_phase *at = phases->phase; at < phases->phase + count;
         at++) {
        at->start_up = take_below(in, TA_WHOLE_PHASE + 1);
        at->ending = take_below(in, TA_WHOLE_PHASE + 1 - at->start_up);
    }
    return check(in, err);
}

int ta_encoding_take_phases(struct ta_wire *in, struct ta_profile *profile,
                            struct ta_error *err)
{
    struct ta_phases *phases = &profile->phases;

    phases->follows_nodes = take_below(in, 2);
    uint32_t count = take_below(in, TA_MAX_PHASES + 1);

    if (phases->phase || !profile->ranks || !count)
        return ta_encoding_damaged(err);
    phases->phase = ta_alloc(count, sizeof(*phases->phase), err);
    if (!phases->phase)
        return -1;
    while (phases->count < count) {
        struct ta_phase *phase = &phases->phase[phases->count++];

        phase->repeats = take_below(in, TA_MAX_TOTAL + 1);
        if (take_values(in, profile->ranks, &phase->compute_ns, err))
            return -1;
    }
    if (take_communicators(in, profile->ranks, phases, err) ||
        take_calls(in, phases, err) ||
        take_exchanges(in, profile->ranks, phases, err))
        return -1;
    return take_times(in, phases, err);
}

void ta_encoding_put_loads(struct ta_buffer *out,
                           const struct ta_profile *profile)
{
    const struct ta_rank_loads *loads = &profile->loads;

    for (unsigned k = 0; k < TA_RESOURCES; k++)
        put_values(out, loads->use[k], profile->ranks);
    ta_wire_put_varint(out, loads->role != NULL);
    if (loads->role)
        ta_buffer_add(out, loads->role, profile->ranks);
}

int ta_encoding_take_loads(struct ta_wire *in, struct ta_profile *profile,
                           struct ta_error *err)
{
    struct ta_rank_loads *loads = &profile->loads;

    if (ta_rank_loads_known(loads) || !profile->ranks)
        return ta_encoding_damaged(err);
    for (unsigned k = 0; k < TA_RESOURCES; k++)
        if (take_values(in, profile->ranks, &loads->use[k], err))
            return -1;
    if (!take_below(in, 2) || !ta_wire_holds(in, profile->ranks, 1))
        return check(in, err);
    loads->role = ta_alloc(profile->ranks, sizeof(*loads->role), err);
    if (!loads->role)
        return -1;
    for (uint32_t r = 0; r < profile->ranks; r++)
        loads->role[r] = take_below(in, TA_MAX_ROLES);
    return check(in, err);
}
