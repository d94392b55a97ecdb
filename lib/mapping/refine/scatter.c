#include "lib/mapping/refine/scatter.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/random.h"
#include "lib/mapping/refine/pieces.h"

#define WORK_PER_ROUTE 20
#define WORK_PER_LINK 6
/* A piece that would raise the busiest link may search for so many shares of
 * the work. The last ones have few seats left, so they may evict others. */
#define PATIENCE 10
#define MAX_EVICTIONS 100
#define WORK_WITH_EVICTIONS 1.2
/* Where routes are long, even one draw for each piece may take too much. */
#define MOST_WORK 3

struct link {
    float seconds;
    float pending;
    float per_byte; /* 0 until it is met */
};

/* Where a piece was at the start. Any of that size may sit there. */
struct seat {
    uint32_t node;
    uint32_t piece;
};

/* The seats of one size. The taken ones come first. */
struct pool {
    struct seat *seat;
    uint32_t taken;
    uint32_t count;
};

/* What a piece's flows would do, from one node. */
struct bid {
    double rise; /* of the sum of the links' powers */
    float peak;
};

struct scatterer {
    const struct ta_anneal *anneal;
    struct ta_graph *graph; /* of pieces */
    uint32_t *size;
    uint32_t *node_of; /* TA_NO_NODE while a piece has no seat */
    struct pool *pool; /* by size */
    struct ta_random random;
    struct ta_route route;
    struct link *link;
    uint32_t *touched; /* the links with something pending */
    size_t touches;
    float busiest;
    double work;
};

static double power_of(const struct scatterer *scatterer, double seconds)
{
    for (unsigned i = 0; i < scatterer->anneal->pass.last_log2_p; i++)
        seconds *= seconds;
    return seconds;
}

static void propose_flow(struct scatterer *scatterer, uint32_t from,
                         uint32_t to, float bytes, struct bid *bid)
{
    const struct ta_target *target = scatterer->anneal->target;
    struct ta_route *route = &scatterer->route;

    if (bytes <= 0)
        return;
    ta_route_find(route, target->allocation, target->deco.order[from],
                  target->deco.order[to]);
    for (size_t i = 0; i < route->count; i++) {
        struct ta_share share = route->shares[i];
        struct link *link = &scatterer->link[share.link];
        float before = link->pending;

        if (link->per_byte == 0)
            link->per_byte =
                (float)(1 / ta_allocation_link(target->allocation, share.link)
                                .bandwidth);
        link->pending += bytes * (float)share.part * link->per_byte;
        scatterer->touched[scatterer->touches] = share.link;
        scatterer->touches += before == 0 && link->pending > 0;
        float after = link->seconds + link->pending;

        bid->peak = after > bid->peak ? after : bid->peak;
        bid->rise += power_of(scatterer, after) -
                     power_of(scatterer, link->seconds + before);
    }
    scatterer->work += WORK_PER_ROUTE + WORK_PER_LINK * (double)route->count;
}

/* Route v's flows with the seated pieces, unless the rise reaches the limit.
 * Add them to the links so many times: 1, -1, or 0 for a mere bid. */
static struct bid route(struct scatterer *scatterer, uint32_t v, uint32_t node,
                        double limit, float times)
{
    const struct ta_graph *graph = scatterer->graph;
    struct bid bid = {0};

    for (size_t e = graph->first[v];
         e < graph->first[v + 1] && bid.rise < limit; e++) {
        uint32_t there = scatterer->node_of[graph->peer[e]];

        if (there == TA_NO_NODE)
            continue;
        propose_flow(scatterer, node, there, graph->sent[e], &bid);
        propose_flow(scatterer, there, node, graph->weight[e] - graph->sent[e],
                     &bid);
    }
    while (scatterer->touches) {
        struct link *link =
            &scatterer->link[scatterer->touched[--scatterer->touches]];

        link->seconds += times * link->pending;
        link->pending = 0;
    }
    scatterer->work += WORK_PER_ROUTE;
    return bid;
}

