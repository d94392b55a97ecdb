/* The levels of a graph's switches, and the nested groups of nodes that they
 * make: what stays joined when everything above a level is taken away. */
#include <stdlib.h>

#include "lib/base/alloc.h"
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

/* Trunks within a level, as between a dragonfly's groups, join last. */
static void join_stage(const struct ta_switched *graph, unsigned stage,
                       uint32_t *leader)
{
    const struct ta_cables *ports = &graph->fabric->ports;
    const struct ta_cables *trunks = &graph->fabric->trunks;

    for (size_t p = 1; stage == STAGE_RAILS && p < ports->count; p++)
        if (ports->items[p].from == ports->items[p - 1].from)
            join(leader, ports->items[p - 1].to, ports->items[p].to);
    for (size_t t = 0; stage > STAGE_RAILS && t < trunks->count; t++) {
        uint32_t a = graph->switches[trunks->items[t].from].level;
        uint32_t b = graph->switches[trunks->items[t].to].level;

        if (stage == STAGE_ISLANDS ||
            (a != b && (a > b ? a : b) == 1 + stage - STAGE_FIRST_LEVEL))
            join(leader, trunks->items[t].from, trunks->items[t].to);
    }
}

/* Number the groups of the switches that are some node's first. */
static uint32_t number_groups(const struct ta_switched *graph,
                              const bool *is_own, uint32_t *leader,
                              uint32_t *group)
{
    uint32_t groups = 0;

    for (uint32_t s = 0; s < graph->count; s++)
        group[s] = TA_UNREACHED;
    for (uint32_t s = 0; s < graph->count; s++) {
        uint32_t head = leader_of(leader, s);

        if (!is_own[s])
            continue;
        if (group[head] == TA_UNREACHED)
            group[head] = groups++;
        group[s] = group[head];
    }
    return groups;
}

int ta_switched_find_groups(struct ta_switched *graph, struct ta_error *err)
{
    uint32_t *leader = ta_alloc(graph->count, sizeof(*leader), err);
    bool *is_own = ta_alloc(graph->count, sizeof(*is_own), err);
    uint32_t before = UINT32_MAX;
    int status = leader && is_own ? 0 : -1;

    for (uint32_t s = 0; !status && s < graph->count; s++)
        leader[s] = s;
    for (uint32_t node = 0; !status && node < graph->network.nodes; node++)
        is_own[graph->fabric->ports.items[graph->first_port[node]].to] = true;
    for (unsigned stage = STAGE_ALONE;
         !status && stage <= STAGE_ISLANDS && before > 1; stage++) {
        uint32_t **group = &graph->groups[graph->network.axes];

        if (!*group)
            *group = ta_alloc(graph->count, sizeof(**group), err);
        if (!*group) {
            status = -1;
            break;
        }
        join_stage(graph, stage, leader);
        uint32_t groups = number_groups(graph, is_own, leader, *group);

        graph->network.axes += groups > 1 && groups < before;
        before = groups;
    }
    free(leader);
    free(is_own);
    return status;
}
