/* The levels of a graph's switches, and the nested groups of nodes that they
 * make: what stays joined when everything above a level is taken away. */
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/sort.h"
#include "lib/machine/networks/switched_private.h"

/* Each stage joins more switches than the one before. */
enum {
    STAGE_ALONE,
    STAGE_RAILS,
    STAGE_FIRST_LEVEL,
    STAGE_ISLANDS = TA_MAX_AXES - 1,
};

/* Does every trunk lead up, from switches with nodes to switches without? */
static bool is_hierarchy(const struct ta_switched *graph, size_t climbed)
{
    const struct ta_cables *trunks = &graph->fabric->trunks;

    for (size_t t = 0; t < trunks->count; t++)
        if (graph->switches[trunks->items[t].to].level == 0)
            return false;
    return climbed == trunks->count;
}

static void level_by_height(struct ta_switched *graph, const uint32_t *order)
{
    const struct ta_cables *trunks = &graph->fabric->trunks;

    for (size_t i = 0; i < trunks->count; i++) {
        uint32_t below = graph->switches[trunks->items[order[i]].from].level;
        uint32_t *level = &graph->switches[trunks->items[order[i]].to].level;

        if (below != TA_UNREACHED &&
            (*level == TA_UNREACHED || *level <= below))
            *level = below + 1;
    }
}

/* A switch with no level yet is one above its nearest that has one. */
static int level_by_distance(struct ta_switched *graph, struct ta_error *err)
{
    uint32_t *queue = ta_alloc(graph->count, sizeof(*queue), err);
    uint32_t size = 0;

    if (!queue)
        return -1;
    for (uint32_t s = 0; s < graph->count; s++)
        if (graph->switches[s].level != TA_UNREACHED)
            queue[size++] = s;
    for (uint32_t next = 0; next < size; next++) {
        uint32_t here = queue[next];

        for (uint32_t i = graph->first_arc[here];
             i < graph->first_arc[here + 1]; i++) {
            struct ta_switch *other = &graph->switches[graph->arcs[i].to];

            if (other->level == TA_UNREACHED) {
                other->level = graph->switches[here].level + 1;
                queue[size++] = graph->arcs[i].to;
            }
        }
    }
    free(queue);
    return 0;
}

/* An empty leaf of a hierarchy is a leaf like its neighbours. */
static void level_empty_branches(struct ta_switched *graph,
                                 const uint32_t *order)
{
    const struct ta_cables *trunks = &graph->fabric->trunks;

    for (size_t i = trunks->count; i-- > 0;) {
        uint32_t *level = &graph->switches[trunks->items[order[i]].from].level;
        uint32_t above = graph->switches[trunks->items[order[i]].to].level;

        if (*level == TA_UNREACHED && above != TA_UNREACHED && above > 0)
            *level = above - 1;
    }
}

int ta_switched_find_levels(struct ta_switched *graph, struct ta_error *err)
{
    const struct ta_cables *ports = &graph->fabric->ports;
    size_t climbed;
    uint32_t *order = ta_fabric_climb(graph->fabric, &climbed, err);

    if (!order)
        return -1;
    for (uint32_t s = 0; s < graph->count; s++)
        graph->switches[s].level = TA_UNREACHED;
    for (size_t p = 0; p < ports->count; p++)
        graph->switches[ports->items[p].to].level = 0;
    if (is_hierarchy(graph, climbed)) {
        level_by_height(graph, order);
        level_empty_branches(graph, order);
    }
    free(order);
    return level_by_distance(graph, err);
}

static uint32_t leader_of(uint32_t *leader, uint32_t member)
{
    while (leader[member] != member)
        member = leader[member] = leader[leader[member]];
    return member;
}

static void join(uint32_t *leader, uint32_t a, uint32_t b)
{
    a = leader_of(leader, a);
    leader[leader_of(leader, b)] = a;
}

/* Real fabrics have a few odd hosts, such as a manager on a core switch or a
 * server cabled to two pods. They must not merge the groups of the others. */
struct grouping {
    const struct ta_switched *graph;
    uint32_t *leader;
    uint32_t *nodes; /* on each switch */
    uint32_t few;    /* a quarter of the nodes of an average leaf */
    bool *is_own;    /* the switch is some node's first */
    bool *has_joined;
};

static void count_nodes(struct grouping *grouping)
{
    const struct ta_switched *graph = grouping->graph;
    const struct ta_cables *ports = &graph->fabric->ports;
    size_t leaves = 0;

    for (uint32_t s = 0; s < graph->count; s++)
        grouping->leader[s] = s;
    for (size_t p = 0; p < ports->count; p++)
        leaves += grouping->nodes[ports->items[p].to]++ == 0;
    grouping->few = leaves ? (uint32_t)(ports->count / leaves / 4) : 0;
    for (uint32_t node = 0; node < graph->network.nodes; node++)
        grouping->is_own[ports->items[graph->first_port[node]].to] = true;
}

