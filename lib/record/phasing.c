#include "lib/record/phasing.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

/* What happens no more often than this is taken for start-up or a last dump. */
#define ONCE 2

enum {
    FORM_DIRECT,
    FORM_RELAYED,
    FORM_CALL
};

void ta_phasing_clear(struct ta_phasing *phasing)
{
    free(phasing->share);
    free(phasing->pair);
    free(phasing->call);
    *phasing = (struct ta_phasing){0};
}

static int malformed(struct ta_error *err)
{
    return TA_FAIL(err, TA_EINPUT, "the phases are malformed");
}

int ta_phasing_add_pair(struct ta_phasing *phasing, struct ta_counted_pair pair,
                        struct ta_error *err)
{
    if (phasing->pairs == TA_MAX_ENTRIES)
        return TA_FAIL(err, TA_ELIMIT, "more than the limit of %d entries",
                       TA_MAX_ENTRIES);
    if (ta_grow(&phasing->pair, &phasing->pair_capacity, phasing->pairs + 1,
                sizeof(pair), err))
        return -1;
    phasing->pair[phasing->pairs++] = pair;
    return 0;
}

static int add_call(struct ta_phasing *phasing, struct ta_counted_call call,
                    struct ta_error *err)
{
    double members = call.group->communicator.size;
    double weight = (double)call.count * TA_MESSAGE_WEIGHT;

    if (call.root >= (ta_operation_has_root(call.operation) ? members : 1))
        return malformed(err);
    if (ta_grow(&phasing->call, &phasing->call_capacity, phasing->calls + 1,
                sizeof(call), err))
        return -1;
    phasing->call[phasing->calls++] = call;
    if (call.operation == TA_OP_ALLTOALLV)
        weight = weight * members + (double)call.bytes;
    else if (call.operation == TA_OP_ALLTOALL ||
             call.operation == TA_OP_ALLGATHER ||
             call.operation == TA_OP_REDUCE_SCATTER)
        weight = (weight + members * (double)call.bytes) * members;
    else
        weight = (weight + (double)call.bytes) * members;
    phasing->share[call.share].weight += weight;
    return 0;
}

static int read_cell(struct ta_phasing *phasing, const struct ta_roster *roster,
                     uint64_t count, struct ta_wire *in, struct ta_error *err)
{
    uint32_t share = (uint32_t)phasing->shares - 1;
    uint64_t bytes = ta_wire_varint(in);
    uint64_t form = ta_wire_varint(in);
    uint64_t what = ta_wire_varint(in);
    uint64_t rank = ta_wire_varint(in);
    uint64_t where = ta_wire_varint(in);

    if (in->failed || form > FORM_CALL || rank >= roster->ranks)
        return malformed(err);
    if (form == FORM_CALL) {
        struct ta_counted_call call = {.share = share,
                                       .operation = (enum ta_operation)what,
                                       .root = (uint32_t)rank,
                                       .group =
                                           ta_table_find(&roster->by_id, where),
                                       .count = count,
                                       .bytes = bytes};

        return call.group && what < TA_OPERATIONS ? add_call(phasing, call, err)
                                                  : malformed(err);
    }
    if (what >= TA_CHANNEL_ORDERED || where >= TA_MAX_TURNS)
        return malformed(err);
    phasing->share[share].weight +=
        (double)count * TA_MESSAGE_WEIGHT + (double)bytes;
    return ta_phasing_add_pair(
        phasing,
        (struct ta_counted_pair){share, (uint32_t)rank, (uint8_t)what,
                                 (uint8_t)where, form == FORM_RELAYED, count,
                                 bytes},
        err);
}

int ta_phasing_add(struct ta_phasing *phasing, const struct ta_roster *roster,
                   uint32_t rank, const struct ta_tally *tally,
                   struct ta_error *err)
{
    struct ta_wire in = tally->encoded_epochs;

    for (unsigned classes = 0; in.left; classes++) {
        struct ta_phase_share share = {.rank = rank};

        share.name = ta_wire_varint(&in);
        share.first = ta_wire_varint(&in);
        share.repeats = ta_wire_varint(&in);
        share.compute_ns = ta_wire_varint(&in);
        /* Beside its classes, a rank has the rest and the open epoch. */
        if (classes == TA_MAX_CLASSES + 2 || !share.repeats ||
            share.repeats > TA_MAX_TOTAL ||
            share.compute_ns > TA_MAX_TOTAL / (TA_MAX_CLASSES + 2))
            return malformed(err);
        if (ta_grow(&phasing->share, &phasing->share_capacity,
                    phasing->shares + 1, sizeof(share), err))
            return -1;
        phasing->share[phasing->shares++] = share;
        for (uint64_t count; (count = ta_wire_varint(&in));)
            if (read_cell(phasing, roster, count, &in, err))
                return -1;
        if (in.failed)
            return malformed(err);
    }
    return 0;
}

