#include "lib/mapping/initial/bipartition.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/parallel.h"
#include "lib/mapping/initial/bisect.h"

/* Centres are closer together than the nodes that will hold the vertices. */
#define BIAS_SCALE 1.5F
/* What a large cut misses by must later be passed along many nodes. */
#define MAX_SLACK_ROOTS 12

struct splitter {
    const struct ta_bipartition *split;
    const uint32_t *size;   /* of each vertex; NULL for 1 each */
    uint32_t level;         /* the first domain of the level being cut */
    uint8_t *side;          /* of each entry of vertex */
    uint32_t *spare;        /* as long as vertex */
    uint32_t *domain_of;    /* of each vertex */
    uint32_t *vertex;       /* grouped by domain */
    uint32_t *index;        /* of each vertex within its domain */
    uint32_t *slots_before; /* each node */
    struct holding {
        uint32_t first; /* in vertex */
        uint32_t count;
        uint32_t seen_from; /* the domain being cut when bias was set, plus 1 */
        float bias;         /* towards that domain's second half */
    } * holding;
};

static uint32_t slots_of(const struct splitter *splitter, uint32_t d)
{
    const struct ta_domain *domain = &splitter->split->deco->domain[d];

    return splitter->slots_before[domain->first + domain->count] -
           splitter->slots_before[domain->first];
}

static uint32_t size_of(const struct splitter *splitter, uint32_t d)
{
    struct holding holding = splitter->holding[d];
    uint32_t sum = 0;

    if (!splitter->size)
        return holding.count;
    for (uint32_t i = 0; i < holding.count; i++)
        sum += splitter->size[splitter->vertex[holding.first + i]];
    return sum;
}

/* The external gain of a vertex of domain d for each byte that it exchanges
 * with domain other, where a byte across the cut costs 1. */
static float bias(struct splitter *splitter, uint32_t d, uint32_t other)
{
    const struct ta_decomposition *deco = splitter->split->deco;
    struct holding *holding = &splitter->holding[other];
    uint32_t half = deco->domain[d].half;

    if (holding->seen_from != d + 1) {
        holding->seen_from = d + 1;
        holding->bias = BIAS_SCALE *
                        (ta_decomposition_distance(deco, half, other) -
                         ta_decomposition_distance(deco, half + 1, other)) /
                        ta_decomposition_distance(deco, half, half + 1);
    }
    return holding->bias;
}

/* Copy out the graph of domain d. */
static struct ta_subgraph *extract(struct splitter *splitter, uint32_t d,
                                   struct ta_error *err)
{
    const struct ta_bipartition *split = splitter->split;
    const struct ta_graph *graph = split->graph;
    const struct ta_domain *second =
        &split->deco->domain[split->deco->domain[d].half + 1];
    const uint32_t *vertex = splitter->vertex + splitter->holding[d].first;
    uint32_t count = splitter->holding[d].count;
    size_t room = 1;
    uint32_t arcs = 0;

    for (uint32_t i = 0; i < count; i++)
        room += graph->first[vertex[i] + 1] - graph->first[vertex[i]];
    struct ta_subgraph *sub = ta_subgraph_create(count, room, err);

    for (uint32_t i = 0; sub && i < count; i++) {
        uint32_t v = vertex[i];
        float all = 0;
        float external_gain = 0;

        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            uint32_t other = splitter->domain_of[graph->peer[e]];

            sub->peer[arcs] = splitter->index[graph->peer[e]];
            sub->weight[arcs] = graph->weight[e];
            arcs += other == d;
            all += graph->weight[e];
            if (split->deco->lattice && other != d)
                external_gain += graph->weight[e] * bias(splitter, d, other);
        }
        if (split->pin && split->pin[v] != TA_NO_NODE)
            external_gain =
                (split->pin[v] >= second->first ? 8.0F : -8.0F) * all;
        sub->first[i + 1] = arcs;
        sub->size[i] = splitter->size ? splitter->size[v] : 1;
        sub->external_gain[i] = external_gain;
    }
    return sub;
}

