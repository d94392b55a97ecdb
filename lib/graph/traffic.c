#include "lib/graph/traffic.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/sort.h"
#include "lib/graph/builder.h"
#include "lib/graph/groups.h"

/* The flows that stand for cliques which no matrix could hold. */
#define SAMPLED_FLOWS 4194304

void ta_traffic_destroy(struct ta_traffic *traffic)
{
    if (!traffic)
        return;
    free(traffic->first);
    free(traffic->peer);
    free(traffic->bytes);
    free(traffic->messages);
    ta_cliques_clear(&traffic->cliques);
    free(traffic);
}

double ta_traffic_pairs(const struct ta_traffic *traffic)
{
    double pairs = (double)traffic->first[traffic->ranks];

    for (size_t i = 0; i < traffic->cliques.count; i++)
        pairs += ta_clique_pairs(&traffic->cliques.at[i]);
    return pairs;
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

struct sum {
    uint64_t bytes;
    uint64_t messages;
};

/* Add up the row of group g. `to` is zeros for each group, before and after. */
static void fold_row(const struct ta_traffic *traffic, const uint32_t *group_of,
                     const struct ta_groups *ranks, uint32_t g, struct sum *to,
                     struct ta_traffic *out)
{
    size_t end = out->first[g];

    for (uint32_t i = ranks->first[g]; i < ranks->first[g + 1]; i++) {
        uint32_t r = ranks->member[i];

        for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++) {
            uint32_t peer = group_of[traffic->peer[e]];

            if (peer == g)
                continue;
            if (!to[peer].messages)
                out->peer[end++] = peer;
            to[peer].bytes += traffic->bytes[e];
            to[peer].messages += ta_traffic_messages(traffic, e);
        }
    }
    sort_peers(out->peer + out->first[g], end - out->first[g]);
    for (size_t e = out->first[g]; e < end; e++) {
        out->bytes[e] = to[out->peer[e]].bytes;
        out->messages[e] = to[out->peer[e]].messages;
        to[out->peer[e]] = (struct sum){0};
    }
    out->first[g + 1] = end;
}

static struct ta_traffic *fold_rows(const struct ta_traffic *traffic,
                                    const uint32_t *group_of, uint32_t groups,
                                    struct ta_error *err)
{
    size_t entries = traffic->first[traffic->ranks];
    struct ta_traffic *out = ta_alloc(1, sizeof(*out), err);
    struct ta_groups ranks = {0};

    if (!out)
        return NULL;
    if (entries > (size_t)groups * groups)
        entries = (size_t)groups * groups;
    *out = (struct ta_traffic){
        .ranks = groups,
        .first = ta_alloc((size_t)groups + 1, sizeof(*out->first), err),
        .peer = ta_alloc(entries, sizeof(*out->peer), err),
        .bytes = ta_alloc(entries, sizeof(*out->bytes), err),
        .messages = ta_alloc(entries, sizeof(*out->messages), err)};
    struct sum *to = ta_alloc(groups, sizeof(*to), err);

    if (out->first && out->peer && out->bytes && out->messages && to &&
        !ta_groups_init(&ranks, group_of, traffic->ranks, groups, err)) {
        for (uint32_t g = 0; g < groups; g++)
            fold_row(traffic, group_of, &ranks, g, to, out);
    } else {
        ta_traffic_destroy(out);
        out = NULL;
    }
    free(to);
    ta_groups_clear(&ranks);
    return out;
}

struct folding {
    struct ta_builder builder;
    bool failed;
    struct ta_error *err;
};

static void add_flow(void *context, uint32_t from, uint32_t to, double bytes,
                     double messages)
{
    struct folding *folding = context;

    folding->failed =
        folding->failed ||
        ta_builder_add(&folding->builder, from, to, (uint64_t)bytes,
                       (uint64_t)messages, folding->err);
}

struct ta_traffic *ta_traffic_fold(const struct ta_traffic *traffic,
                                   const uint32_t *group_of, uint32_t groups,
                                   struct ta_error *err)
{
    const struct ta_cliques *cliques = &traffic->cliques;
    struct ta_traffic *rows = fold_rows(traffic, group_of, groups, err);
    struct folding folding = {.err = err};

    if (!rows || !cliques->count)
        return rows;
    double pairs =
        ta_traffic_pairs(traffic) - (double)traffic->first[traffic->ranks];
    bool fits = pairs + (double)rows->first[groups] <= TA_MAX_ENTRIES;
    bool failed = ta_builder_init(&folding.builder, groups, 0, err) ||
                  ta_builder_add_matrix(&folding.builder, rows, 0, 1, err) ||
                  ta_cliques_fold(cliques->at, cliques->count, group_of,
                                  fits ? TA_MAX_ENTRIES : SAMPLED_FLOWS,
                                  add_flow, &folding, err);

    ta_traffic_destroy(rows);
    if (!failed && !folding.failed)
        return ta_builder_finish(&folding.builder, err);
    ta_builder_clear(&folding.builder);
    return NULL;
}
