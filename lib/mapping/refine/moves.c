#include "lib/mapping/refine/moves.h"

#include <math.h>

/* Work, in about nanoseconds. */
#define WORK_PER_TRY 8
#define WORK_PER_CHANGE 10
#define WORK_PER_CAPACITY 2
#define WORK_PER_ARC 1.2
#define WORK_PER_ARC_WITH_NO_TABLE 45
#define NODES_IN_CACHE 1000

double ta_moves_work_per_arc(const struct ta_target *target)
{
    return target->table
               ? WORK_PER_ARC * (1 + (double)target->nodes / NODES_IN_CACHE)
               : WORK_PER_ARC_WITH_NO_TABLE;
}

static float threshold(const struct ta_mover *mover, uint64_t bits)
{
    return mover->threshold[bits % TA_THRESHOLD_VALUES];
}

/* Uses the high half of bits. A vertex with no neighbour gives itself. */
static uint32_t any_neighbour(const struct ta_graph *graph, uint32_t v,
                              uint64_t bits)
{
    uint64_t degree = graph->first[v + 1] - graph->first[v];

    return degree
               ? graph->peer[graph->first[v] + (((bits >> 32) * degree) >> 32)]
               : v;
}

/* Each order of magnitude of distance in numbers is equally likely. */
static uint32_t any_node_near(struct ta_mover *mover, uint32_t node)
{
    uint32_t nodes = mover->assignment.target->nodes;
    uint32_t magnitudes = 32 - (uint32_t)__builtin_clz(nodes);
    uint32_t reach = 1U << ta_random_below(&mover->random, magnitudes);
    uint32_t low = node > reach ? node - reach : 0;
    uint32_t high = node + reach < nodes ? node + reach : nodes - 1;

    return low + ta_random_below(&mover->random, high - low + 1);
}

static inline float change_of(struct ta_mover *mover, uint32_t v, uint32_t to)
{
    const struct ta_assignment *assignment = &mover->assignment;
    size_t degree =
        assignment->graph->first[v + 1] - assignment->graph->first[v];

    mover->work += WORK_PER_CHANGE + (double)degree * mover->work_per_arc;
    return ta_assignment_change(assignment, v, to);
}

static float bound_of(const struct ta_mover *mover, uint32_t v)
{
    return mover->loads ? mover->gain_bound[v] : 0;
}

/* A neighbour's node, or one time in 32 a node near that. Without the latter,
 * a vertex with no traffic could never move. */
static uint32_t any_destination(struct ta_mover *mover, uint32_t v,
                                uint64_t bits)
{
    const struct ta_assignment *assignment = &mover->assignment;
    uint32_t to =
        assignment->node_of[any_neighbour(assignment->graph, v, bits)];

    return (bits >> 8) % 32 ? to : any_node_near(mover, to);
}

static double squared_above_0(double x)
{
    return x > 0 ? x * x : 0;
}

/* What a shift adds to the cost of capacities. */
static float overload_of(struct ta_mover *mover, uint32_t v, uint32_t from,
                         uint32_t to)
{
    const struct ta_usage *usage = &mover->usage;
    size_t count = usage->count;
    double sum = 0;

    for (size_t c = 0; c < count; c++) {
        double load = usage->load[v * count + c];
        double here =
            usage->excess[from * count + c] + usage->price[from * count + c];
        double there =
            usage->excess[to * count + c] + usage->price[to * count + c];

        sum += squared_above_0(there + load) - squared_above_0(there) +
               squared_above_0(here - load) - squared_above_0(here);
    }
    mover->work += 2 * WORK_PER_CAPACITY * usage->count;
    return mover->penalty * (float)sum / 2;
}

void ta_moves_shift(struct ta_mover *mover, uint32_t first, uint32_t end)
{
    struct ta_assignment *assignment = &mover->assignment;

    mover->work += WORK_PER_TRY * (end - first);
    for (uint32_t v = first; v < end; v++) {
        uint64_t bits = ta_random_next(&mover->random);
        uint32_t from = assignment->node_of[v];
        uint32_t to = any_destination(mover, v, bits);

        if (to == from || ta_assignment_pinned(assignment, v))
            continue;
        float spare =
            threshold(mover, bits) + mover->price[from] - mover->price[to] -
            mover->penalty *
                (float)(assignment->excess[to] + 1 - assignment->excess[from]) -
            change_of(mover, v, to);

        if (mover->usage.count)
            spare -= overload_of(mover, v, from, to);
        if (spare + bound_of(mover, v) <= 0)
            continue;
        if (mover->loads) {
            ta_congestion_propose(mover->loads, assignment, v, to);
            if (!ta_congestion_accept(mover->loads, spare / mover->norm_cost))
                continue;
        }
        ta_assignment_move(assignment, v, to);
        ta_usage_move(&mover->usage, v, from, to);
        mover->work += WORK_PER_CHANGE;
    }
}