/* Join the switches that share more than so many nodes. */
static int join_rails(const struct grouping *grouping, uint32_t few,
                      struct ta_error *err)
{
    const struct ta_switched *graph = grouping->graph;
    const struct ta_cable *ports = graph->fabric->ports.items;
    size_t count = graph->fabric->ports.count - graph->network.nodes;
    uint64_t *pairs = ta_alloc(count, sizeof(*pairs), err);

    if (!pairs)
        return -1;
    for (size_t p = 1, i = 0; i < count; p++)
        if (ports[p].from == ports[p - 1].from)
            pairs[i++] = (uint64_t)ports[p - 1].to << 32 | ports[p].to;
    ta_sort_u64(pairs, count);
    for (size_t i = few; i < count; i++)
        if (pairs[i] == pairs[i - few])
            join(grouping->leader, (uint32_t)(pairs[i] >> 32),
                 (uint32_t)pairs[i]);
    free(pairs);
    return 0;
}

/* Join the switches of a level to those below. A switch with few nodes goes
 * with only one of its neighbours. */
static void join_level(struct grouping *grouping, uint32_t level)
{
    const struct ta_switch *switches = grouping->graph->switches;
    const struct ta_cables *trunks = &grouping->graph->fabric->trunks;

    for (size_t t = 0; t < trunks->count; t++) {
        const struct ta_cable *trunk = &trunks->items[t];
        bool rises = switches[trunk->from].level < switches[trunk->to].level;
        uint32_t lower = rises ? trunk->from : trunk->to;
        uint32_t upper = rises ? trunk->to : trunk->from;

        if (switches[upper].level != level || switches[lower].level == level ||
            grouping->has_joined[lower])
            continue;
        join(grouping->leader, trunk->from, trunk->to);
        grouping->has_joined[lower] = grouping->nodes[lower] > 0 &&
                                      grouping->nodes[lower] <= grouping->few;
    }
}

/* Trunks within a level, as between a dragonfly's groups, join last. */
static int join_stage(struct grouping *grouping, unsigned stage,
                      struct ta_error *err)
{
    const struct ta_cables *trunks = &grouping->graph->fabric->trunks;

    if (stage == STAGE_RAILS)
        return join_rails(grouping, grouping->few, err);
    if (stage == STAGE_ISLANDS) {
        for (size_t t = 0; t < trunks->count; t++)
            join(grouping->leader, trunks->items[t].from, trunks->items[t].to);
        return join_rails(grouping, 0, err);
    }
    if (stage >= STAGE_FIRST_LEVEL)
        join_level(grouping, 1 + stage - STAGE_FIRST_LEVEL);
    return 0;
}

/* Number the groups of the switches that are some node's first. */
static uint32_t number_groups(const struct grouping *grouping, uint32_t *group)
{
    uint32_t groups = 0;

    for (uint32_t s = 0; s < grouping->graph->count; s++)
        group[s] = TA_UNREACHED;
    for (uint32_t s = 0; s < grouping->graph->count; s++) {
        uint32_t head = leader_of(grouping->leader, s);

        if (!grouping->is_own[s])
            continue;
        if (group[head] == TA_UNREACHED)
            group[head] = groups++;
        group[s] = group[head];
    }
    return groups;
}

static int add_axes(struct ta_switched *graph, struct grouping *grouping,
                    struct ta_error *err)
{
    uint32_t before = UINT32_MAX;

    count_nodes(grouping);
    for (unsigned stage = STAGE_ALONE; stage <= STAGE_ISLANDS && before > 1;
         stage++) {
        uint32_t **group = &graph->groups[graph->network.axes];

        if (!*group)
            *group = ta_alloc(graph->count, sizeof(**group), err);
        if (!*group || join_stage(grouping, stage, err))
            return -1;
        uint32_t groups = number_groups(grouping, *group);

        graph->network.axes += groups > 1 && groups < before;
        before = groups;
    }
    return 0;
}

int ta_switched_find_groups(struct ta_switched *graph, struct ta_error *err)
{
    struct grouping grouping = {
        .graph = graph,
        .leader = ta_alloc(graph->count, sizeof(uint32_t), err),
        .nodes = ta_alloc(graph->count, sizeof(uint32_t), err),
        .is_own = ta_alloc(graph->count, sizeof(bool), err),
        .has_joined = ta_alloc(graph->count, sizeof(bool), err)};
    bool ready = grouping.leader && grouping.nodes && grouping.is_own &&
                 grouping.has_joined;
    int status = ready ? add_axes(graph, &grouping, err) : -1;

    free(grouping.leader);
    free(grouping.nodes);
    free(grouping.is_own);
    free(grouping.has_joined);
    return status;
}
