/* Hardware nests in twos and, less often, in threes, fives and sevens. So a
 * node's ranks are split by the prime factors of their count, smallest first,
 * and each split cuts as little traffic as it can. A domain may still straddle
 * a split, so the parts that talk across it are put next to it. */
#include "lib/binding/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/hash.h"
#include "lib/base/heap.h"
#include "lib/base/names.h"
#include "lib/base/parallel.h"
#include "lib/graph/graph.h"
#include "lib/graph/groups.h"
#include "lib/mapping/partition.h"

#define MAX_PARTS 7
/* Another split replaces ascending runs of ranks if it cuts this much less. */
#define LEAST_GAIN 0.02

/* The graph among the members of one group, renumbered by index_of. */
static struct ta_graph *subgraph(const struct ta_graph *graph,
                                 const uint32_t *members, uint32_t count,
                                 const uint32_t *index_of,
                                 const uint32_t *group_of, struct ta_error *err)
{
    size_t arcs = 0;

    for (uint32_t i = 0; i < count; i++)
        for (size_t e = graph->first[members[i]];
             e < graph->first[members[i] + 1]; e++)
            arcs += group_of[graph->peer[e]] == group_of[members[0]];
    struct ta_graph *part = ta_graph_create(count, arcs, err);

    arcs = 0;
    for (uint32_t i = 0; part && i < count; i++) {
        for (size_t e = graph->first[members[i]];
             e < graph->first[members[i] + 1]; e++) {
            if (group_of[graph->peer[e]] != group_of[members[0]])
                continue;
            part->peer[arcs] = index_of[graph->peer[e]];
            part->weight[arcs] = graph->weight[e];
            part->sent[arcs++] = graph->sent[e];
        }
        part->first[i + 1] = arcs;
    }
    return part;
}

/* A graph's vertices in groups, each of which makes a graph of its own. */
struct division {
    const struct ta_graph *graph;
    const uint32_t *group_of;
    struct ta_groups groups;
    uint32_t *index_of; /* within the group */
};

static int divide(struct division *division, uint32_t count,
                  struct ta_error *err)
{
    const struct ta_groups *groups = &division->groups;
    uint32_t vertices = division->graph->vertices;

    division->index_of = ta_alloc(vertices, sizeof(uint32_t), err);
    if (!division->index_of ||
        ta_groups_init(&division->groups, division->group_of, vertices, count,
                       err))
        return -1;
    for (uint32_t i = 0; i < vertices; i++) {
        uint32_t vertex = groups->member[i];

        division->index_of[vertex] =
            i - groups->first[division->group_of[vertex]];
    }
    return 0;
}

static void division_clear(struct division *division)
{
    ta_groups_clear(&division->groups);
    free(division->index_of);
}

static struct ta_graph *graph_of(const struct division *division,
                                 uint32_t group, struct ta_error *err)
{
    const uint32_t *first = &division->groups.first[group];

    return subgraph(division->graph, division->groups.member + first[0],
                    first[1] - first[0], division->index_of, division->group_of,
                    err);
}

static double cut_of(const struct ta_graph *graph, const uint32_t *part_of)
{
    double cut = 0;

    for (uint32_t v = 0; v < graph->vertices; v++)
        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++)
            cut += part_of[v] != part_of[graph->peer[e]] ? graph->weight[e] : 0;
    return cut;
}

static uint32_t parts_for(uint32_t count)
{
    for (uint32_t parts = 2; parts <= MAX_PARTS; parts++)
        if (count % parts == 0)
            return parts;
    return 2;
}

static void keep_better(const struct ta_graph *graph, const uint32_t *trial,
                        uint32_t *part_of, double *baseline)
{
    double cut = cut_of(graph, trial);

    if (cut < *baseline) {
        *baseline = cut;
        memcpy(part_of, trial, graph->vertices * sizeof(*trial));
    }
}

/* Fill each part in turn with whatever talks most to it. This keeps tight
 * clusters whole, where a search that moves single ranks gets stuck. */
static int grow(const struct ta_graph *graph, const uint32_t *sizes,
                uint32_t parts, uint32_t *part_of, struct ta_error *err)
{
    uint32_t count = graph->vertices;
    uint32_t last = parts - 1;
    double *pull = ta_alloc(count, sizeof(*pull), err);
    struct ta_heap heap = {ta_alloc(count, sizeof(*heap.entry), err),
                           ta_alloc(count, sizeof(*heap.place), err), 0};
    bool ready = pull && heap.entry && heap.place;

    for (uint32_t v = 0; v < count; v++)
        part_of[v] = last;
    for (uint32_t p = 0; ready && p < last; p++) {
        memset(pull, 0, count * sizeof(*pull));
        for (uint32_t v = 0; v < count; v++)
            if (part_of[v] == last)
                ta_heap_set(&heap, v, 0);
        for (uint32_t taken = 0; taken < sizes[p]; taken++) {
            uint32_t v = ta_heap_pop(&heap);

            part_of[v] = p;
            for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
                uint32_t peer = graph->peer[e];

                pull[peer] += graph->weight[e];
                if (part_of[peer] == last)
                    ta_heap_set(&heap, peer, (float)pull[peer]);
            }
        }
        ta_heap_empty(&heap);
    }
    free(pull);
    free(heap.entry);
    free(heap.place);
    return ready ? 0 : -1;
}