/* The shares of one name. */
struct stretch {
    const struct ta_phase_share *heaviest;
    double weight;
    uint32_t slot; /* the phase, before phases are put in order */
};

static bool is_rare(const struct stretch *stretch)
{
    return stretch->heaviest->repeats <= ONCE;
}

static int join_shares(const struct ta_phasing *phasing, struct ta_table *named,
                       struct ta_error *err)
{
    for (size_t i = 0; i < phasing->shares; i++) {
        const struct ta_phase_share *share = &phasing->share[i];
        struct stretch *stretch = ta_table_find(named, share->name);

        if (!stretch)
            stretch = ta_table_add(named, share->name, sizeof(*stretch), err);
        if (!stretch)
            return -1;
        const struct ta_phase_share *other = stretch->heaviest;

        if (!other || share->weight > other->weight ||
            (share->weight == other->weight && share->rank < other->rank))
            stretch->heaviest = share;
        stretch->weight += share->weight;
    }
    return 0;
}

static int heaviest_first(const void *a, const void *b)
{
    const struct ta_slot *x = a;
    const struct ta_slot *y = b;
    double more = ((const struct stretch *)x->value)->weight -
                  ((const struct stretch *)y->value)->weight;

    if (more != 0)
        return more > 0 ? -1 : 1;
    return (x->key > y->key) - (x->key < y->key);
}

struct slot {
    uint64_t first;
    uint64_t repeats;
};

/* The heaviest stretches are phases of their own. The others are merged, but
 * the rare ones never with those that repeat. Returns the count of phases. */
static uint32_t fill_slots(struct ta_slot *list, size_t count,
                           struct slot slots[TA_MAX_PHASES])
{
    size_t left[2] = {0};
    uint32_t merged[2] = {TA_MAX_PHASES, TA_MAX_PHASES};
    uint32_t used = 0;

    for (size_t i = 0; i < count; i++)
        left[is_rare(list[i].value)]++;
    for (size_t i = 0; i < count; i++) {
        struct stretch *stretch = list[i].value;
        bool rare = is_rare(stretch);
        bool other_waits = left[!rare] && merged[!rare] == TA_MAX_PHASES;

        left[rare]--;
        stretch->slot = merged[rare];
        if (stretch->slot == TA_MAX_PHASES) {
            stretch->slot = used++;
            slots[stretch->slot] = (struct slot){.first = UINT64_MAX};
            if (used + other_waits == TA_MAX_PHASES)
                merged[rare] = stretch->slot;
        }
        struct slot *slot = &slots[stretch->slot];

        if (stretch->heaviest->first < slot->first)
            slot->first = stretch->heaviest->first;
        if (stretch->heaviest->repeats > slot->repeats)
            slot->repeats = stretch->heaviest->repeats;
    }
    return used;
}

static int list_phases(struct ta_phasing *phasing, const struct ta_table *named,
                       struct ta_slot *list, struct ta_profile *profile,
                       struct ta_error *err)
{
    struct ta_phases *phases = &profile->phases;
    struct slot slots[TA_MAX_PHASES] = {0};
    uint32_t phase_of[TA_MAX_PHASES] = {0};
    uint32_t count = fill_slots(list, named->count, slots);

    phases->phase = ta_alloc(count, sizeof(*phases->phase), err);
    if (!phases->phase)
        return -1;
    phases->count = count;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < count; j++)
            phase_of[i] += slots[j].first < slots[i].first ||
                           (slots[j].first == slots[i].first && j < i);
        struct ta_phase *phase = &phases->phase[phase_of[i]];

        phase->repeats = slots[i].repeats;
        phase->compute_ns = ta_alloc(profile->ranks, sizeof(uint64_t), err);
        if (!phase->compute_ns)
            return -1;
    }
    for (size_t i = 0; i < phasing->shares; i++) {
        struct ta_phase_share *share = &phasing->share[i];
        const struct stretch *stretch = ta_table_find(named, share->name);

        share->phase = phase_of[stretch->slot];
        phases->phase[share->phase].compute_ns[share->rank] +=
            share->compute_ns;
    }
    return 0;
}

int ta_phasing_finish(struct ta_phasing *phasing, struct ta_profile *profile,
                      struct ta_error *err)
{
    struct ta_table named = {0};
    struct ta_slot *list = NULL;
    size_t count = 0;
    int status = -1;

    if (!join_shares(phasing, &named, err))
        list = ta_alloc(named.count, sizeof(*list), err);
    if (list) {
        for (size_t i = 0; i < named.capacity; i++)
            if (named.slots[i].value)
                list[count++] = named.slots[i];
        qsort(list, count, sizeof(*list), heaviest_first);
        status = list_phases(phasing, &named, list, profile, err);
    }
    ta_table_clear(&named, free);
    free(list);
    return status;
}
