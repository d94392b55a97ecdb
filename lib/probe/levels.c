/* Single-linkage clustering, cut at the gaps. Noise only slows a measurement,
 * so the fastest pairs, which single linkage follows, are the soundest. */
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/probe/survey.h"

/* Pairs across groups must cost this many times more than those that formed
 * the groups. */
#define LEAST_GAP 1.3
/* The part of the pairs inside the groups that must be on the fast side. */
#define LEAST_AGREEMENT 0.8
/* Noise can make a pair or two look fast, but not this many. */
#define BEYOND_LUCK 6

struct pair {
    uint32_t a;
    uint32_t b;
    double cost;
};

struct clustering {
    uint32_t nodes;
    size_t count;
    struct pair *pairs; /* cheapest first */
    uint32_t groups;
    uint32_t *parent; /* a forest whose roots are each group's first node */
};

static int cheaper_first(const void *left, const void *right)
{
    const struct pair *x = left;
    const struct pair *y = right;

    if (x->cost != y->cost)
        return x->cost < y->cost ? -1 : 1;
    if (x->a != y->a)
        return x->a < y->a ? -1 : 1;
    return (x->b > y->b) - (x->b < y->b);
}

static uint32_t root_of(uint32_t *parent, uint32_t node)
{
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

/* Are most of the pairs that this level newly joins fast, and too many of them
 * to be noise? */
static bool convincing(const struct clustering *c,
                       const struct ta_levels *levels, double far_cost)
{
    const uint32_t *inner =
        levels->count ? levels->group_of[levels->count - 1] : NULL;
    size_t inside = 0;
    size_t fast = 0;

    for (size_t i = 0; i < c->count; i++) {
        struct pair pair = c->pairs[i];

        if (root_of(c->parent, pair.a) != root_of(c->parent, pair.b) ||
            (inner && inner[pair.a] == inner[pair.b]))
            continue;
        inside++;
        fast += pair.cost * LEAST_GAP <= far_cost;
    }

    uint32_t earlier = inner ? levels->groups[levels->count - 1] : c->nodes;
    bool confirm_each_other = fast > earlier - c->groups;
    bool join_most = fast > 1 && 2 * c->groups <= earlier + 1;

    return (fast >= BEYOND_LUCK || confirm_each_other || join_most) &&
           (double)fast >= LEAST_AGREEMENT * (double)inside;
}

static int add_level(const struct clustering *c, struct ta_levels *levels,
                     struct ta_error *err)
{
    uint32_t *group_of = ta_alloc(c->nodes, sizeof(*group_of), err);
    uint32_t groups = 0;

    if (!group_of)
        return -1;
    for (uint32_t n = 0; n < c->nodes; n++) {
        uint32_t root = root_of(c->parent, n);

        group_of[n] = root == n ? groups++ : group_of[root];
    }
    levels->groups[levels->count] = groups;
    levels->group_of[levels->count++] = group_of;
    return 0;
}

static int cluster(struct clustering *c, struct ta_levels *levels,
                   struct ta_error *err)
{
    double last_cost = 0;

    qsort(c->pairs, c->count, sizeof(*c->pairs), cheaper_first);
    c->groups = c->nodes;
    for (uint32_t n = 0; n < c->nodes; n++)
        c->parent[n] = n;
    for (size_t i = 0; i < c->count && levels->count < TA_SURVEY_MAX_LEVELS;
         i++) {
        struct pair pair = c->pairs[i];
        uint32_t a = root_of(c->parent, pair.a);
        uint32_t b = root_of(c->parent, pair.b);

        if (a == b)
            continue;
        if (pair.cost >= LEAST_GAP * last_cost &&
            convincing(c, levels, pair.cost) && add_level(c, levels, err))
            return -1;
        c->parent[a > b ? a : b] = a > b ? b : a;
        c->groups--;
        last_cost = pair.cost;
    }
    return 0;
}

int ta_levels_infer(const struct ta_survey *survey, struct ta_levels *levels,
                    struct ta_error *err)
{
    struct clustering c = {
        .nodes = survey->nodes,
        .count = survey->count,
        .pairs = ta_alloc(survey->count, sizeof(*c.pairs), err),
        .parent = ta_alloc(survey->nodes, sizeof(*c.parent), err)};
    int status = c.pairs && c.parent ? 0 : -1;

    *levels = (struct ta_levels){0};
    for (int by_latency = 0; by_latency < 2 && !status && !levels->count;
         by_latency++) {
        for (size_t i = 0; i < c.count; i++) {
            struct ta_sample s = survey->samples[i];

            c.pairs[i] = (struct pair){
                s.a, s.b, by_latency ? s.latency_s : 1 / s.bandwidth};
        }
        status = cluster(&c, levels, err);
        levels->by_latency = by_latency && levels->count;
    }
    if (status)
        ta_levels_clear(levels);
    free(c.pairs);
    free(c.parent);
    return status;
}

void ta_levels_clear(struct ta_levels *levels)
{
    for (unsigned level = 0; level < levels->count; level++)
        free(levels->group_of[level]);
    *levels = (struct ta_levels){0};
}
