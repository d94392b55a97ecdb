/* A group sends to only its siblings, the groups with the same parent, so that
 * no higher uplink is in the way. It can send only as much as they have nodes
 * to take, so each meets the next larger one, and the largest meets them all.
 */
#include "lib/probe/saturation.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/graph/groups.h"

/* Two with the neighbours in size, and one for the largest. */
#define TURNS 3

struct group {
    uint32_t number;
    uint32_t parent;
    uint32_t size;
    const uint32_t *nodes;
};

struct test {
    uint32_t nodes;
    ta_saturate_fn *saturate;
    void *context;
    uint32_t *partner;
    double *bandwidth;
    uint32_t count;       /* of the level at hand */
    struct group *groups; /* siblings together, the largest first */
};

static int by_parent_then_size(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;

    if (a->parent != b->parent)
        return a->parent < b->parent ? -1 : 1;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void join(uint32_t *partner, uint32_t a, uint32_t b)
{
    partner[a] = b;
    partner[b] = a;
}

static void pair_neighbours(const struct group *siblings, uint32_t count,
                            unsigned turn, uint32_t *partner)
{
    for (uint32_t pair = 0; pair < count / 2; pair++) {
        const struct group *a = &siblings[2 * pair + turn];
        const struct group *b = &siblings[(2 * pair + turn + 1) % count];

        for (uint32_t i = 0; i < a->size && i < b->size; i++)
            join(partner, a->nodes[i], b->nodes[i]);
    }
}

/* It takes a node from each in turn, which spreads the load on their uplinks.
 */
static void pair_largest(const struct group *siblings, uint32_t count,
                         uint32_t *partner)
{
    uint32_t taken = 0;

    if (count < 3 || siblings[0].size == siblings[1].size)
        return;
    for (uint32_t i = 0; i < siblings[1].size; i++)
        for (uint32_t g = 1;
             g < count && i < siblings[g].size && taken < siblings[0].size; g++)
            join(partner, siblings[0].nodes[taken++], siblings[g].nodes[i]);
}

static void plan(const struct test *test, unsigned turn)
{
    const struct group *groups = test->groups;

    for (uint32_t n = 0; n < test->nodes; n++)
        test->partner[n] = TA_SURVEY_IDLE;
    for (uint32_t first = 0, end = 0; first < test->count; first = end) {
        while (end < test->count && groups[end].parent == groups[first].parent)
            end++;
        if (turn < TURNS - 1)
            pair_neighbours(groups + first, end - first, turn, test->partner);
        else
            pair_largest(groups + first, end - first, test->partner);
    }
}

/* All it sent, over the time until its slowest node was done. */
static double rate_of(const struct test *test, const struct group *group)
{
    double slowest = HUGE_VAL;
    unsigned senders = 0;

    for (uint32_t i = 0; i < group->size; i++) {
        if (test->partner[group->nodes[i]] != TA_SURVEY_IDLE) {
            slowest = fmin(slowest, test->bandwidth[group->nodes[i]]);
            senders++;
        }
    }
    return senders ? slowest * senders : 0;
}

static int measure_level(struct test *test, const struct ta_levels *levels,
                         unsigned level, double *const *uplink,
                         struct ta_error *err)
{
    bool top = level + 1 == levels->count;
    struct group *groups = test->groups;
    double *rate = uplink[level];
    struct ta_groups members;

    test->count = levels->groups[level];
    if (ta_groups_init(&members, levels->group_of[level], test->nodes,
                       test->count, err))
        return -1;
    for (uint32_t g = 0; g < test->count; g++) {
        const uint32_t *nodes = members.member + members.first[g];

        groups[g] =
            (struct group){g, top ? 0 : levels->group_of[level + 1][*nodes],
                           members.first[g + 1] - members.first[g], nodes};
    }
    qsort(groups, test->count, sizeof(*groups), by_parent_then_size);
    for (unsigned turn = 0; turn < TURNS; turn++) {
        plan(test, turn);
        test->saturate(test->context, test->partner, test->bandwidth);
        for (const struct group *g = groups; g < groups + test->count; g++)
            rate[g->number] = fmax(rate[g->number], rate_of(test, g));
    }
    /* What leaves a group with no sibling also leaves its parent. */
    for (const struct group *g = groups; g < groups + test->count; g++)
        if (!top && rate[g->number] == 0)
            rate[g->number] = uplink[level + 1][g->parent];
    ta_groups_clear(&members);
    return 0;
}

int ta_saturation_measure(const struct ta_levels *levels, uint32_t nodes,
                          ta_saturate_fn *saturate, void *context,
                          double *uplink[TA_SURVEY_MAX_LEVELS],
                          struct ta_error *err)
{
    struct test test = {.nodes = nodes,
                        .saturate = saturate,
                        .context = context,
                        .partner = ta_alloc(nodes, sizeof(*test.partner), err),
                        .bandwidth =
                            ta_alloc(nodes, sizeof(*test.bandwidth), err),
                        .groups = ta_alloc(nodes, sizeof(*test.groups), err)};
    int status = test.partner && test.bandwidth && test.groups ? 0 : -1;

    for (unsigned level = levels->count; !status && level-- > 0;) {
        uplink[level] = ta_alloc(levels->groups[level], sizeof(double), err);
        status = uplink[level]
                     ? measure_level(&test, levels, level, uplink, err)
                     : -1;
    }
    free(test.partner);
    free(test.bandwidth);
    free(test.groups);
    return status;
}
