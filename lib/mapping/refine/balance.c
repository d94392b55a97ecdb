#include "lib/mapping/refine/balance.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/heap.h"
#include "lib/mapping/refine/assignment.h"

/* Bounds on the search for one chain, and on all searches in visits of arcs
 * for each arc of the graph. Past them a vertex goes straight to a node with
 * room. */
#define MAX_EXITS 24
#define MAX_VISITS 1024
#define WORK_PER_ARC 200

struct exit {
    uint32_t to;
    float cost;
};

struct stop {
    struct exit exit[MAX_EXITS]; /* the cheapest move to each neighbour */
    uint32_t exits;
    bool surveyed;
    uint32_t search; /* the last that reached this node */
    uint32_t from;
    float cost;
};

struct balancer {
    struct ta_seating seating;
    struct stop *stop;
    struct ta_heap heap;
    uint32_t *tried; /* the vertex last tried on each node, plus 1 */
    uint32_t search;
    int64_t work_left;
};

static void note_exit(struct stop *stop, struct exit exit)
{
    uint32_t dearest = 0;

    for (uint32_t i = 0; i < stop->exits; i++) {
        if (stop->exit[i].to == exit.to) {
            stop->exit[i].cost = fminf(stop->exit[i].cost, exit.cost);
            return;
        }
        if (stop->exit[i].cost > stop->exit[dearest].cost)
            dearest = i;
    }
    if (stop->exits < MAX_EXITS)
        stop->exit[stop->exits++] = exit;
    else if (exit.cost < stop->exit[dearest].cost)
        stop->exit[dearest] = exit;
}

static void survey(struct balancer *balancer, uint32_t node)
{
    const struct ta_seating *seating = &balancer->seating;
    const struct ta_graph *graph = seating->graph;
    struct stop *stop = &balancer->stop[node];

    stop->exits = 0;
    stop->surveyed = true;
    for (uint32_t v = seating->head[node]; v != TA_NOBODY;
         v = seating->next[v]) {
        size_t degree = graph->first[v + 1] - graph->first[v];
        unsigned tries = 0;

        if (ta_seating_pinned(seating, v))
            continue;
        for (size_t e = graph->first[v];
             e < graph->first[v + 1] && tries < MAX_EXITS; e++) {
            uint32_t to = seating->node_of[graph->peer[e]];

            if (to == node || balancer->tried[to] == v + 1)
                continue;
            balancer->tried[to] = v + 1;
            tries++;
            note_exit(stop,
                      (struct exit){to, ta_seating_change(seating, v, to)});
        }
        balancer->work_left -= (int64_t)(degree * (tries + 1));
    }
    for (uint32_t i = 0; i < stop->exits; i++)
        balancer->tried[stop->exit[i].to] = 0;
}

static uint32_t cheapest_leaver(const struct ta_seating *seating, uint32_t from,
                                uint32_t to, float *cost)
{
    uint32_t best = TA_NOBODY;

    *cost = INFINITY;
    for (uint32_t v = seating->head[from]; v != TA_NOBODY;
         v = seating->next[v]) {
        if (ta_seating_pinned(seating, v))
            continue;
        float change = ta_seating_change(seating, v, to);

        if (change < *cost || best == TA_NOBODY) {
            *cost = change;
            best = v;
        }
    }
    return best;
}

/* Close numbers are close nodes. One has room, since source has too many. */
static uint32_t nearest_room(const struct ta_seating *seating, uint32_t source)
{
    for (uint32_t off = 1;; off++) {
        if (off <= source && seating->excess[source - off] < 0)
            return source - off;
        if (source + off < seating->site->nodes &&
            seating->excess[source + off] < 0)
            return source + off;
    }
}

static void reach(struct balancer *balancer, uint32_t node, uint32_t from,
                  float cost)
{
    struct stop *stop = &balancer->stop[node];

    if (stop->search == balancer->search && stop->cost <= cost)
        return;
    stop->search = balancer->search;
    stop->from = from;
    stop->cost = cost;
    ta_heap_set(&balancer->heap, node, -cost);
}

/* Dijkstra's search, with gains counted as free. Returns the chain's end. */
static uint32_t find_chain(struct balancer *balancer, uint32_t source)
{
    const struct ta_seating *seating = &balancer->seating;
    uint32_t end = nearest_room(seating, source);
    float direct;

    cheapest_leaver(seating, source, end, &direct);
    direct = fmaxf(direct, 0);
    balancer->search++;
    reach(balancer, source, source, 0);
    reach(balancer, end, source, direct);
    for (int visits = 0; visits < MAX_VISITS && balancer->work_left > 0;
         visits++) {
        uint32_t node = ta_heap_pop(&balancer->heap);
        const struct stop *stop = &balancer->stop[node];

        if (seating->excess[node] < 0) {
            end = node;
            break;
        }
        if (!stop->surveyed)
            survey(balancer, node);
        balancer->work_left -= 4 * stop->exits;
        /* The toll makes the shorter of two free chains win. */
        for (uint32_t i = 0; i < stop->exits; i++)
            reach(balancer, stop->exit[i].to, node,
                  stop->cost + fmaxf(stop->exit[i].cost, 0) + direct / 256);
    }
    ta_heap_empty(&balancer->heap);
    return end;
}

static void pass_along(struct balancer *balancer, uint32_t source, uint32_t end)
{
    struct ta_seating *seating = &balancer->seating;
    float cost;

    for (uint32_t to = end; to != source; to = balancer->stop[to].from) {
        uint32_t from = balancer->stop[to].from;

        ta_seating_move(seating, cheapest_leaver(seating, from, to, &cost), to);
        balancer->stop[to].surveyed = balancer->stop[from].surveyed = false;
    }
}

static bool has_excess(const struct ta_seating *seating)
{
    for (uint32_t n = 0; n < seating->site->nodes; n++)
        if (seating->excess[n])
            return true;
    return false;
}

int ta_balance(const struct ta_graph *graph, const struct ta_site *site,
               const uint32_t *home, double deadline_s, uint32_t *node_of,
               struct ta_error *err)
{
    struct balancer balancer = {
        .work_left = WORK_PER_ARC * (int64_t)graph->first[graph->vertices]};
    int status = -1;

    for (uint32_t v = 0; home && v < graph->vertices; v++)
        if (home[v] != TA_NO_NODE)
            node_of[v] = home[v];
    if (ta_seating_init(&balancer.seating, graph, site, home, node_of, err))
        return -1;
    if (has_excess(&balancer.seating)) {
        balancer.stop = ta_alloc(site->nodes, sizeof(struct stop), err);
        balancer.tried = ta_alloc(site->nodes, sizeof(uint32_t), err);
        balancer.heap.entry =
            ta_alloc(site->nodes, sizeof(struct ta_heap_entry), err);
        balancer.heap.place = ta_alloc(site->nodes, sizeof(uint32_t), err);
        if (!balancer.stop || !balancer.tried || !balancer.heap.entry ||
            !balancer.heap.place)
            goto out;
        for (uint32_t n = 0; n < site->nodes; n++) {
            if (balancer.seating.excess[n] > 0 && ta_clock_passed(deadline_s))
                balancer.work_left = 0;
            while (balancer.seating.excess[n] > 0)
                pass_along(&balancer, n, find_chain(&balancer, n));
        }
    }
    status = 0;
out:
    ta_seating_clear(&balancer.seating);
    free(balancer.stop);
    free(balancer.tried);
    free(balancer.heap.entry);
    free(balancer.heap.place);
    return status;
}
