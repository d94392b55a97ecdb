#include "lib/graph/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/graph/builder.h"
#include "lib/graph/groups.h"

/* A band joins each member of a clique to this many on either side. */
#define BAND 4
/* It weighs as much as a member gains from sharing a node of this size. */
#define USUAL_NODE_RANKS 32

struct ta_graph *ta_graph_create(uint32_t vertices, size_t arcs,
                                 struct ta_error *err)
{
    struct ta_graph *graph = ta_alloc(1, sizeof(*graph), err);

    if (!graph)
        return NULL;
    graph->vertices = vertices;
    graph->first = ta_alloc((size_t)vertices + 1, sizeof(size_t), err);
    graph->peer = ta_alloc(arcs, sizeof(uint32_t), err);
    graph->weight = ta_alloc(arcs, sizeof(float), err);
    graph->sent = ta_alloc(arcs, sizeof(float), err);
    if (graph->first && graph->peer && graph->weight && graph->sent)
        return graph;
    ta_graph_destroy(graph);
    return NULL;
}

void ta_graph_destroy(struct ta_graph *graph)
{
    if (!graph)
        return;
    free(graph->first);
    free(graph->peer);
    free(graph->weight);
    free(graph->sent);
    free(graph);
}

/* The senders of each rank, ascending, with their bytes in sent. */
static struct ta_graph *transpose(const struct ta_traffic *traffic,
                                  struct ta_error *err)
{
    uint32_t ranks = traffic->ranks;
    size_t entries = traffic->first[ranks];
    struct ta_graph *in = ta_graph_create(ranks + 1, entries, err);

    if (!in)
        return NULL;
    for (size_t e = 0; e < entries; e++)
        in->first[traffic->peer[e] + 2]++;
    for (uint32_t r = 0; r < ranks; r++)
        in->first[r + 2] += in->first[r + 1];
    for (uint32_t r = 0; r < ranks; r++) {
        for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++) {
            size_t at = in->first[traffic->peer[e] + 1]++;

            in->peer[at] = r;
            in->sent[at] = (float)traffic->bytes[e];
        }
    }
    return in;
}

static struct ta_graph *from_rows(const struct ta_traffic *traffic,
                                  struct ta_error *err)
{
    uint32_t ranks = traffic->ranks;
    struct ta_graph *in = transpose(traffic, err);
    /* Most traffic goes both ways, and then half of this is never touched. */
    struct ta_graph *graph =
        in ? ta_graph_create(ranks, 2 * traffic->first[ranks], err) : NULL;
    size_t arcs = 0;

    for (uint32_t r = 0; graph && r < ranks; r++) {
        size_t o = traffic->first[r];
        size_t i = in->first[r];

        while (o < traffic->first[r + 1] || i < in->first[r + 1]) {
            uint32_t to = o < traffic->first[r + 1] ? traffic->peer[o] : ranks;
            uint32_t from = i < in->first[r + 1] ? in->peer[i] : ranks;
            float sent = to <= from ? (float)traffic->bytes[o++] : 0;
            float received = from <= to ? in->sent[i++] : 0;

            if (sent + received > 0) {
                graph->peer[arcs] = to < from ? to : from;
                graph->weight[arcs] = sent + received;
                graph->sent[arcs++] = sent;
            }
        }
        graph->first[r + 1] = arcs;
    }
    ta_graph_destroy(in);
    return graph;
}

static int add_band(struct ta_builder *builder, const struct ta_clique *clique,
                    struct ta_error *err)
{
    uint32_t size = clique->size;
    bool whole = size <= 2 * BAND + 1;
    double scale = whole ? 1 : (fmin(size, USUAL_NODE_RANKS) - 1) / (2 * BAND);

    for (uint32_t i = 0; i < size; i++)
        for (uint32_t distance = 1; distance < size;
             distance = whole || distance != BAND ? distance + 1 : size - BAND)
            if (ta_builder_add(builder, clique->member[i],
                               clique->member[(i + distance) % size],
                               (uint64_t)(clique->bytes * scale), 0, err))
                return -1;
    return 0;
}

