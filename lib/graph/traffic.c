#include "lib/graph/traffic.h"

#include <stdbool.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/limits.h"
#include "lib/base/sort.h"
#include "lib/graph/groups.h"

static struct ta_traffic *create(uint32_t ranks, size_t entries,
                                 int with_messages, struct ta_error *err)
{
    if (ranks > TA_MAX_RANKS || entries > TA_MAX_ENTRIES) {
        ta_error_set(err, TA_ELIMIT,
                     "%u ranks with %zu entries; the limits are %d and %d",
                     ranks, entries, TA_MAX_RANKS, TA_MAX_ENTRIES);
        return NULL;
    }
    struct ta_traffic *traffic = ta_alloc(1, sizeof(*traffic), err);

    if (!traffic)
        return NULL;
    traffic->ranks = ranks;
    traffic->first = ta_alloc((size_t)ranks + 1, sizeof(size_t), err);
    traffic->peer = ta_alloc(entries, sizeof(uint32_t), err);
    traffic->bytes = ta_alloc(entries, sizeof(double), err);
    if (with_messages)
        traffic->messages = ta_alloc(entries, sizeof(double), err);
    if (traffic->first && traffic->peer && traffic->bytes &&
        (traffic->messages || !with_messages))
        return traffic;
    ta_traffic_destroy(traffic);
    return NULL;
}

void ta_traffic_destroy(struct ta_traffic *traffic)
{
    if (!traffic)
        return;
    free(traffic->first);
    free(traffic->peer);
    free(traffic->bytes);
    free(traffic->messages);
    free(traffic);
}

/* Sums one row at a time, in whatever order its entries come. */
struct row_sum {
    struct ta_traffic *out;
    size_t end; /* of the entries written, the open row's included */
    struct sum {
        double bytes;
        double messages;
        bool used;
    } * to;
};

static int row_sum_init(struct row_sum *row, uint32_t ranks, size_t entries,
                        bool with_messages, struct ta_error *err)
{
    if (entries > (size_t)ranks * ranks)
        entries = (size_t)ranks * ranks;
    row->out = create(ranks, entries, with_messages, err);
    row->to = row->out ? ta_alloc(ranks, sizeof(*row->to), err) : NULL;
    if (row->to)
        return 0;
    ta_traffic_destroy(row->out);
    row->out = NULL;
    return -1;
}

static void row_add(struct row_sum *row, uint32_t peer, double bytes,
                    double messages)
{
    struct sum *sum = &row->to[peer];

    if (!sum->used)
        row->out->peer[row->end++] = peer;
    *sum = (struct sum){sum->bytes + bytes, sum->messages + messages, true};
}

static void sort_peers(uint32_t *peers, size_t count)
{
    if (count > 64) {
        ta_sort_u32(peers, count);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint32_t peer = peers[i];
        size_t at = i;

        for (; at > 0 && peers[at - 1] > peer; at--)
            peers[at] = peers[at - 1];
        peers[at] = peer;
    }
}

static void row_close(struct row_sum *row, uint32_t rank)
{
    struct ta_traffic *out = row->out;

    sort_peers(out->peer + out->first[rank], row->end - out->first[rank]);
    for (size_t e = out->first[rank]; e < row->end; e++) {
        struct sum *sum = &row->to[out->peer[e]];

        out->bytes[e] = sum->bytes;
        if (out->messages)
            out->messages[e] = sum->messages;
        *sum = (struct sum){0};
    }
    out->first[rank + 1] = row->end;
}

struct ta_traffic *ta_traffic_from_flows(uint32_t ranks,
                                         const struct ta_flow *flows,
                                         size_t count, struct ta_error *err)
{
    struct row_sum row = {0};
    struct ta_groups by_sender = {0};
    bool with_messages = false;

    if (count > TA_MAX_ENTRIES) {
        ta_error_set(err, TA_ELIMIT, "%zu flows; the limit is %d", count,
                     TA_MAX_ENTRIES);
        return NULL;
    }
    uint32_t *sender = ta_alloc(count, sizeof(*sender), err);

    if (!sender)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (flows[i].from >= ranks || flows[i].to >= ranks) {
            ta_error_set(err, TA_EINPUT,
                         "a flow from rank %u to %u, with only %u ranks",
                         flows[i].from, flows[i].to, ranks);
            goto out;
        }
        sender[i] = flows[i].from;
        with_messages |= flows[i].messages > 0;
    }
    if (ta_groups_init(&by_sender, sender, (uint32_t)count, ranks, err) ||
        row_sum_init(&row, ranks, count, with_messages, err))
        goto out;
    for (uint32_t r = 0; r < ranks; r++) {
        for (uint32_t i = by_sender.first[r]; i < by_sender.first[r + 1]; i++) {
            const struct ta_flow *flow = &flows[by_sender.member[i]];

            if (flow->to != r)
                row_add(&row, flow->to, flow->bytes, flow->messages);
        }
        row_close(&row, r);
    }
out:
    free(sender);
    free(row.to);
    ta_groups_clear(&by_sender);
    return row.out;
}

struct ta_traffic *ta_traffic_fold(const struct ta_traffic *traffic,
                                   const uint32_t *group_of, uint32_t groups,
                                   struct ta_error *err)
{
    struct row_sum row = {0};
    struct ta_groups ranks = {0};

    if (ta_groups_init(&ranks, group_of, traffic->ranks, groups, err) ||
        row_sum_init(&row, groups, traffic->first[traffic->ranks], true, err))
        goto out;
    for (uint32_t g = 0; g < groups; g++) {
        for (uint32_t i = ranks.first[g]; i < ranks.first[g + 1]; i++) {
            uint32_t r = ranks.member[i];

            for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++)
                if (group_of[traffic->peer[e]] != g)
                    row_add(&row, group_of[traffic->peer[e]], traffic->bytes[e],
                            traffic->messages ? traffic->messages[e] : 1);
        }
        row_close(&row, g);
    }
out:
    free(row.to);
    ta_groups_clear(&ranks);
    return row.out;
}