/* Hand domain d's vertices to its halves, by their sides. */
static void hand_down(struct splitter *splitter, uint32_t d)
{
    struct holding whole = splitter->holding[d];
    uint32_t half = splitter->split->deco->domain[d].half;
    uint32_t *vertex = splitter->vertex + whole.first;
    uint32_t *spare = splitter->spare;
    uint32_t count[2] = {0};

    for (uint32_t i = 0; i < whole.count; i++) {
        uint32_t v = vertex[i];
        unsigned side = splitter->side[whole.first + i];

        splitter->domain_of[v] = half + side;
        splitter->index[v] = count[side];
        (side ? spare : vertex)[count[side]++] = v;
    }
    memcpy(vertex + count[0], spare, count[1] * sizeof(*vertex));
    splitter->holding[half] =
        (struct holding){.first = whole.first, .count = count[0]};
    splitter->holding[half + 1] =
        (struct holding){.first = whole.first + count[0], .count = count[1]};
}

/* Choose the sides of a domain's vertices. */
static int cut_domain(struct splitter *splitter, uint32_t d,
                      struct ta_random *random, struct ta_error *err)
{
    const struct ta_bipartition *split = splitter->split;
    uint8_t *side = splitter->side + splitter->holding[d].first;
    uint32_t count = splitter->holding[d].count;
    uint64_t all = slots_of(splitter, d);
    uint64_t second = slots_of(splitter, split->deco->domain[d].half + 1);
    uint32_t whole = size_of(splitter, d);
    uint32_t size = all ? (uint32_t)((whole * second + all / 2) / all) : 0;
    uint32_t smaller = size < whole - size ? size : whole - size;
    struct ta_bisection wanted = {
        .whole = whole,
        .size = size,
        .slack = (uint32_t)(split->slack *
                                fmin(smaller, MAX_SLACK_ROOTS * sqrt(smaller)) +
                            0.5),
        .tries = split->tries};

    if (ta_clock_passed(split->deadline_s)) {
        uint32_t moved = whole ? (uint32_t)((uint64_t)count * size / whole) : 0;

        memset(side, 0, count - moved);
        memset(side + count - moved, 1, moved);
        return 0;
    }
    struct ta_subgraph *sub = extract(splitter, d, err);
    int status = sub ? ta_bisect(sub, &wanted, random, err) : -1;

    if (!status)
        memcpy(side, sub->side, count);
    free(sub);
    return status;
}

static int cut_in_turn(struct splitter *splitter, struct ta_error *err)
{
    const struct ta_decomposition *deco = splitter->split->deco;
    struct ta_random random = ta_random_stream(splitter->split->seed, 0);

    for (uint32_t d = 0; d < deco->domains; d++) {
        if (!deco->domain[d].half)
            continue;
        if (cut_domain(splitter, d, &random, err))
            return -1;
        hand_down(splitter, d);
    }
    return 0;
}

static int cut_in_level(void *context, size_t index, struct ta_error *err)
{
    struct splitter *splitter = context;
    uint32_t d = splitter->level + (uint32_t)index;
    struct ta_random random = ta_random_stream(splitter->split->seed, d);

    return splitter->split->deco->domain[d].half
               ? cut_domain(splitter, d, &random, err)
               : 0;
}

static int cut_side_by_side(struct splitter *splitter, struct ta_error *err)
{
    const struct ta_bipartition *split = splitter->split;

    for (uint32_t end = 1, next = 1; splitter->level < end; end = next) {
        if (ta_parallel_for(split->threads, end - splitter->level, cut_in_level,
                            splitter, err))
            return -1;
        for (; splitter->level < end; splitter->level++) {
            if (split->deco->domain[splitter->level].half) {
                hand_down(splitter, splitter->level);
                next += 2;
            }
        }
    }
    return 0;
}