struct ta_graph *ta_graph_from_traffic(const struct ta_traffic *traffic,
                                       struct ta_error *err)
{
    const struct ta_cliques *cliques = &traffic->cliques;
    struct ta_builder builder;

    if (!cliques->count)
        return from_rows(traffic, err);
    int status = ta_builder_init(&builder, traffic->ranks, 0, err) ||
                 ta_builder_add_matrix(&builder, traffic, 0, 1, err);

    /* No order parts more pairs than another, of a clique of all ranks. */
    for (size_t i = 0; !status && i < cliques->count; i++)
        if (cliques->at[i].size < traffic->ranks)
            status = add_band(&builder, &cliques->at[i], err);
    struct ta_traffic *banded =
        status ? NULL : ta_builder_finish(&builder, err);
    struct ta_graph *graph = banded ? from_rows(banded, err) : NULL;

    ta_builder_clear(&builder);
    ta_traffic_destroy(banded);
    return graph;
}

struct ta_graph *ta_graph_fold(const struct ta_graph *graph,
                               const uint32_t *group_of, uint32_t groups,
                               struct ta_error *err)
{
    size_t most = graph->first[graph->vertices];
    struct ta_groups members = {0};
    struct ta_graph *folded = NULL;
    /* One more than the place of each group's arc in the open row. */
    size_t *place = ta_alloc(groups, sizeof(*place), err);
    size_t arcs = 0;

    if (most > (size_t)groups * groups)
        most = (size_t)groups * groups;
    if (place &&
        !ta_groups_init(&members, group_of, graph->vertices, groups, err))
        folded = ta_graph_create(groups, most, err);
    for (uint32_t g = 0; folded && g < groups; g++) {
        for (uint32_t i = members.first[g]; i < members.first[g + 1]; i++) {
            uint32_t v = members.member[i];

            for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
                uint32_t other = group_of[graph->peer[e]];

                if (other == g)
                    continue;
                if (place[other] <= folded->first[g]) {
                    folded->peer[arcs] = other;
                    place[other] = ++arcs;
                }
                folded->weight[place[other] - 1] += graph->weight[e];
                folded->sent[place[other] - 1] += graph->sent[e];
            }
        }
        folded->first[g + 1] = arcs;
    }
    free(place);
    ta_groups_clear(&members);
    return folded;
}

/* Positive floats sort as their bits do. This keeps four bins an octave. */
#define WEIGHT_BINS 1024

static unsigned bin_of(float weight)
{
    uint32_t bits;

    memcpy(&bits, &weight, sizeof(bits));
    return (bits >> 21) % WEIGHT_BINS;
}

bool ta_graph_prune(struct ta_graph *graph, double part)
{
    size_t arcs = graph->first[graph->vertices];
    double in_bin[WEIGHT_BINS] = {0};
    double total = 0;
    double dropped = 0;
    unsigned lightest_kept = 0;
    size_t kept = 0;

    for (size_t e = 0; e < arcs; e++) {
        in_bin[bin_of(graph->weight[e])] += graph->weight[e];
        total += graph->weight[e];
    }
    while (lightest_kept < WEIGHT_BINS &&
           dropped + in_bin[lightest_kept] <= part * total)
        dropped += in_bin[lightest_kept++];
    if (dropped == 0)
        return false;
    for (size_t v = 0, e = 0; v < graph->vertices; v++) {
        for (; e < graph->first[v + 1]; e++) {
            graph->peer[kept] = graph->peer[e];
            graph->sent[kept] = graph->sent[e];
            graph->weight[kept] = graph->weight[e];
            kept += bin_of(graph->weight[e]) >= lightest_kept;
        }
        graph->first[v + 1] = kept;
    }
    return true;
}
