/* Hardware nests in twos and, less often, in threes, fives and sevens. So a
 * node's ranks are split by the prime factors of their count, smallest first,
 * and each split cuts as little traffic as it can. */
#include "lib/locality/order.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/hash.h"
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
                        uint32_t *part_of, double *to_beat)
{
    double cut = cut_of(graph, trial);

    if (cut < *to_beat) {
        *to_beat = cut;
        memcpy(part_of, trial, graph->vertices * sizeof(*trial));
    }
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
    double to_beat = (1 - LEAST_GAIN) * cut_of(graph, part_of);

    keep_better(graph, trial, part_of, &to_beat);
    if (to_beat > 0)
        status =
            ta_partition(graph, sizes, parts, 0, TA_NO_DEADLINE, trial, err);
    if (!status)
        keep_better(graph, trial, part_of, &to_beat);
    free(trial);
    return status;
}

static int order_graph(const struct ta_graph *graph, uint32_t *place,
                       struct ta_error *err);

/* Order one group, and give its members the places from start on. */
static int order_group(const struct division *division, uint32_t group,
                       uint32_t start, uint32_t *place, struct ta_error *err)
{
    const uint32_t *members =
        division->groups.member + division->groups.first[group];
    struct ta_graph *graph = graph_of(division, group, err);
    uint32_t *inner =
        graph ? ta_alloc(graph->vertices, sizeof(*inner), err) : NULL;
    int status = inner ? order_graph(graph, inner, err) : -1;

    for (uint32_t i = 0; !status && i < graph->vertices; i++)
        place[members[i]] = start + inner[i];
    ta_graph_destroy(graph);
    free(inner);
    return status;
}

static int order_graph(const struct ta_graph *graph, uint32_t *place,
                       struct ta_error *err)
{
    uint32_t count = graph->vertices;
    uint32_t parts = parts_for(count);

    for (uint32_t v = 0; v < count; v++)
        place[v] = v;
    if (count <= parts || graph->first[count] == 0)
        return 0;
    uint32_t *part_of = ta_alloc(count, sizeof(*part_of), err);
    struct division division = {.graph = graph, .group_of = part_of};
    int status = !part_of || split(graph, parts, part_of, err) ||
                 divide(&division, parts, err);

    for (uint32_t p = 0; !status && p < parts; p++)
        status =
            order_group(&division, p, division.groups.first[p], place, err);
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
    return order_group(&job->nodes, (uint32_t)node, 0, job->place, err);
}

int ta_locality_order(const struct ta_traffic *traffic, const uint32_t *node_of,
                      uint32_t nodes, unsigned threads, uint32_t *place,
                      struct ta_error *err)
{
    struct ta_graph *graph = ta_graph_from_traffic(traffic, err);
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