static void exchange(struct seat *a, struct seat *b)
{
    struct seat seat = *a;

    *a = *b;
    *b = seat;
}

/* Draw seats for v, and put the best first. Returns whether it would raise the
 * busiest link. If it would not, the search ends after `share` of work. */
static bool draw(struct scatterer *scatterer, uint32_t v, struct seat *seat,
                 uint32_t count, double share)
{
    double patience =
        PATIENCE * scatterer->anneal->pass.work / scatterer->graph->vertices;
    double start = scatterer->work;
    double least = INFINITY;
    bool raises = true;

    for (uint32_t i = 0;
         i < count && least > 0 &&
         (!i || scatterer->work < start + (raises ? patience : share));
         i++) {
        exchange(seat + i,
                 seat + i + ta_random_below(&scatterer->random, count - i));
        struct bid bid = route(scatterer, v, seat[i].node, least, 0);

        if (bid.rise < least) {
            least = bid.rise;
            raises = bid.peak > scatterer->busiest;
            exchange(seat, seat + i);
        }
    }
    return raises;
}

static void sit(struct scatterer *scatterer, uint32_t v, uint32_t node)
{
    scatterer->node_of[v] = node;
    scatterer->busiest =
        fmaxf(scatterer->busiest, route(scatterer, v, node, INFINITY, 1).peak);
}

static void find_seat(struct scatterer *scatterer, uint32_t v, double share)
{
    struct pool *pool = &scatterer->pool[scatterer->size[v]];
    struct seat *vacant = pool->seat + pool->taken;
    double most_work = WORK_WITH_EVICTIONS * scatterer->anneal->pass.work;
    bool few = 16 * (pool->count - pool->taken) < pool->taken;

    for (unsigned i = 0;
         draw(scatterer, v, vacant, pool->count - pool->taken, share) && few &&
         i < MAX_EVICTIONS && scatterer->work < most_work &&
         !draw(scatterer, v, pool->seat, pool->taken, 0);
         i++) {
        uint32_t evicted = pool->seat->piece;

        route(scatterer, evicted, pool->seat->node, INFINITY, -1);
        scatterer->node_of[evicted] = TA_NO_NODE;
        sit(scatterer, pool->seat->piece = v, pool->seat->node);
        v = evicted;
    }
    sit(scatterer, vacant->piece = v, vacant->node);
    pool->taken++;
}

/* Breadth first, so that few pieces come after all of their partners. */
static uint32_t *find_turns(const struct ta_graph *graph, struct ta_error *err)
{
    bool *seen = ta_alloc(graph->vertices, sizeof(*seen), err);
    uint32_t *queue =
        seen ? ta_alloc(graph->vertices, sizeof(*queue), err) : NULL;

    for (uint32_t next = 0, end = 0, root = 0; queue && next < graph->vertices;
         next++) {
        if (next == end) {
            while (seen[root])
                root++;
            seen[queue[end++] = root] = true;
        }
        for (size_t e = graph->first[queue[next]];
             e < graph->first[queue[next] + 1]; e++)
            if (!seen[graph->peer[e]])
                seen[queue[end++] = graph->peer[e]] = true;
    }
    free(seen);
    return queue;
}

/* Pieces with a pin sit down at once. Returns the count of the others, each of
 * which leaves a seat in the pool of its size. */
static uint32_t fill_pools(struct scatterer *scatterer, const uint32_t *pin,
                           struct seat *seats)
{
    uint32_t pieces = scatterer->graph->vertices;
    uint32_t per_node = pieces / scatterer->anneal->target->nodes;
    uint32_t count = 0;

    for (uint32_t p = 0; p < pieces; p++) {
        scatterer->node_of[p] = TA_NO_NODE;
        scatterer->pool[scatterer->size[p]].count += !pin[p];
    }
    for (uint32_t p = 0; p < pieces; p++) {
        struct pool *pool = &scatterer->pool[scatterer->size[p]];

        if (!pool->seat) {
            pool->seat = seats + count;
            count += pool->count;
            pool->count = 0;
        }
        if (pin[p])
            sit(scatterer, p, p / per_node);
        else
            pool->seat[pool->count++].node = p / per_node;
    }
    return count;
}

