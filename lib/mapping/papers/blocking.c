/* Ranks are sorted by box and nodes by group, tier by tier from the inside, and
 * the two orders matched. Boxes that the grid's edge cuts, and groups of an
 * unusual size, go last, so that they shift none of the others. */
#include "lib/mapping/papers/blocking.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/mapping/papers/boxes.h"
#include "lib/mapping/papers/common.h"
#include "lib/mapping/papers/places.h"
#include "lib/mapping/settings.h"

struct blocking {
    struct ta_run *run;
    enum ta_tier top;
    bool at_random;
    bool has_grid;
    struct ta_grid grid;
    uint32_t usual[TA_TIERS]; /* ranks in a group */
    uint32_t *ranks;
    uint32_t *nodes;
    uint32_t *group_of; /* each node's, in the tier at hand */
    double *key;        /* for each rank, or each node */
};

/* How many coordinates the nodes of a drawer or supernode share; 0 if the
 * machine has no such groups. */
static unsigned tier_depth(const struct ta_network *network, enum ta_tier tier)
{
    if (!network || network->lattice || network->axes == 0)
        return 0;
    unsigned drawer = strcmp(network->kind, "dragonfly") ? network->axes : 2;

    return tier == TA_TIER_DRAWER ? drawer : drawer - 1;
}

/* From 0 up to 1, and the same each time for one number. */
static double draw(const struct blocking *work, uint32_t number)
{
    struct ta_random random =
        ta_random_stream(work->run->options->seed, number);

    return ta_random_unit(&random);
}

/* The size of group that holds most ranks in all; 0 on failure. */
static uint32_t usual_size(const uint32_t *size, uint32_t groups,
                           uint32_t ranks, struct ta_error *err)
{
    uint32_t *held = ta_alloc((size_t)ranks + 1, sizeof(*held), err);
    uint32_t usual = 0;

    for (uint32_t g = 0; held && g < groups; g++) {
        held[size[g]] += size[g];
        if (held[size[g]] > held[usual])
            usual = size[g];
    }
    free(held);
    return usual;
}

static int sort_nodes(struct blocking *work, enum ta_tier tier, uint32_t *usual,
                      struct ta_error *err)
{
    const struct ta_problem *problem = work->run->problem;
    const struct ta_allocation *allocation = problem->allocation;
    uint32_t groups = allocation->nodes;

    if (tier != TA_TIER_NODE &&
        ta_places_group(allocation, tier_depth(allocation->network, tier),
                        work->group_of, &groups, err))
        return -1;
    uint32_t *size = ta_alloc(groups, sizeof(*size), err);

    if (!size)
        return -1;
    for (uint32_t n = 0; n < allocation->nodes; n++)
        size[work->group_of[n]] += work->run->slots[n];
    *usual = usual_size(size, groups, problem->traffic->ranks, err);
    for (uint32_t n = 0; n < allocation->nodes; n++) {
        uint32_t group = work->group_of[n];

        work->key[n] =
            (size[group] != *usual) + (work->at_random && tier == work->top
                                           ? draw(work, group)
                                           : (double)group / groups);
    }
    free(size);
    return *usual
               ? ta_indices_sort(work->nodes, allocation->nodes, work->key, err)
               : -1;
}

/* Where a rank that fills no box goes among its like. Section 7 deals those
 * that fill no supernode out by random drawers. */
static double leftover_key(const struct blocking *work, enum ta_tier tier,
                           uint32_t box, uint32_t place)
{
    uint32_t ranks = work->run->problem->traffic->ranks;
    uint32_t drawer = work->usual[TA_TIER_DRAWER];

    if (tier != TA_TIER_SUPERNODE)
        return tier == TA_TIER_NODE ? box : 0;
    return place < ranks - ranks % drawer ? draw(work, place / drawer) : 1;
}

static int sort_ranks(struct blocking *work, enum ta_tier tier,
                      const struct ta_box *shape, struct ta_error *err)
{
    uint32_t ranks = work->run->problem->traffic->ranks;

    for (uint32_t i = 0; i < ranks; i++) {
        bool whole;
        uint32_t box = ta_box_of(&work->grid, shape, work->ranks[i], &whole);

        work->key[work->ranks[i]] =
            whole ? box : ranks + leftover_key(work, tier, box, i);
    }
    return ta_indices_sort(work->ranks, ranks, work->key, err);
}

static int sort_tiers(struct blocking *work, struct ta_error *err)
{
    struct ta_box inner = ta_box_unit();

    for (enum ta_tier tier = 0; tier <= work->top && !ta_run_expired(work->run);
         tier++) {
        if (sort_nodes(work, tier, &work->usual[tier], err))
            return -1;
        if (!work->has_grid)
            continue;
        inner = ta_box_choose(&work->grid, &inner, work->usual[tier],
                              work->at_random);
        if (sort_ranks(work, tier, &inner, err))
            return -1;
    }
    return 0;
}

static int check_needs(struct blocking *work, struct ta_error *err)
{
    const struct ta_problem *problem = work->run->problem;
    const char *name = work->run->options->algorithm;

    if (work->top != TA_TIER_NODE &&
        !tier_depth(problem->allocation->network, work->top))
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "algorithm %s needs a dragonfly, or a tree of at least "
                       "%s levels of switches",
                       name, work->top == TA_TIER_DRAWER ? "two" : "three");
    struct ta_graph *graph = ta_graph_from_traffic(problem->traffic, err);

    if (!graph)
        return -1;
    work->has_grid = ta_grid_recognise(graph, &work->grid);
    ta_graph_destroy(graph);
    if (!work->has_grid && !work->at_random)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "algorithm %s needs traffic between neighbours in a "
                       "Cartesian grid of ranks",
                       name);
    return 0;
}

int ta_blocking_run(struct ta_run *run, enum ta_tier top,
                    enum ta_dealing dealing, struct ta_error *err)
{
    uint32_t ranks = run->problem->traffic->ranks;
    uint32_t nodes = run->problem->allocation->nodes;
    struct blocking work = {
        .run = run, .top = top, .at_random = dealing == TA_DEAL_AT_RANDOM};
    int status = -1;

    if (ta_settings_read(run->options, NULL, 0, err) || check_needs(&work, err))
        return -1;
    work.ranks = ta_indices_create(ranks, err);
    work.nodes = ta_indices_create(nodes, err);
    work.group_of = ta_indices_create(nodes, err);
    work.key = ta_alloc(ranks, sizeof(*work.key), err);
    if (work.ranks && work.nodes && work.group_of && work.key)
        status = sort_tiers(&work, err);
    if (!status)
        ta_run_fill(run, work.ranks, work.nodes);
    free(work.ranks);
    free(work.nodes);
    free(work.group_of);
    free(work.key);
    return status;
}
