#include "lib/placement/placement.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/slurm/hostlist.h"

struct ta_placement *ta_placement_create(struct ta_error *err)
{
    struct ta_placement *placement = ta_alloc(1, sizeof(*placement), err);

    if (!placement)
        return NULL;
    placement->nodes = ta_names_create(err);
    if (placement->nodes)
        return placement;
    free(placement);
    return NULL;
}

void ta_placement_destroy(struct ta_placement *placement)
{
    if (!placement)
        return;
    ta_names_destroy(placement->nodes);
    free(placement->node_of);
    free(placement);
}

static int add_nodes(struct ta_names *nodes, const struct ta_hostlist *list,
                     struct ta_error *err)
{
    uint32_t count = ta_hostlist_count(list);

    if (count == 0)
        return TA_FAIL(err, TA_EINPUT, "the list of nodes is empty");
    for (uint32_t n = 0; n < count; n++) {
        char name[TA_HOST_BYTES];
        size_t size = ta_hostlist_name(list, n, name);
        uint32_t number;

        if (ta_names_add(nodes, name, size, &number, err))
            return -1;
        if (number != n)
            return TA_FAIL(err, TA_EINPUT, "the list of nodes has %s twice",
                           name);
    }
    return 0;
}

struct ta_placement *ta_placement_of_nodes(const char *hostlist,
                                           struct ta_error *err)
{
    struct ta_hostlist *list = ta_hostlist_parse(ta_span_of(hostlist), err);
    struct ta_placement *placement = list ? ta_placement_create(err) : NULL;

    if (placement && add_nodes(placement->nodes, list, err)) {
        ta_placement_destroy(placement);
        placement = NULL;
    }
    ta_hostlist_destroy(list);
    return placement;
}

static int choose_counts(const char *text, uint32_t ranks, uint32_t nodes,
                         uint32_t *counts, struct ta_error *err)
{
    if (text)
        return ta_counts_parse(ta_span_of(text), nodes, counts, err);
    if (ranks < nodes)
        return TA_FAIL(err, TA_EINPUT, "%u ranks are too few for %u nodes",
                       ranks, nodes);
    for (uint32_t n = 0; n < nodes; n++)
        counts[n] = ranks / nodes + (n < ranks % nodes);
    return 0;
}

static int fill_in_order(struct ta_placement *placement, const uint32_t *counts,
                         struct ta_error *err)
{
    uint32_t nodes = ta_names_count(placement->nodes);
    uint64_t ranks = 0;

    for (uint32_t n = 0; n < nodes; n++)
        ranks += counts[n];
    if (ranks > TA_MAX_RANKS)
        return TA_FAIL(err, TA_ELIMIT,
                       "the nodes have %" PRIu64 " tasks; the limit is %d",
                       ranks, TA_MAX_RANKS);
    placement->node_of = ta_alloc(ranks, sizeof(*placement->node_of), err);
    if (!placement->node_of)
        return -1;
    for (uint32_t n = 0; n < nodes; n++) {
        for (uint32_t i = 0; i < counts[n]; i++)
            placement->node_of[placement->ranks++] = n;
    }
    return 0;
}

struct ta_placement *ta_placement_block(const char *hostlist,
                                        const char *counts, uint32_t ranks,
                                        struct ta_error *err)
{
    struct ta_placement *placement = ta_placement_of_nodes(hostlist, err);

    if (!placement)
        return NULL;
    uint32_t nodes = ta_names_count(placement->nodes);
    uint32_t *slots = ta_alloc(nodes, sizeof(*slots), err);

    if (!slots || choose_counts(counts, ranks, nodes, slots, err) ||
        fill_in_order(placement, slots, err)) {
        ta_placement_destroy(placement);
        placement = NULL;
    }
    free(slots);
    return placement;
}

const char **ta_placement_names(const struct ta_placement *placement,
                                struct ta_error *err)
{
    uint32_t nodes = ta_names_count(placement->nodes);
    const char **names = ta_alloc(nodes, sizeof(*names), err);

