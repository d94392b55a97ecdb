#include "lib/graph/clique.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/sort.h"

#define LEAST_SAMPLE 8

int ta_cliques_init(struct ta_cliques *cliques, size_t count, size_t members,
                    struct ta_error *err)
{
    *cliques = (struct ta_cliques){
        .at = ta_alloc(count, sizeof(*cliques->at), err),
        .members = ta_alloc(members, sizeof(*cliques->members), err)};
    if (cliques->at && cliques->members)
        return 0;
    ta_cliques_clear(cliques);
    return -1;
}

void ta_cliques_add(struct ta_cliques *cliques, struct ta_clique clique)
{
    clique.member = memcpy(cliques->members + cliques->member_count,
                           clique.member, clique.size * sizeof(*clique.member));
    cliques->member_count += clique.size;
    cliques->at[cliques->count++] = clique;
}

void ta_cliques_clear(struct ta_cliques *cliques)
{
    free(cliques->at);
    free(cliques->members);
    *cliques = (struct ta_cliques){0};
}

/* `sorted` has room for the clique's members. */
static void add_pieces(struct ta_cliques *inside, struct ta_clique clique,
                       const uint32_t *group_of, uint64_t *sorted)
{
    uint32_t size = clique.size;

    for (uint32_t i = 0; i < size; i++)
        sorted[i] =
            (uint64_t)group_of[clique.member[i]] << 32 | clique.member[i];
    ta_sort_u64(sorted, size);
    for (uint32_t i = 0; i < size;) {
        uint32_t *member = inside->members + inside->member_count;
        uint64_t group = sorted[i] >> 32;

        clique.member = member;
        for (clique.size = 0; i < size && sorted[i] >> 32 == group; i++)
            member[clique.size++] = (uint32_t)sorted[i];
        if (clique.size > 1) {
            inside->member_count += clique.size;
            inside->at[inside->count++] = clique;
        }
    }
}

int ta_cliques_inside(const struct ta_cliques *cliques,
                      const uint32_t *group_of, struct ta_cliques *inside,
                      struct ta_error *err)
{
    size_t members = cliques->member_count;

    if (ta_cliques_init(inside, members / 2, members, err))
        return -1;
    uint64_t *sorted = ta_alloc(members, sizeof(*sorted), err);

    if (!sorted) {
        ta_cliques_clear(inside);
        return -1;
    }
    for (size_t i = 0; i < cliques->count; i++)
        add_pieces(inside, cliques->at[i], group_of, sorted);
    free(sorted);
    return 0;
}

struct share {
    uint32_t group;
    uint32_t members;
};

/* How a clique lies over the groups, in their order. */
struct footprint {
    const struct share *share;
    uint32_t groups;
    size_t number;
    double bytes;
    double messages;
};

static uint32_t count_shares(const struct ta_clique *clique,
                             const uint32_t *group_of, uint32_t *sorted,
                             struct share *share)
{
    uint32_t groups = 0;

    for (uint32_t i = 0; i < clique->size; i++)
        sorted[i] = group_of[clique->member[i]];
    ta_sort_u32(sorted, clique->size);
    for (uint32_t i = 0; i < clique->size; i++) {
        if (i == 0 || sorted[i] != sorted[i - 1])
            share[groups++].group = sorted[i];
        share[groups - 1].members++;
    }
    return groups;
}

static int compare_shares(const struct footprint *x, const struct footprint *y)
{
    if (x->groups != y->groups)
        return x->groups < y->groups ? -1 : 1;
    return memcmp(x->share, y->share, x->groups * sizeof(*x->share));
}

static int by_shares(const void *a, const void *b)
{
    const struct footprint *x = a;
    const struct footprint *y = b;
    int order = compare_shares(x, y);

    return order ? order : (x->number > y->number) - (x->number < y->number);
}

/* The columns of a grid in block order, for one, lie over the same nodes. */
static size_t merge_equal(struct footprint *prints, size_t count)
{
    size_t kept = 0;

    qsort(prints, count, sizeof(*prints), by_shares);
    for (size_t i = 0; i < count; i++) {
        if (kept && !compare_shares(&prints[kept - 1], &prints[i])) {
            prints[kept - 1].bytes += prints[i].bytes;
            prints[kept - 1].messages += prints[i].messages;
        } else {
            prints[kept++] = prints[i];
        }
    }
    return kept;
}

/* Each group sends to `sample` others, one from each equal run of distances.
 * All groups take the same distances, so each also receives its due. */
static void give_flows(const struct footprint *print, uint32_t sample,
                       ta_flow_fn *flow, void *context)
{
    uint64_t others = print->groups - 1;

    for (uint32_t a = 0; a < print->groups; a++) {
        for (uint64_t k = 0; k < sample; k++) {
            uint64_t first = k * others / sample;
            uint64_t run = (k + 1) * others / sample - first;
            uint64_t distance = 1 + first + (print->number + k) % run;
            /* Whole rows are quickest to store in ascending order. */
            uint64_t b = sample == others ? k + (k >= a)
                                          : (a + distance) % print->groups;
            struct share from = print->share[a];
            struct share to = print->share[b];
            double pairs = (double)from.members * to.members * (double)run;

            flow(context, from.group, to.group, pairs * print->bytes,
                 pairs * print->messages);
        }
    }
}

static void give_all(const struct footprint *prints, size_t count,
                     size_t max_flows, ta_flow_fn *flow, void *context)
{
    double flows = 0;

    for (size_t i = 0; i < count; i++)
        flows += (double)prints[i].groups * (prints[i].groups - 1);
    double part = flows > (double)max_flows ? (double)max_flows / flows : 1;

    for (size_t i = 0; i < count; i++) {
        uint32_t others = prints[i].groups - 1;
        uint32_t sample = (uint32_t)(part * others);

        sample = sample < LEAST_SAMPLE ? LEAST_SAMPLE : sample;
        give_flows(&prints[i], sample < others ? sample : others, flow,
                   context);
    }
}

int ta_cliques_fold(const struct ta_clique *cliques, size_t count,
                    const uint32_t *group_of, size_t max_flows,
                    ta_flow_fn *flow, void *context, struct ta_error *err)
{
    size_t members = 0;
    uint32_t largest = 0;

    for (size_t i = 0; i < count; i++) {
        members += cliques[i].size;
        largest = cliques[i].size > largest ? cliques[i].size : largest;
    }
    struct footprint *prints = ta_alloc(count, sizeof(*prints), err);
    struct share *shares = ta_alloc(members, sizeof(*shares), err);
    uint32_t *sorted = ta_alloc(largest, sizeof(*sorted), err);
    int status = prints && shares && sorted ? 0 : -1;

    for (size_t i = 0, used = 0; !status && i < count; i++) {
        const struct ta_clique *clique = &cliques[i];

        prints[i] = (struct footprint){
            .share = shares + used,
            .groups = count_shares(clique, group_of, sorted, shares + used),
            .number = i,
            .bytes = clique->bytes,
            .messages = ta_clique_messages(clique)};
        used += prints[i].groups;
    }
    if (!status)
        give_all(prints, merge_equal(prints, count), max_flows, flow, context);
    free(prints);
    free(shares);
    free(sorted);
    return status;
}
