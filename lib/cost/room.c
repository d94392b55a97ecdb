#include "lib/cost/room.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/machine/networks/switched.h"

/* Pairs of nodes that may be measured: for free, and for each pair of ranks. */
#define FREE_NODE_PAIRS 65536
#define NODE_PAIRS_PER_PAIR 8
#define MAX_HOPS (TA_ROOM_MAX_LEVELS - 1)

struct survey {
    const struct ta_allocation *allocation;
    uint32_t *slots;
    double ranks;
    /* For each count of hops, rounded down, and each node: */
    uint32_t *near;   /* the ranks just so far from it */
    uint32_t *parent; /* towards the first node of its group */
    bool found[TA_ROOM_MAX_LEVELS];
    bool detours; /* some pair has no path, and so takes the spare links */
};

static bool has_path(const struct ta_allocation *allocation, uint32_t a,
                     uint32_t b)
{
    const struct ta_network *network = allocation->network;
    uint32_t from = allocation->position[a];
    uint32_t to = allocation->position[b];

    return from != TA_NO_NODE && to != TA_NO_NODE &&
           (from == to || network->ops->hops(network, from, to) != TA_NO_PATH);
}

static uint32_t find(uint32_t *parent, uint32_t node)
{
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

static void join(uint32_t *parent, uint32_t a, uint32_t b)
{
    a = find(parent, a);
    b = find(parent, b);
    parent[a > b ? a : b] = a > b ? b : a;
}

static void measure_pair(struct survey *survey, uint32_t a, uint32_t b)
{
    const struct ta_allocation *allocation = survey->allocation;
    const struct ta_network *network = allocation->network;
    double distance = ta_allocation_distance(allocation, a, b);

    if (network && network->ops->distance)
        distance = fmin(distance, ta_allocation_distance(allocation, b, a));
    if (network && distance >= network->diameter)
        survey->detours |= !has_path(allocation, a, b);
    size_t hops = distance < MAX_HOPS ? (size_t)distance : MAX_HOPS;
    size_t row = hops * allocation->nodes;

    survey->found[hops] = true;
    survey->near[row + a] += survey->slots[b];
    survey->near[row + b] += survey->slots[a];
    join(survey->parent + row, a, b);
}

/* Add one more count of hops to the rows of 0 hops, and describe the result.
 * `size` has room for each node. */
static struct ta_room_level widen(struct survey *survey, size_t hops,
                                  uint32_t *size)
{
    uint32_t nodes = survey->allocation->nodes;
    struct ta_room_level level = {0};

    for (uint32_t n = 0; n < nodes; n++) {
        survey->near[n] +=
            hops ? survey->near[hops * nodes + n] : survey->slots[n];
        level.ranks =
            survey->near[n] > level.ranks ? survey->near[n] : level.ranks;
        join(survey->parent, n, survey->parent[hops * nodes + n]);
        size[n] = 0;
    }
    for (uint32_t n = 0; n < nodes; n++)
        size[find(survey->parent, n)] += survey->slots[n];
    for (uint32_t n = 0; n < nodes; n++)
        if (size[n])
            level.mean_log_ranks += size[n] * log(size[n]) / survey->ranks;
    return level;
}

static void measure_all_pairs(struct survey *survey)
{
    for (uint32_t a = 0; a < survey->allocation->nodes; a++)
        for (uint32_t b = 0; b < a; b++)
            measure_pair(survey, a, b);
}

/* Only two names of one node are less than two hops apart. And if each node has
 * one cable, a path from the first to all shows one between any two. */
static int measure_few_pairs(struct survey *survey, struct ta_error *err)
{
    const struct ta_allocation *allocation = survey->allocation;
    const struct ta_network *network = allocation->network;
    uint32_t *lead = ta_alloc(network ? network->nodes : 0, sizeof(*lead), err);

    if (!lead)
        return -1;
    survey->detours = network && !strcmp(network->kind, "graph") &&
                      ta_switched_facts(network)->multi_rail_nodes;
    for (uint32_t n = 0; network && n < allocation->nodes; n++) {
        uint32_t at = allocation->position[n];

        survey->detours |= !has_path(allocation, 0, n);
        if (at == TA_NO_NODE)
            continue;
        if (lead[at])
            measure_pair(survey, lead[at] - 1, n);
        else
            lead[at] = n + 1;
    }
    free(lead);
    return 0;
}

static void add_bandwidths(struct ta_room *room, struct survey *survey,
                           double *of_group)
{
    for (uint32_t n = 0; n < survey->allocation->nodes; n++) {
        double bandwidth = (1 + survey->detours) *
                           ta_allocation_node_bandwidth(survey->allocation, n);
        double *sum = &of_group[find(survey->parent, n)];

        *sum += bandwidth;
        room->all_bandwidth += bandwidth;
        room->best_bandwidth = fmax(room->best_bandwidth, *sum);
    }
}

int ta_room_measure(struct ta_room *room,
                    const struct ta_allocation *allocation,
                    const uint32_t *node_of, uint32_t ranks, size_t pairs,
                    struct ta_error *err)
{
    size_t nodes = allocation->nodes;
    bool all =
        nodes * nodes / 2 <= FREE_NODE_PAIRS + NODE_PAIRS_PER_PAIR * pairs;
    size_t rows = all ? TA_ROOM_MAX_LEVELS : 1;
    uint32_t *words = ta_alloc((2 * rows + 2) * nodes, sizeof(*words), err);
    double *bandwidths = ta_alloc(nodes, sizeof(*bandwidths), err);
    int status = -1;

    if (!words || !bandwidths)
        goto out;
    struct survey survey = {.allocation = allocation,
                            .ranks = ranks,
                            .slots = words + nodes,
                            .near = words + 2 * nodes,
                            .parent = words + (2 + rows) * nodes};

    for (uint32_t r = 0; r < ranks; r++)
        survey.slots[node_of[r]]++;
    for (size_t row = 0; row < rows; row++)
        for (uint32_t n = 0; n < nodes; n++)
            survey.parent[row * nodes + n] = n;
    if (all)
        measure_all_pairs(&survey);
    else if (measure_few_pairs(&survey, err))
        goto out;
    *room = (struct ta_room){.levels = 1, .level = {widen(&survey, 0, words)}};
    room->level[0].step = TA_HOPS_UNDER_ONE_SWITCH;
    add_bandwidths(room, &survey, bandwidths);
    for (unsigned hops = 1, last = 0; hops < rows; hops++) {
        if (!survey.found[hops])
            continue;
        room->level[room->levels - 1].step = hops - last;
        room->level[room->levels++] = widen(&survey, hops, words);
        last = hops;
    }
    status = 0;
out:
    free(words);
    free(bandwidths);
    return status;
}