/* Returns as ta_scatter(). */
static int seat_all(struct scatterer *scatterer, const uint32_t *pin,
                    double most_s, struct ta_error *err)
{
    const struct ta_anneal *anneal = scatterer->anneal;
    uint32_t pieces = scatterer->graph->vertices;
    uint32_t *turn = find_turns(scatterer->graph, err);
    struct seat *seats = ta_alloc(pieces, sizeof(*seats), err);
    int made = turn && seats ? 1 : -1;
    uint32_t left = made > 0 ? fill_pools(scatterer, pin, seats) : 0;

    for (uint32_t i = 0; made > 0 && i < pieces; i++) {
        if (!pin[turn[i]])
            find_seat(scatterer, turn[i],
                      (anneal->pass.work - scatterer->work) / left--);
        made = scatterer->busiest < most_s &&
               scatterer->work < MOST_WORK * anneal->pass.work &&
               !ta_clock_passed(anneal->deadline_s);
    }
    free(turn);
    free(seats);
    return made;
}

/* Make the graph of pieces, and count the vertices and pins of each. */
static int cut(struct scatterer *scatterer, uint32_t pieces, uint32_t *piece_of,
               uint32_t *pin, struct ta_error *err)
{
    const struct ta_anneal *anneal = scatterer->anneal;

    for (uint32_t n = anneal->target->nodes; n < pieces; n *= 2)
        if (ta_pieces_halve(anneal->graph, piece_of, n, err))
            return -1;
    for (uint32_t v = 0; v < anneal->graph->vertices; v++) {
        scatterer->size[piece_of[v]]++;
        pin[piece_of[v]] += anneal->pin && anneal->pin[v] != TA_NO_NODE;
    }
    scatterer->graph = ta_graph_fold(anneal->graph, piece_of, pieces, err);
    return scatterer->graph ? 0 : -1;
}

int ta_scatter(const struct ta_anneal *anneal, double most_s, uint32_t *node_of,
               struct ta_error *err)
{
    const struct ta_allocation *allocation = anneal->target->allocation;
    uint32_t vertices = anneal->graph->vertices;
    bool whole = anneal->gentle || anneal->capacities;
    uint32_t pieces = anneal->target->nodes
                      << (whole ? 0 : anneal->pass.halvings);
    uint32_t *piece_of = ta_copy(node_of, vertices, sizeof(*node_of), err);
    uint32_t *pin = ta_alloc(pieces, sizeof(*pin), err);
    struct scatterer scatterer = {
        .anneal = anneal,
        .size = ta_alloc(pieces, sizeof(uint32_t), err),
        .node_of = ta_alloc(pieces, sizeof(uint32_t), err),
        .pool = ta_alloc(vertices + 1UL, sizeof(struct pool), err),
        .random = ta_random_stream(anneal->seed, 0),
        .link = ta_alloc(allocation->links, sizeof(struct link), err),
        .touched = ta_alloc(allocation->links + 1UL, sizeof(uint32_t), err)};
    int made = -1;

    if (piece_of && pin && scatterer.size && scatterer.node_of &&
        scatterer.pool && scatterer.link && scatterer.touched &&
        !ta_route_init(&scatterer.route, allocation, err) &&
        !cut(&scatterer, pieces, piece_of, pin, err))
        made = seat_all(&scatterer, pin, most_s, err);
    for (uint32_t v = 0; made > 0 && v < vertices; v++)
        node_of[v] = scatterer.node_of[piece_of[v]];
    ta_route_clear(&scatterer.route);
    ta_graph_destroy(scatterer.graph);
    free(scatterer.size);
    free(scatterer.node_of);
    free(scatterer.pool);
    free(scatterer.link);
    free(scatterer.touched);
    free(piece_of);
    free(pin);
    return made;
}