/* Exchange v and w unless that adds more norm cost than `spare`, which is the
 * threshold less their change in hop-bytes. */
static void exchange(struct ta_mover *mover, uint32_t v, uint32_t w,
                     float spare)
{
    struct ta_assignment *assignment = &mover->assignment;
    uint32_t from = assignment->node_of[v];
    uint32_t to = assignment->node_of[w];

    if (spare + bound_of(mover, v) + bound_of(mover, w) <= 0)
        return;
    if (mover->loads) {
        ta_congestion_propose(mover->loads, assignment, v, to);
        assignment->node_of[v] = to;
        ta_congestion_propose(mover->loads, assignment, w, from);
        assignment->node_of[v] = from;
        if (!ta_congestion_accept(mover->loads, spare / mover->norm_cost))
            return;
    }
    ta_assignment_move(assignment, v, to);
    ta_assignment_move(assignment, w, from);
    ta_usage_move(&mover->usage, v, from, to);
    ta_usage_move(&mover->usage, w, to, from);
}

static bool overloads(struct ta_mover *mover, uint32_t v, uint32_t from,
                      uint32_t w, uint32_t to)
{
    mover->work += WORK_PER_CAPACITY * mover->usage.count;
    return !ta_usage_allows(&mover->usage, v, from, w, to);
}

void ta_moves_swap(struct ta_mover *mover, uint32_t first, uint32_t end)
{
    struct ta_assignment *assignment = &mover->assignment;

    mover->work += WORK_PER_TRY * (end - first);
    for (uint32_t v = first; v < end; v++) {
        uint64_t bits = ta_random_next(&mover->random);
        uint32_t from = assignment->node_of[v];
        uint32_t to = any_destination(mover, v, bits);

        if (to == from || ta_assignment_pinned(assignment, v))
            continue;
        float change = change_of(mover, v, to);

        /* If a swap passes the threshold, one of its moves passes half of it.
         */
        if (change - bound_of(mover, v) >= threshold(mover, bits) / 2)
            continue;
        uint32_t partner = TA_NO_VERTEX;
        float partner_change = 0;
        float least = INFINITY;

        assignment->node_of[v] = to;
        for (uint32_t w = assignment->head[to]; w != TA_NO_VERTEX;
             w = assignment->next[w]) {
            if (ta_assignment_pinned(assignment, w) ||
                (mover->usage.count && overloads(mover, v, from, w, to)))
                continue;
            float back = change_of(mover, w, from);
            float rating =
                back - threshold(mover, ta_random_next(&mover->random));

            /* Favour, at random, partners whose move may lower the norm. */
            if (mover->loads)
                rating -= (mover->gain_bound[w] + mover->gain_bound[v]) *
                          (float)ta_random_unit(&mover->random);
            if (rating < least) {
                least = rating;
                partner = w;
                partner_change = back;
            }
        }
        assignment->node_of[v] = from;
        if (partner != TA_NO_VERTEX)
            exchange(mover, v, partner,
                     threshold(mover, bits) - change - partner_change);
    }
}

void ta_moves_swap_nodes(struct ta_mover *mover, uint32_t first, uint32_t end)
{
    struct ta_assignment *assignment = &mover->assignment;
    const uint32_t *slots = assignment->target->slots;

    mover->work += 3 * WORK_PER_TRY * (end - first);
    for (uint32_t v = first; v < end; v++) {
        uint64_t bits = ta_random_next(&mover->random);
        uint32_t from = assignment->node_of[v];
        uint32_t u = any_neighbour(assignment->graph, v, bits);
        unsigned kind = (bits >> 8) % 8;

        /* Mostly a node near a neighbour's; at times that of a neighbour, or of
         * a neighbour's neighbour. */
        if (kind == 0)
            u = any_neighbour(assignment->graph, u,
                              ta_random_next(&mover->random));
        uint32_t to = kind < 2 ? assignment->node_of[u]
                               : any_node_near(mover, assignment->node_of[u]);
        uint32_t w = assignment->head[to];

        if (to == from || slots[to] != slots[from] ||
            ta_assignment_pinned(assignment, v) ||
            ta_assignment_pinned(assignment, w))
            continue;
        float spare = threshold(mover, bits) - change_of(mover, v, to);

        if (spare + bound_of(mover, v) < threshold(mover, bits) / 2)
            continue;
        assignment->node_of[v] = to;
        spare -= change_of(mover, w, from);
        assignment->node_of[v] = from;
        exchange(mover, v, w, spare);
    }
}