/* Slurm deals ranks to sockets in runs or in turn. Trying both keeps the
 * result no worse than either. */
static int split(const struct ta_graph *graph, uint32_t parts,
                 uint32_t *part_of, struct ta_error *err)
{
    uint32_t count = graph->vertices;
    uint32_t *trial = ta_alloc(count, sizeof(*trial), err);
    uint32_t sizes[MAX_PARTS] = {0};
    int status = 0;

    if (!trial)
        return -1;
    for (uint32_t v = 0; v < count; v++) {
        part_of[v] = (uint32_t)((uint64_t)v * parts / count);
        sizes[part_of[v]]++;
        trial[v] = v % parts;
    }
    double baseline = (1 - LEAST_GAIN) * cut_of(graph, part_of);

    keep_better(graph, trial, part_of, &baseline);
    if (baseline > 0)
        status =
            ta_partition(graph, sizes, parts, 0, TA_NO_DEADLINE, trial, err);
    if (!status)
        keep_better(graph, trial, part_of, &baseline);
    if (!status && baseline > 0)
        status = grow(graph, sizes, parts, trial, err);
    if (!status)
        keep_better(graph, trial, part_of, &baseline);
    free(trial);
    return status;
}

/* Number the parts from left to right, so that the least traffic passes over
 * the gaps between them. A vertex's lean is what it exchanges with ranks to the
 * right of this graph, less that to the left. */
static void arrange(const struct ta_graph *graph, const double *lean,
                    uint32_t parts, uint32_t *part_of)
{
    double between[MAX_PARTS][MAX_PARTS] = {{0}};
    double leans[MAX_PARTS] = {0};
    /* For each set of parts, their best start of the row, and who ends it. */
    double cost[1 << MAX_PARTS] = {0};
    uint8_t last[1 << MAX_PARTS] = {0};
    uint32_t position[MAX_PARTS] = {0};
    uint32_t all = (1U << parts) - 1;

    for (uint32_t v = 0; v < graph->vertices; v++) {
        leans[part_of[v]] += lean[v];
        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++)
            between[part_of[v]][part_of[graph->peer[e]]] += graph->weight[e];
    }
    for (uint32_t set = 1; set <= all; set++) {
        double best = INFINITY;

        for (uint32_t p = 0; p < parts; p++) {
            if (!(set >> p & 1))
                continue;
            cost[set] += leans[p];
            for (uint32_t q = 0; q < parts; q++)
                cost[set] += set >> q & 1 ? 0 : between[p][q];
            if (cost[set ^ 1U << p] <= best) {
                best = cost[set ^ 1U << p];
                last[set] = (uint8_t)p;
            }
        }
        cost[set] += best;
    }
    for (uint32_t set = all; parts--; set ^= 1U << last[set])
        position[last[set]] = parts;
    for (uint32_t v = 0; v < graph->vertices; v++)
        part_of[v] = position[part_of[v]];
}

/* The leans within the parts. Ranks beyond earlier splits count for less, as
 * they are less likely to share a domain. */
static void lean_on_parts(const struct ta_graph *graph, const uint32_t *part_of,
                          double *lean)
{
    for (uint32_t v = 0; v < graph->vertices; v++) {
        lean[v] /= 2;
        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            uint32_t other = part_of[graph->peer[e]];

            lean[v] += graph->weight[e] *
                       ((other > part_of[v]) - (other < part_of[v]));
        }
    }
}

static int order_graph(const struct ta_graph *graph, double *lean,
                       uint32_t *place, struct ta_error *err);

/* Order one group, and give its members the places from start on. lean is NULL
 * for a whole node. */
static int order_group(const struct division *division, uint32_t group,
                       const double *lean, uint32_t start, uint32_t *place,
                       struct ta_error *err)
{
    const uint32_t *members =
        division->groups.member + division->groups.first[group];
    struct ta_graph *graph = graph_of(division, group, err);
    uint32_t count = graph ? graph->vertices : 0;
    uint32_t *inner = ta_alloc(count, sizeof(*inner), err);
    double *inner_lean = ta_alloc(count, sizeof(*inner_lean), err);
    int status = graph && inner && inner_lean ? 0 : -1;

    for (uint32_t i = 0; !status && lean && i < count; i++)
        inner_lean[i] = lean[members[i]];
    if (!status)
        status = order_graph(graph, inner_lean, inner, err);
    for (uint32_t i = 0; !status && i < count; i++)
        place[members[i]] = start + inner[i];
    ta_graph_destroy(graph);
    free(inner);
    free(inner_lean);
    return status;
}

