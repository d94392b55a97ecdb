#include "lib/record/series.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

/* So few members that send to all are hubs, and no all-to-all. */
#define MOST_HUBS 16

enum {
    PHASE,
    GROUP,
    OPERATION,
    ROOT,
    SIZE_BIN,
    RANK,
    KEYS
};

static int compare_by(const struct ta_counted_call *x,
                      const struct ta_counted_call *y, int keys)
{
    const struct ta_counted_call *both[] = {x, y};
    uint64_t key[2][KEYS];

    for (int i = 0; i < 2; i++) {
        const struct ta_counted_call *call = both[i];

        key[i][PHASE] = call->phase;
        key[i][GROUP] = call->group->order;
        key[i][OPERATION] = call->operation;
        key[i][ROOT] = call->root;
        key[i][SIZE_BIN] = call->operation == TA_OP_ALLTOALLV
                               ? 0
                               : ta_size_bin(call->bytes / call->count);
        key[i][RANK] = call->rank;
    }
    for (int k = 0; k < keys; k++)
        if (key[0][k] != key[1][k])
            return key[0][k] < key[1][k] ? -1 : 1;
    return 0;
}

static int in_order(const void *a, const void *b)
{
    return compare_by(a, b, KEYS);
}

static int spread(struct ta_phasing *phasing,
                  const struct ta_counted_call *call, struct ta_error *err)
{
    const struct ta_communicator *group = &call->group->communicator;
    uint64_t left = call->bytes;
    uint32_t others = group->size - 1;

    for (uint32_t i = 0; others && i < group->size; i++) {
        struct ta_counted_pair pair = {.share = call->share,
                                       .peer = group->member[i],
                                       .channel = TA_CHANNEL_COLLECTIVE,
                                       .count = call->count,
                                       .bytes = left / others};

        if (pair.peer == call->rank)
            continue;
        if (ta_phasing_add_pair(phasing, pair, err))
            return -1;
        left -= pair.bytes;
        others--;
    }
    return 0;
}

/* The parts are of one series, in order of rank. */
static int add_series(struct ta_phasing *phasing, struct ta_phases *phases,
                      const struct ta_counted_call *part, size_t parts,
                      struct ta_error *err)
{
    struct ta_roster_group *group = part->group;
    double size = group->communicator.size;
    bool by_shares = part->operation == TA_OP_ALLTOALLV;
    uint64_t count = 0;
    uint64_t own_count = 0;
    uint32_t senders = 0;
    double bytes = 0;

    for (size_t i = 0; i < parts; i++) {
        bool is_next = !i || part[i].rank != part[i - 1].rank;

        senders += is_next;
        own_count = (is_next ? 0 : own_count) + part[i].count;
        count = own_count > count ? own_count : count;
        bytes += (double)part[i].bytes;
    }
    if (by_shares && senders <= MOST_HUBS) {
        for (size_t i = 0; i < parts; i++)
            if (spread(phasing, &part[i], err))
                return -1;
        return 0;
    }
    if (bytes >= (double)TA_MAX_TOTAL || count > TA_MAX_TOTAL)
        return TA_FAIL(err, TA_ELIMIT,
                       "the calls add up to more than the limit of 2^63 - 1");
    double mean = bytes / (double)count / (by_shares ? size * (size - 1) : 1);

    if (!group->number)
        group->number = ++phases->communicator_count;
    phases->calls[phases->calls_count++] = (struct ta_calls){
        .phase = part->phase,
        .communicator = group->number - 1,
        .operation = part->operation,
        .root = part->root,
        .bytes = mean > 0 && mean < 1 ? 1 : (uint64_t)(mean + 0.5),
        .count = count};
    return 0;
}

int ta_series_list(struct ta_phasing *phasing, struct ta_phases *phases,
                   struct ta_error *err)
{
    struct ta_counted_call *calls = phasing->call;
    struct ta_phases listed = {0};
    size_t count = 0;
    int status = 0;

    for (size_t i = 0; i < phasing->calls; i++) {
        calls[i].phase = phasing->share[calls[i].share].phase;
        calls[i].rank = phasing->share[calls[i].share].rank;
        /* A leader may be missing, or have dropped the group. */
        if (calls[i].group->communicator.member)
            calls[count++] = calls[i];
    }
    if (!count)
        return 0;
    qsort(calls, count, sizeof(*calls), in_order);
    listed.calls = phases->calls = ta_alloc(count, sizeof(*phases->calls), err);
    if (!listed.calls)
        return -1;
    for (size_t i = 0, parts; !status && i < count; i += parts) {
        for (parts = 1; i + parts < count &&
                        !compare_by(&calls[i], &calls[i + parts], RANK);)
            parts++;
        status = add_series(phasing, &listed, &calls[i], parts, err);
    }
    phases->calls_count = listed.calls_count;
    return status;
}

int ta_series_take_groups(struct ta_roster *roster, struct ta_phases *phases,
                          struct ta_error *err)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < phases->calls_count; i++)
        if (phases->calls[i].communicator >= count)
            count = phases->calls[i].communicator + 1;
    phases->communicator = ta_alloc(count, sizeof(*phases->communicator), err);
    if (!phases->communicator)
        return -1;
    phases->communicator_count = count;
    for (size_t i = 0; i < roster->groups.capacity; i++) {
        struct ta_roster_group *group = roster->groups.slots[i].value;

        if (group && group->number) {
            phases->communicator[group->number - 1] = group->communicator;
            group->communicator.member = NULL;
        }
    }
    return 0;
}
