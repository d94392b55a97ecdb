#include "lib/mapping/refine/congestion.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/mapping/refine/routes.h"

/* Lower times count as this, which keeps their powers out of the slow,
 * subnormal range. */
#define FAINT 1e-4

#define WORK_PER_STEP 2.5
#define LEAVES_IN_CACHE 1000.0

struct link {
    double seconds;
    double change; /* pending */
};

/* The bytes between one vertex and everything on one node or leaf. */
struct exchange {
    uint32_t at;
    float sent;
    float received;
};

struct ta_congestion {
    struct ta_routes routes;
    struct link *link;
    float *node_seconds; /* for each byte on a node's link */
    uint32_t *touched;
    size_t touches;
    bool *is_touched;
    struct exchange *exchange;
    uint32_t *place; /* of each node or leaf in exchange, plus 1 */
    unsigned log2_p;
    double scale;
    double sum; /* of the powers of all links' seconds times scale */
    size_t steps;
};

struct ta_congestion *ta_congestion_create(const struct ta_target *target,
                                           struct ta_error *err)
{
    struct ta_congestion *loads = ta_alloc(1, sizeof(*loads), err);
    size_t links = (size_t)target->allocation->links + 1;

    if (!loads)
        return NULL;
    loads->link = ta_alloc(links, sizeof(*loads->link), err);
    loads->touched = ta_alloc(links, sizeof(*loads->touched), err);
    loads->is_touched = ta_alloc(links, sizeof(bool), err);
    loads->node_seconds = ta_alloc(target->nodes, sizeof(float), err);
    loads->exchange =
        ta_alloc((size_t)target->nodes + 1, sizeof(*loads->exchange), err);
    loads->place = ta_alloc(target->nodes, sizeof(*loads->place), err);
    if (!loads->link || !loads->touched || !loads->is_touched ||
        !loads->node_seconds || !loads->exchange || !loads->place ||
        ta_routes_init(&loads->routes, target, err)) {
        ta_congestion_destroy(loads);
        return NULL;
    }
    for (uint32_t n = 0; n < target->nodes; n++)
        loads->node_seconds[n] =
            (float)(1 / ta_allocation_node_bandwidth(target->allocation,
                                                     target->deco.order[n]));
    return loads;
}

void ta_congestion_destroy(struct ta_congestion *loads)
{
    if (!loads)
        return;
    ta_routes_clear(&loads->routes);
    free(loads->link);
    free(loads->touched);
    free(loads->is_touched);
    free(loads->node_seconds);
    free(loads->exchange);
    free(loads->place);
    free(loads);
}

static inline double power_of(const struct ta_congestion *loads, double seconds)
{
    double power = seconds * loads->scale;

    power = power > FAINT ? power : FAINT;
    for (unsigned i = 0; i < loads->log2_p; i++)
        power *= power;
    return power;
}

/* Sum v's arcs by node; or by leaf, if given each node's. Returns how many
 * exchanges there are. */
static inline uint32_t gather(struct ta_congestion *loads,
                              const struct ta_graph *graph,
                              const uint32_t *node_of, const uint32_t *leaf,
                              uint32_t v)
{
    struct exchange *exchange = loads->exchange;
    uint32_t count = 0;

    for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
        uint32_t node = node_of[graph->peer[e]];
        uint32_t at = leaf ? leaf[node] : node;
        uint32_t place = loads->place[at];

        exchange[count] = (struct exchange){.at = at};
        count += !place;
        place = loads->place[at] = place ? place : count;
        exchange[place - 1].sent += graph->sent[e];
        exchange[place - 1].received += graph->weight[e] - graph->sent[e];
    }
    for (uint32_t i = 0; i < count; i++)
        loads->place[exchange[i].at] = 0;
    loads->steps += graph->first[v + 1] - graph->first[v] + 8 * count;
    return count;
}

/* `touches` stands for the count in loads, so that it can stay in a register.
 */
static inline size_t touch(const struct ta_congestion *loads, size_t touches,
                           uint32_t link, double seconds)
{
    bool again = loads->is_touched[link];

    loads->touched[touches] = link;
    loads->is_touched[link] = true;
    loads->link[link].change += seconds;
    return touches + !again;
}

static inline void cross_fabric(struct ta_congestion *loads, uint32_t from_leaf,
                                uint32_t to_leaf, double bytes)
{
    if (from_leaf == to_leaf || bytes == 0)
        return;
    struct ta_cached_route cached =
        ta_routes_get(&loads->routes, from_leaf, to_leaf);
    const struct ta_route_link *hop = loads->routes.hop + cached.first;
    size_t touches = loads->touches;

    for (uint32_t i = 0; i < cached.count; i++)
        touches = touch(loads, touches, hop[i].link, bytes * hop[i].seconds);
    loads->touches = touches;
    loads->steps += cached.count;
}

static inline void touch_node(struct ta_congestion *loads, uint32_t node,
                              double out, double in)
{
    double seconds = loads->node_seconds[node];
    size_t touches = touch(loads, loads->touches, 2 * node, out * seconds);

    loads->touches = touch(loads, touches, 2 * node + 1, in * seconds);
}

double ta_congestion_measure(struct ta_congestion *loads,
                             const struct ta_graph *graph,
                             const uint32_t *node_of, unsigned log2_p)
{
    const uint32_t *leaf = loads->routes.target->leaf;

    for (uint32_t v = 0; v < graph->vertices; v++) {
        uint32_t count = gather(loads, graph, node_of, NULL, v);
        uint32_t here = node_of[v];

        for (uint32_t i = 0; i < count; i++) {
            struct exchange with = loads->exchange[i];

            if (with.at == here)
                continue;
            touch_node(loads, here, with.sent, with.received);
            cross_fabric(loads, leaf[here], leaf[with.at], with.sent);
        }
    }
    for (uint32_t l = 0; l < loads->routes.links; l++) {
        loads->link[l] = (struct link){.seconds = loads->link[l].change};
        loads->is_touched[l] = false;
    }
    loads->touches = 0;
    return ta_congestion_rescale(loads, log2_p);
}