    for (uint32_t n = 0; names && n < nodes; n++)
        names[n] = ta_names_get(placement->nodes, n);
    return names;
}

uint32_t *ta_placement_counts(const struct ta_placement *placement,
                              struct ta_error *err)
{
    uint32_t *counts =
        ta_alloc(ta_names_count(placement->nodes), sizeof(*counts), err);

    for (uint32_t r = 0; counts && r < placement->ranks; r++)
        counts[placement->node_of[r]]++;
    return counts;
}

struct ta_span ta_placement_short_name(struct ta_span name)
{
    for (size_t i = 1; i + 1 < name.size; i++)
        if (name.at[i] == '.')
            return isalpha((unsigned char)name.at[i + 1])
                       ? (struct ta_span){name.at, i}
                       : name;
    return name;
}

/* Pair each free node of these with the free one of others that has its name,
 * or its short name. A free node's partner is TA_NO_NAME. */
static void pair_up(const struct ta_names *these, uint32_t *their_partner,
                    const struct ta_names *others, uint32_t *others_partner,
                    bool shorten)
{
    for (uint32_t n = 0; n < ta_names_count(these); n++) {
        struct ta_span name = ta_span_of(ta_names_get(these, n));

        name = shorten ? ta_placement_short_name(name) : name;
        uint32_t other = ta_names_find(others, name.at, name.size);

        if (their_partner[n] == TA_NO_NAME && other != TA_NO_NAME &&
            others_partner[other] == TA_NO_NAME) {
            their_partner[n] = other;
            others_partner[other] = n;
        }
    }
}

/* Each of our nodes' number in the model, and the reverse. */
static int match_nodes(const struct ta_names *ours, uint32_t *number,
                       const struct ta_names *model, uint32_t *own,
                       struct ta_error *err)
{
    for (uint32_t n = 0; n < ta_names_count(ours); n++)
        number[n] = TA_NO_NAME;
    for (uint32_t n = 0; n < ta_names_count(model); n++)
        own[n] = TA_NO_NAME;
    pair_up(ours, number, model, own, false);
    pair_up(ours, number, model, own, true);
    pair_up(model, own, ours, number, true);
    for (uint32_t n = 0; n < ta_names_count(ours); n++)
        if (number[n] == TA_NO_NAME)
            return TA_FAIL(err, TA_EINPUT, "%s is not one of the job's nodes",
                           ta_names_get(ours, n));
    for (uint32_t n = 0; n < ta_names_count(model); n++)
        if (own[n] == TA_NO_NAME)
            return TA_FAIL(err, TA_EINPUT, "the job's node %s has no rank",
                           ta_names_get(model, n));
    return 0;
}

int ta_placement_renumber(struct ta_placement *placement,
                          const struct ta_placement *model,
                          struct ta_error *err)
{
    uint32_t nodes = ta_names_count(model->nodes);
    uint32_t *number =
        ta_alloc(ta_names_count(placement->nodes), sizeof(*number), err);
    uint32_t *own = number ? ta_alloc(nodes, sizeof(*own), err) : NULL;
    struct ta_names *names = own ? ta_names_create(err) : NULL;
    int status =
        names ? match_nodes(placement->nodes, number, model->nodes, own, err)
              : -1;

    for (uint32_t n = 0; status == 0 && n < nodes; n++) {
        const char *name = ta_names_get(placement->nodes, own[n]);

        status = ta_names_add(names, name, strlen(name), NULL, err);
    }
    if (status == 0) {
        for (uint32_t r = 0; r < placement->ranks; r++)
            placement->node_of[r] = number[placement->node_of[r]];
        ta_names_destroy(placement->nodes);
        placement->nodes = names;
        names = NULL;
    }
    ta_names_destroy(names);
    free(own);
    free(number);
    return status;
}
