#include "lib/mapping/refine/balance.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/heap.h"
#include "lib/mapping/refine/assignment.h"

/* Bounds on the search for one path, and on all searches in visits of arcs
 * for each arc of the graph. Past them a vertex goes straight to a node with
 * room. */
#define MAX_MOVES 24
#define MAX_VISITS 1024
#define WORK_PER_ARC 200

struct move {
    uint32_t to;
    float cost;
};

struct label {
    struct move move[MAX_MOVES]; /* the cheapest move to each neighbour */
    uint32_t moves;
    bool listed;
    uint32_t search; /* the last that reached this node */
    uint32_t from;
    float cost;
};

struct balancer {
    struct ta_assignment assignment;
    struct label *label;
    struct ta_heap heap;
    uint32_t *tried; /* the vertex last tried on each node, plus 1 */
    uint32_t search;
    int64_t work_left;
};

static void note_move(struct label *label, struct move move)
{
    uint32_t dearest = 0;

    for (uint32_t i = 0; i < label->moves; i++) {
        if (label->move[i].to == move.to) {
            label->move[i].cost = fminf(label->move[i].cost, move.cost);
            return;
        }
        if (label->move[i].cost > label->move[dearest].cost)
            dearest = i;
    }
    if (label->moves < MAX_MOVES)
        label->move[label->moves++] = move;
    else if (move.cost < label->move[dearest].cost)
        label->move[dearest] = move;
}

static void list_moves(struct balancer *balancer, uint32_t node)
{
    const struct ta_assignment *assignment = &balancer->assignment;
    const struct ta_graph *graph = assignment->graph;
    struct label *label = &balancer->label[node];

    label->moves = 0;
    label->listed = true;
    for (uint32_t v = assignment->head[node]; v != TA_NO_VERTEX;
         v = assignment->next[v]) {
        size_t degree = graph->first[v + 1] - graph->first[v];
        unsigned tries = 0;

        if (ta_assignment_pinned(assignment, v))
            continue;
        for (size_t e = graph->first[v];
             e < graph->first[v + 1] && tries < MAX_MOVES; e++) {
            uint32_t to = assignment->node_of[graph->peer[e]];

            if (to == node || balancer->tried[to] == v + 1)
                continue;
            balancer->tried[to] = v + 1;
            tries++;
            note_move(label, (struct move){
                                 to, ta_assignment_change(assignment, v, to)});
        }
        balancer->work_left -= (int64_t)(degree * (tries + 1));
    }
    for (uint32_t i = 0; i < label->moves; i++)
        balancer->tried[label->move[i].to] = 0;
}

static uint32_t cheapest_vertex(const struct ta_assignment *assignment,
                                uint32_t from, uint32_t to, float *cost)
{
    uint32_t best = TA_NO_VERTEX;

    *cost = INFINITY;
    for (uint32_t v = assignment->head[from]; v != TA_NO_VERTEX;
         v = assignment->next[v]) {
        if (ta_assignment_pinned(assignment, v))
            continue;
        float change = ta_assignment_change(assignment, v, to);

        if (change < *cost || best == TA_NO_VERTEX) {
            *cost = change;
            best = v;
        }
    }
    return best;
}

/* The node with room that is nearest in number, and so roughly in distance.
 * There is one, since source has too many. */
static uint32_t nearest_room(const struct ta_assignment *assignment,
                             uint32_t source)
{
    for (uint32_t off = 1;; off++) {
        if (off <= source && assignment->excess[source - off] < 0)
            return source - off;
        if (source + off < assignment->target->nodes &&
            assignment->excess[source + off] < 0)
            return source + off;
    }
}

static void reach(struct balancer *balancer, uint32_t node, uint32_t from,
                  float cost)
{
    struct label *label = &balancer->label[node];

    if (label->search == balancer->search && label->cost <= cost)
        return;
    label->search = balancer->search;
    label->from = from;
    label->cost = cost;
    ta_heap_set(&balancer->heap, node, -cost);
}

/* Dijkstra's search, with gains counted as free. Returns the path's end. */
static uint32_t find_path(struct balancer *balancer, uint32_t source)
{
    const struct ta_assignment *assignment = &balancer->assignment;
    uint32_t end = nearest_room(assignment, source);
    float direct;

    cheapest_vertex(assignment, source, end, &direct);
    direct = fmaxf(direct, 0);
    balancer->search++;
    reach(balancer, source, source, 0);
    reach(balancer, end, source, direct);
    for (int visits = 0; visits < MAX_VISITS && balancer->work_left > 0;
         visits++) {
        uint32_t node = ta_heap_pop(&balancer->heap);
        const struct label *label = &balancer->label[node];

        if (assignment->excess[node] < 0) {
            end = node;
            break;
        }
        if (!label->listed)
            list_moves(balancer, node);
        balancer->work_left -= 4 * label->moves;
        /* The added constant makes the shorter of two free paths win. */
        for (uint32_t i = 0; i < label->moves; i++)
            reach(balancer, label->move[i].to, node,
                  label->cost + fmaxf(label->move[i].cost, 0) + direct / 256);
    }
    ta_heap_empty(&balancer->heap);
    return end;
}

static void pass_along(struct balancer *balancer, uint32_t source, uint32_t end)
{
    struct ta_assignment *assignment = &balancer->assignment;
    float cost;

    for (uint32_t to = end; to != source; to = balancer->label[to].from) {
        uint32_t from = balancer->label[to].from;

        ta_assignment_move(assignment,
                           cheapest_vertex(assignment, from, to, &cost), to);
        balancer->label[to].listed = balancer->label[from].listed = false;
    }
}

static bool has_excess(const struct ta_assignment *assignment)
{
    for (uint32_t n = 0; n < assignment->target->nodes; n++)
        if (assignment->excess[n])
            return true;
    return false;
}

int ta_balance(const struct ta_graph *graph, const struct ta_target *target,
               const uint32_t *pin, double deadline_s, uint32_t *node_of,
               struct ta_error *err)
{
    struct balancer balancer = {
        .work_left = WORK_PER_ARC * (int64_t)graph->first[graph->vertices]};
    int status = -1;

    for (uint32_t v = 0; pin && v < graph->vertices; v++)
        if (pin[v] != TA_NO_NODE)
            node_of[v] = pin[v];
    if (ta_assignment_init(&balancer.assignment, graph, target, pin, node_of,
                           err))
        return -1;
    if (has_excess(&balancer.assignment)) {
        balancer.label = ta_alloc(target->nodes, sizeof(struct label), err);
        balancer.tried = ta_alloc(target->nodes, sizeof(uint32_t), err);
        if (!balancer.label || !balancer.tried ||
            ta_heap_init(&balancer.heap, target->nodes, err))
            goto out;
        for (uint32_t n = 0; n < target->nodes; n++) {
            if (balancer.assignment.excess[n] > 0 &&
                ta_clock_passed(deadline_s))
                balancer.work_left = 0;
            while (balancer.assignment.excess[n] > 0)
                pass_along(&balancer, n, find_path(&balancer, n));
        }
    }
    status = 0;
out:
    ta_assignment_clear(&balancer.assignment);
    free(balancer.label);
    free(balancer.tried);
    ta_heap_clear(&balancer.heap);
    return status;
}
