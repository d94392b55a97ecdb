#include "lib/cost/chains.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/graph/builder.h"
#include "lib/graph/graph.h"

static bool relays(const struct ta_exchange *exchange, uint32_t count,
                   uint32_t rank)
{
    for (uint32_t i = 0; i < count; i++)
        if (exchange[i].relayed && exchange[i].traffic->first[rank + 1] >
                                       exchange[i].traffic->first[rank])
            return true;
    return false;
}

/* An edge for each relayed pair whose receiver relays too. A mere reply, as
 * where odd ranks receive first, starts no chain. */
static struct ta_graph *connect(const struct ta_exchange *exchange,
                                uint32_t count, struct ta_error *err)
{
    struct ta_builder builder;
    int status = ta_builder_init(&builder, exchange->traffic->ranks, 0, err);

    for (uint32_t i = 0; !status && i < count; i++) {
        const struct ta_traffic *sent = exchange[i].traffic;

        for (uint32_t r = 0; exchange[i].relayed && r < sent->ranks; r++)
            for (size_t e = sent->first[r]; !status && e < sent->first[r + 1];
                 e++)
                status = ta_builder_add(&builder, r, sent->peer[e],
                                        relays(exchange, count, sent->peer[e]),
                                        0, err);
    }
    struct ta_traffic *pairs = status ? NULL : ta_builder_finish(&builder, err);
    struct ta_graph *graph = pairs ? ta_graph_from_traffic(pairs, err) : NULL;

    ta_builder_clear(&builder);
    ta_traffic_destroy(pairs);
    return graph;
}

/* Breadth first. Lists the vertices reached in queue, and returns their count.
 * level counts from 1, and is 0 where the search has not been. */
static uint32_t search_from(const struct ta_graph *graph, uint32_t start,
                            uint32_t *level, uint32_t *queue)
{
    uint32_t reached = 1;

    queue[0] = start;
    level[start] = 1;
    for (uint32_t i = 0; i < reached; i++) {
        uint32_t v = queue[i];

        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            if (!level[graph->peer[e]]) {
                level[graph->peer[e]] = level[v] + 1;
                queue[reached++] = graph->peer[e];
            }
        }
    }
    return reached;
}

/* The farthest vertex from the farthest vertex is about a diameter away. */
static void add_chain(struct ta_chains *chains, const struct ta_graph *graph,
                      uint32_t start, uint32_t *level, uint32_t *queue)
{
    uint32_t reached = search_from(graph, start, level, queue);
    size_t arcs = 0;

    for (uint32_t i = 0; i < reached; i++) {
        level[queue[i]] = 0;
        chains->chain_of[queue[i]] = chains->count;
        arcs += graph->first[queue[i] + 1] - graph->first[queue[i]];
    }
    search_from(graph, queue[reached - 1], level, queue);
    chains->chain[chains->count++] = (struct ta_chain){
        level[queue[reached - 1]] - 1, (uint32_t)(arcs / 2), reached};
}

int ta_chains_init(struct ta_chains *chains, const struct ta_exchange *exchange,
                   uint32_t count, struct ta_error *err)
{
    bool relayed = false;

    *chains = (struct ta_chains){0};
    for (uint32_t i = 0; i < count; i++)
        relayed |= exchange[i].relayed;
    if (!relayed)
        return 0;
    uint32_t ranks = exchange->traffic->ranks;
    struct ta_graph *graph = connect(exchange, count, err);
    uint32_t *level = ta_alloc(ranks, sizeof(*level), err);
    uint32_t *queue = ta_alloc(ranks, sizeof(*queue), err);

    chains->chain = ta_alloc(ranks / 2, sizeof(*chains->chain), err);
    chains->chain_of = ta_alloc(ranks, sizeof(*chains->chain_of), err);
    bool ready = graph && level && queue && chains->chain && chains->chain_of;

    for (uint32_t r = 0; ready && r < ranks; r++) {
        if (graph->first[r + 1] == graph->first[r])
            chains->chain_of[r] = TA_NO_CHAIN;
        else if (!level[r])
            add_chain(chains, graph, r, level, queue);
    }
    ta_graph_destroy(graph);
    free(level);
    free(queue);
    return ready ? 0 : -1;
}

void ta_chains_clear(struct ta_chains *chains)
{
    free(chains->chain);
    free(chains->chain_of);
    *chains = (struct ta_chains){0};
}