static int cut_all(const struct ta_bipartition *split, const uint32_t *size,
                   uint32_t *node_of, struct ta_error *err)
{
    const struct ta_decomposition *deco = split->deco;
    uint32_t vertices = split->graph->vertices;
    uint32_t nodes = deco->domain[0].count;
    struct splitter splitter = {
        .split = split,
        .size = size,
        .side = ta_alloc(vertices, 1, err),
        .spare = ta_alloc(vertices, sizeof(uint32_t), err),
        .domain_of = node_of,
        .vertex = ta_alloc(vertices, sizeof(uint32_t), err),
        .index = ta_alloc(vertices, sizeof(uint32_t), err),
        .slots_before = ta_alloc((size_t)nodes + 1, sizeof(uint32_t), err),
        .holding = ta_alloc(deco->domains, sizeof(struct holding), err)};
    int status = -1;

    if (!splitter.side || !splitter.spare || !splitter.vertex ||
        !splitter.index || !splitter.slots_before || !splitter.holding)
        goto out;
    for (uint32_t n = 0; n < nodes; n++)
        splitter.slots_before[n + 1] =
            splitter.slots_before[n] + (split->slots ? split->slots[n] : 1);
    for (uint32_t v = 0; v < vertices; v++) {
        splitter.domain_of[v] = 0;
        splitter.vertex[v] = splitter.index[v] = v;
    }
    splitter.holding[0].count = vertices;
    if (split->threads && !deco->lattice ? cut_side_by_side(&splitter, err)
                                         : cut_in_turn(&splitter, err))
        goto out;
    for (uint32_t v = 0; v < vertices; v++)
        node_of[v] = deco->domain[splitter.domain_of[v]].first;
    status = 0;
out:
    free(splitter.side);
    free(splitter.spare);
    free(splitter.vertex);
    free(splitter.index);
    free(splitter.slots_before);
    free(splitter.holding);
    return status;
}

static int find_clusters(const struct ta_bipartition *split,
                         uint32_t *cluster_of, uint32_t *clusters,
                         struct ta_error *err)
{
    const struct ta_graph *graph = split->graph;
    struct ta_random random = ta_random_stream(split->seed, UINT64_MAX);
    struct ta_subgraph *sub = ta_subgraph_create(graph->vertices, 0, err);

    if (!sub)
        return -1;
    sub->peer = graph->peer;
    sub->weight = graph->weight;
    for (uint32_t v = 0; v < graph->vertices; v++) {
        sub->first[v + 1] = (uint32_t)graph->first[v + 1];
        sub->size[v] = 1;
        sub->external_gain[v] = 0;
    }
    int status = ta_subgraph_cluster(sub, split->cluster_size, &random,
                                     cluster_of, clusters, err);

    free(sub);
    return status;
}

int ta_bipartition(const struct ta_bipartition *split, uint32_t *node_of,
                   struct ta_error *err)
{
    uint32_t vertices = split->graph->vertices;
    uint32_t *cluster_of = node_of;
    uint32_t clusters;

    if (split->cluster_size < 2 || ta_clock_passed(split->deadline_s))
        return cut_all(split, NULL, node_of, err);
    if (find_clusters(split, cluster_of, &clusters, err))
        return -1;
    struct ta_graph *folded =
        ta_graph_fold(split->graph, cluster_of, clusters, err);
    uint32_t *size = ta_alloc(clusters, 3 * sizeof(uint32_t), err);
    int status = -1;

    if (folded && size) {
        struct ta_bipartition coarse = *split;
        uint32_t *pin = size + clusters;
        uint32_t *cluster_node = pin + clusters;

        for (uint32_t v = 0; v < vertices; v++)
            if (!size[cluster_of[v]]++ || pin[cluster_of[v]] == TA_NO_NODE)
                pin[cluster_of[v]] = split->pin ? split->pin[v] : TA_NO_NODE;
        coarse.graph = folded;
        coarse.pin = pin;
        status = cut_all(&coarse, size, cluster_node, err);
        for (uint32_t v = 0; !status && v < vertices; v++)
            node_of[v] = cluster_node[cluster_of[v]];
    }
    ta_graph_destroy(folded);
    free(size);
    return status;
}