static int order_graph(const struct ta_graph *graph, double *lean,
                       uint32_t *place, struct ta_error *err)
{
    uint32_t count = graph->vertices;
    uint32_t parts = parts_for(count);

    if (count <= parts) {
        for (uint32_t v = 0; v < count; v++)
            place[v] = v;
        arrange(graph, lean, count, place);
        return 0;
    }
    uint32_t *part_of = ta_alloc(count, sizeof(*part_of), err);
    struct division division = {.graph = graph, .group_of = part_of};
    int status = !part_of || split(graph, parts, part_of, err);

    if (!status) {
        arrange(graph, lean, parts, part_of);
        lean_on_parts(graph, part_of, lean);
        status = divide(&division, parts, err);
    }
    for (uint32_t p = 0; !status && p < parts; p++)
        status = order_group(&division, p, lean, division.groups.first[p],
                             place, err);
    division_clear(&division);
    free(part_of);
    return status ? -1 : 0;
}

struct job {
    struct division nodes;
    struct ta_hash *hashes; /* of each node's graph */
    uint32_t *model_of;     /* the first node with the same graph */
    uint32_t *place;
};

static int hash_node(void *context, size_t node, struct ta_error *err)
{
    struct job *job = context;
    struct ta_graph *graph = graph_of(&job->nodes, (uint32_t)node, err);

    if (!graph)
        return -1;
    size_t arcs = graph->first[graph->vertices];
    struct ta_hash arrays[] = {
        ta_hash_of(graph->first, (graph->vertices + 1) * sizeof(size_t)),
        ta_hash_of(graph->peer, arcs * sizeof(*graph->peer)),
        ta_hash_of(graph->weight, arcs * sizeof(*graph->weight))};

    job->hashes[node] = ta_hash_of(arrays, sizeof(arrays));
    ta_graph_destroy(graph);
    return 0;
}

/* A regular code has the same graph on most nodes: order each only once. */
static int find_models(struct job *job, uint32_t nodes, struct ta_error *err)
{
    struct ta_names *seen = ta_names_create(err);
    uint32_t *first_with = ta_alloc(nodes, sizeof(*first_with), err);
    int status = seen && first_with ? 0 : -1;

    for (uint32_t node = 0; !status && node < nodes; node++) {
        uint32_t known = ta_names_count(seen);
        char text[TA_HASH_TEXT_BYTES];
        uint32_t number = 0;

        ta_hash_text(&job->hashes[node], text);
        status = ta_names_add(seen, text, strlen(text), &number, err);
        if (number == known)
            first_with[number] = node;
        job->model_of[node] = first_with[number];
    }
    ta_names_destroy(seen);
    free(first_with);
    return status;
}

static int order_model(void *context, size_t node, struct ta_error *err)
{
    struct job *job = context;

    if (job->model_of[node] != node)
        return 0;
    return order_group(&job->nodes, (uint32_t)node, NULL, 0, job->place, err);
}

/* Of a clique, what matters is its members on each node, and not even those if
 * they fill the node. */
static struct ta_graph *graph_for_nodes(const struct ta_traffic *traffic,
                                        const uint32_t *node_of, uint32_t nodes,
                                        struct ta_error *err)
{
    struct ta_traffic local = *traffic;
    struct ta_cliques *inside = &local.cliques;
    uint32_t *sizes = ta_alloc(nodes, sizeof(*sizes), err);
    struct ta_graph *graph = NULL;
    size_t kept = 0;

    if (sizes && !ta_cliques_inside(&traffic->cliques, node_of, inside, err)) {
        for (uint32_t r = 0; r < traffic->ranks; r++)
            sizes[node_of[r]]++;
        for (size_t c = 0; c < inside->count; c++)
            if (inside->at[c].size < sizes[node_of[inside->at[c].member[0]]])
                inside->at[kept++] = inside->at[c];
        inside->count = kept;
        graph = ta_graph_from_traffic(&local, err);
        ta_cliques_clear(inside);
    }
    free(sizes);
    return graph;
}

int ta_binding_order(const struct ta_traffic *traffic, const uint32_t *node_of,
                     uint32_t nodes, unsigned threads, uint32_t *place,
                     struct ta_error *err)
{
    struct ta_graph *graph = graph_for_nodes(traffic, node_of, nodes, err);
    struct job job = {.nodes = {.graph = graph, .group_of = node_of},
                      .hashes = ta_alloc(nodes, sizeof(*job.hashes), err),
                      .model_of = ta_alloc(nodes, sizeof(uint32_t), err),
                      .place = place};
    const struct ta_groups *groups = &job.nodes.groups;
    int status = !graph || !job.hashes || !job.model_of ||
                 divide(&job.nodes, nodes, err) ||
                 ta_parallel_for(threads, nodes, hash_node, &job, err) ||
                 find_models(&job, nodes, err) ||
                 ta_parallel_for(threads, nodes, order_model, &job, err);

    for (uint32_t r = 0; !status && r < traffic->ranks; r++)
        place[r] =
            place[groups->member[groups->first[job.model_of[node_of[r]]] +
                                 job.nodes.index_of[r]]];
    division_clear(&job.nodes);
    ta_graph_destroy(graph);
    free(job.hashes);
    free(job.model_of);
    return status ? -1 : 0;
}