double ta_congestion_rescale(struct ta_congestion *loads, unsigned log2_p)
{
    double busiest = 0;

    for (uint32_t l = 0; l < loads->routes.links; l++)
        if (loads->link[l].seconds > busiest)
            busiest = loads->link[l].seconds;
    loads->log2_p = log2_p;
    loads->scale = busiest > 0 ? 1 / busiest : 1;
    loads->sum = 0;
    for (uint32_t l = 0; l < loads->routes.links; l++)
        loads->sum += power_of(loads, loads->link[l].seconds);
    loads->steps += 2 * (size_t)loads->routes.links;
    return busiest;
}

static inline double link_gradient(const struct ta_congestion *loads,
                                   uint32_t link)
{
    double part = loads->link[link].seconds * loads->scale;
    double product = loads->scale;

    /* The power p - 1 is the product of the powers 1, 2, 4 up to p / 2. */
    part = part > FAINT ? part : FAINT;
    for (unsigned i = 0; i < loads->log2_p; i++) {
        product *= part;
        part *= part;
    }
    return product;
}

/* The derivative of the sum of powers by the bytes from one node to another,
 * divided by p. */
static double route_gradient(struct ta_congestion *loads, uint32_t from,
                             uint32_t to)
{
    const uint32_t *leaf = loads->routes.target->leaf;
    double sum = link_gradient(loads, 2 * from) * loads->node_seconds[from] +
                 link_gradient(loads, 2 * to + 1) * loads->node_seconds[to];

    if (leaf[from] == leaf[to])
        return sum;
    struct ta_cached_route cached =
        ta_routes_get(&loads->routes, leaf[from], leaf[to]);
    const struct ta_route_link *hop = loads->routes.hop + cached.first;

    for (uint32_t i = 0; i < cached.count; i++)
        sum += link_gradient(loads, hop[i].link) * hop[i].seconds;
    loads->steps += cached.count;
    return sum;
}

float ta_congestion_gradient(struct ta_congestion *loads,
                             const struct ta_assignment *assignment, uint32_t v)
{
    uint32_t count =
        gather(loads, assignment->graph, assignment->node_of, NULL, v);
    uint32_t here = assignment->node_of[v];
    double sum = 0;

    for (uint32_t i = 0; i < count; i++) {
        struct exchange with = loads->exchange[i];

        if (with.at != here)
            sum += with.sent * route_gradient(loads, here, with.at) +
                   with.received * route_gradient(loads, with.at, here);
    }
    return (float)(sum / loads->sum);
}

/* What was inside a node now crosses its link, or the reverse. */
static void propose_at_nodes(struct ta_congestion *loads,
                             const struct ta_assignment *assignment, uint32_t v,
                             uint32_t to)
{
    const struct ta_graph *graph = assignment->graph;
    uint32_t from = assignment->node_of[v];
    double sent = 0;
    double received = 0;
    double left = 0;
    double joined = 0;

    for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
        uint32_t node = assignment->node_of[graph->peer[e]];

        sent += graph->sent[e];
        received += graph->weight[e] - graph->sent[e];
        left += graph->weight[e] * (float)(node == from);
        joined += graph->weight[e] * (float)(node == to);
    }
    touch_node(loads, from, left - sent, left - received);
    touch_node(loads, to, sent - joined, received - joined);
    loads->steps += 4 + (graph->first[v + 1] - graph->first[v]) / 2;
}

void ta_congestion_propose(struct ta_congestion *loads,
                           const struct ta_assignment *assignment, uint32_t v,
                           uint32_t to)
{
    const uint32_t *leaf = assignment->target->leaf;
    uint32_t before = leaf[assignment->node_of[v]];
    uint32_t after = leaf[to];

    propose_at_nodes(loads, assignment, v, to);
    if (before == after)
        return;
    uint32_t count =
        gather(loads, assignment->graph, assignment->node_of, leaf, v);

    for (uint32_t i = 0; i < count; i++) {
        struct exchange with = loads->exchange[i];

        cross_fabric(loads, before, with.at, -with.sent);
        cross_fabric(loads, with.at, before, -with.received);
        cross_fabric(loads, after, with.at, with.sent);
        cross_fabric(loads, with.at, after, with.received);
    }
}

bool ta_congestion_accept(struct ta_congestion *loads, double allowed)
{
    const uint32_t *touched = loads->touched;
    size_t touches = loads->touches;
    double rise = 0;

    for (size_t i = 0; i < touches; i++) {
        struct link link = loads->link[touched[i]];

        rise += power_of(loads, link.seconds + link.change) -
                power_of(loads, link.seconds);
    }
    bool accepted = rise < allowed * loads->sum * (1U << loads->log2_p);

    for (size_t i = 0; i < touches; i++) {
        struct link *link = &loads->link[touched[i]];

        *link = (struct link){link->seconds + accepted * link->change, 0};
        loads->is_touched[touched[i]] = false;
    }
    if (accepted)
        loads->sum += rise;
    loads->steps += 10 + touches;
    loads->touches = 0;
    return accepted;
}

double ta_congestion_take_work(struct ta_congestion *loads)
{
    double misses = fmin(loads->routes.target->leaves / LEAVES_IN_CACHE, 2);
    double work = WORK_PER_STEP * (1 + misses) * (double)loads->steps +
                  loads->routes.work;

    loads->steps = 0;
    loads->routes.work = 0;
    return work;
}
