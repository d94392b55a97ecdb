#include "lib/mapping/refine/moves.h"

#include <math.h>

/* Work, in about nanoseconds. */
#define WORK_PER_DRAW 2.5
#define WORK_PER_TRY 4.0
#define WORK_PER_PARTNER 3
#define WORK_PER_CHANGE 14
#define WORK_PER_MOVE 45
#define WORK_PER_BLOCK 1.1
#define BLOCKS_IN_CACHE 16384
#define WORK_PER_CAPACITY 2
#define WORK_PER_ARC 0.8
#define WORK_PER_ARC_WITH_NO_TABLE 45
#define NODES_IN_CACHE 1000

double ta_moves_work_per_arc(const struct ta_target *target)
{
    if (target->leaf_table)
        return 2 * WORK_PER_ARC *
               (1 + (double)target->leaves / NODES_IN_CACHE / 2);
    return target->table
               ? WORK_PER_ARC * (1 + (double)target->nodes / NODES_IN_CACHE)
               : WORK_PER_ARC_WITH_NO_TABLE;
}

static double work_per_block(const struct ta_assignment *assignment)
{
    double blocks = (double)assignment->graph->vertices *
                    assignment->target->nodes / TA_GAINS_BLOCK;

    return WORK_PER_BLOCK * (1 + fmin(blocks / BLOCKS_IN_CACHE / 4, 1));
}

int ta_moves_adapt(struct ta_mover *mover, double times, struct ta_error *err)
{
    const struct ta_assignment *assignment = &mover->assignment;
    const struct ta_graph *graph = assignment->graph;
    double per_arc = work_per_block(assignment) *
                     (double)ta_gains_blocks(graph, assignment->target);
    double saved = mover->costing - per_arc * (double)mover->moved_arcs;
    double filling =
        per_arc * (double)(graph->first[graph->vertices] + 4 * graph->vertices);

    mover->costing = 0;
    mover->moved_arcs = 0;
    if (mover->gains.cost || per_arc == 0 || saved * times <= 2 * filling)
        return 0;
    mover->work += filling;
    return ta_gains_init(&mover->gains, assignment, false, err);
}

static float threshold(const struct ta_mover *mover, uint64_t bits)
{
    return mover->threshold[bits % TA_THRESHOLD_VALUES];
}

/* Uses the high half of bits. A vertex with no neighbour gives itself. */
static inline uint32_t any_neighbour(const struct ta_graph *graph, uint32_t v,
                                     uint64_t bits)
{
    uint64_t degree = graph->first[v + 1] - graph->first[v];

    return degree
               ? graph->peer[graph->first[v] + (((bits >> 32) * degree) >> 32)]
               : v;
}

/* Each order of magnitude of distance in numbers is equally likely. */
static inline uint32_t any_node_near(uint32_t nodes, uint32_t node,
                                     uint64_t bits)
{
    uint32_t magnitudes = 32 - (uint32_t)__builtin_clz(nodes);
    uint32_t reach = 1U << ((bits & UINT16_MAX) * magnitudes >> 16);
    uint32_t low = node - (node < reach ? node : reach);
    uint32_t high = node + reach < nodes ? node + reach : nodes - 1;

    return low + (uint32_t)((bits >> 32) * (high - low + 1) >> 32);
}

/* From v's arcs, so it sees a neighbour's move that is only pending. */
static float change_of(struct ta_mover *mover, uint32_t v, uint32_t to)
{
    const struct ta_assignment *assignment = &mover->assignment;
    size_t degree =
        assignment->graph->first[v + 1] - assignment->graph->first[v];
    double work = WORK_PER_CHANGE + (double)degree * mover->work_per_arc;

    mover->work += work;
    mover->costing += work;
    return ta_assignment_change(assignment, v, to);
}

static inline float quick_change(struct ta_mover *mover, uint32_t v,
                                 uint32_t from, uint32_t to)
{
    return mover->gains.cost ? ta_gains_change(&mover->gains, v, from, to)
                             : change_of(mover, v, to);
}

static void make_move(struct ta_mover *mover, uint32_t v, uint32_t to)
{
    struct ta_assignment *assignment = &mover->assignment;

    mover->moves++;
    mover->work += WORK_PER_MOVE;
    mover->moved_arcs +=
        assignment->graph->first[v + 1] - assignment->graph->first[v];
    if (mover->gains.cost)
        mover->work += work_per_block(assignment) *
                       (double)ta_gains_move(&mover->gains, assignment, v, to);
    ta_usage_move(&mover->usage, v, assignment->node_of[v], to);
    ta_assignment_move(assignment, v, to);
}

/* A move to try, and the most that it may add to the cost. */
struct attempt {
    uint32_t vertex;
    uint32_t to;
    float limit;
};

/* Draw a neighbour's node for each vertex, or one time in 32 a node near that.
 * Without the latter, a vertex with no traffic could never move. Returns how
 * many are not the vertex's own. This takes no branch on chance. */
static uint32_t draw(struct ta_mover *mover, uint32_t first, uint32_t end,
                     struct attempt *restrict attempts)
{
    const struct ta_graph graph = *mover->assignment.graph;
    const uint32_t *node_of = mover->assignment.node_of;
    struct ta_random random = {ta_random_next(&mover->random)};
    uint32_t turn = (uint32_t)random.state;
    uint32_t count = 0;

    for (uint32_t v = first; v < end; v++) {
        uint64_t bits = ta_random_next(&random);
        uint32_t to = node_of[any_neighbour(&graph, v, bits)];

        if ((v + turn) % 32 == 0)
            to = any_node_near(mover->assignment.target->nodes, to,
                               ta_random_next(&random));
        attempts[count] = (struct attempt){v, to, threshold(mover, bits)};
        count += to != node_of[v];
    }
    mover->work += WORK_PER_DRAW * (end - first) + WORK_PER_TRY * count;
    return count;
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

/* `spare` is the threshold less all that is known of the shift's cost. */
static void shift(struct ta_mover *mover, uint32_t v, uint32_t to, float change,
                  float spare)
{
    if (ta_assignment_pinned(&mover->assignment, v))
        return;
    if (mover->loads) {
        ta_congestion_propose(mover->loads, &mover->assignment, v, to);
        if (!ta_congestion_accept(mover->loads, spare / mover->norm_cost))
            return;
    }
    mover->cost += change;
    make_move(mover, v, to);
}

void ta_moves_shift(struct ta_mover *mover, uint32_t first, uint32_t end)
{
    const struct ta_assignment own = mover->assignment;
    struct attempt attempts[TA_MOVES_BATCH];
    uint32_t count = draw(mover, first, end, attempts);

    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = attempts[i].vertex;
        uint32_t from = own.node_of[v];
        uint32_t to = attempts[i].to;
        float change = quick_change(mover, v, from, to);
        float spare =
            attempts[i].limit + mover->price[from] - mover->price[to] -
            mover->penalty * (float)(own.excess[to] + 1 - own.excess[from]) -
            change;

        if (mover->usage.count)
            spare -= overload_of(mover, v, from, to);
        if (spare + mover->gain_bound[v] > 0)
            shift(mover, v, to, change, spare);
    }
}

/* Exchange v and w, which adds `change` to the hop-bytes, unless that and the
 * norm's cost pass the threshold. */
static void exchange(struct ta_mover *mover, uint32_t v, uint32_t w,
                     float change, float limit)
{
    struct ta_assignment *assignment = &mover->assignment;
    uint32_t from = assignment->node_of[v];
    uint32_t to = assignment->node_of[w];
    float spare = limit - change;

    if (spare + mover->gain_bound[v] + mover->gain_bound[w] <= 0)
        return;
    if (mover->loads) {
        ta_congestion_propose(mover->loads, assignment, v, to);
        assignment->node_of[v] = to;
        ta_congestion_propose(mover->loads, assignment, w, from);
        assignment->node_of[v] = from;
        if (!ta_congestion_accept(mover->loads, spare / mover->norm_cost))
            return;
    }
    mover->cost += change;
    make_move(mover, v, to);
    make_move(mover, w, from);
}

static bool overloads(struct ta_mover *mover, uint32_t v, uint32_t from,
                      uint32_t w, uint32_t to)
{
    mover->work += WORK_PER_CAPACITY * mover->usage.count;
    return !ta_usage_allows(&mover->usage, v, from, w, to);
}

/* Set the tie of each of v's neighbours to `times` their weight. */
static void set_ties(struct ta_mover *mover, uint32_t v, float times)
{
    const struct ta_graph *graph = mover->assignment.graph;

    for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++)
        mover->tie[graph->peer[e]] = times * graph->weight[e];
    mover->work += (double)(graph->first[v + 1] - graph->first[v]) / 2;
}

/* Exchange v, whose move alone adds `change`, with its best partner on `to`.
 * Two neighbours stay as far apart as they were, though each move alone would
 * bring them together: their tie puts that right. */
static void swap_with_best(struct ta_mover *mover, uint32_t v, uint32_t to,
                           float change, float limit)
{
    const struct ta_assignment *assignment = &mover->assignment;
    uint32_t from = assignment->node_of[v];
    float spare = limit - change + mover->gain_bound[v];
    uint32_t partner = TA_NO_VERTEX;
    float partner_change = 0;
    float least = INFINITY;
    bool tied = false;

    mover->work +=
        WORK_PER_MOVE + WORK_PER_PARTNER * assignment->target->slots[to];
    for (uint32_t w = assignment->head[to]; w != TA_NO_VERTEX;
         w = assignment->next[w]) {
        float back = quick_change(mover, w, to, from);

        if (back >= spare + mover->gain_bound[w] ||
            ta_assignment_pinned(assignment, w) ||
            (mover->usage.count && overloads(mover, v, from, w, to)))
            continue;
        if (!tied)
            set_ties(
                mover, v,
                2 * (float)ta_target_distance(assignment->target, from, to));
        tied = true;
        back += mover->tie[w];
        mover->work += WORK_PER_PARTNER * 2;
        /* Favour, at random, partners whose move may lower the norm. */
        uint64_t bits = ta_random_next(&mover->random);
        float rating = back - threshold(mover, bits) -
                       (mover->gain_bound[w] + mover->gain_bound[v]) *
                           (float)(bits >> 40) * 0x1p-24F;

        if (rating < least) {
            least = rating;
            partner = w;
            partner_change = back;
        }
    }
    if (tied)
        set_ties(mover, v, 0);
    if (partner != TA_NO_VERTEX)
        exchange(mover, v, partner, change + partner_change, limit);
}

void ta_moves_swap(struct ta_mover *mover, uint32_t first, uint32_t end)
{
    const struct ta_assignment own = mover->assignment;
    struct attempt attempts[TA_MOVES_BATCH];
    uint32_t count = draw(mover, first, end, attempts);

    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = attempts[i].vertex;
        uint32_t from = own.node_of[v];
        uint32_t to = attempts[i].to;
        float change = quick_change(mover, v, from, to);

        /* If a swap passes the threshold, one of its moves passes half of it.
         * An earlier swap may have taken v where it was to go. */
        if (change - mover->gain_bound[v] < attempts[i].limit / 2 &&
            to != from && !ta_assignment_pinned(&own, v))
            swap_with_best(mover, v, to, change, attempts[i].limit);
    }
}

/* Mostly a node near a neighbour's; at times that of a neighbour, or of a
 * neighbour's neighbour. Otherwise as draw(). */
static uint32_t draw_nodes(struct ta_mover *mover, uint32_t first, uint32_t end,
                           struct attempt *restrict attempts)
{
    const struct ta_graph graph = *mover->assignment.graph;
    const uint32_t *node_of = mover->assignment.node_of;
    const uint32_t *twin = mover->assignment.target->twin;
    uint32_t nodes = mover->assignment.target->nodes;
    struct ta_random random = {ta_random_next(&mover->random)};
    uint32_t turn = (uint32_t)random.state;
    uint32_t count = 0;

    for (uint32_t v = first; v < end; v++) {
        uint64_t bits = ta_random_next(&random);
        uint64_t more = ta_random_next(&random);
        uint32_t u = any_neighbour(&graph, v, bits);
        unsigned kind = (v + turn) % 8;

        if (kind == 0)
            u = any_neighbour(&graph, u, more);
        uint32_t to =
            kind < 2 ? node_of[u] : any_node_near(nodes, node_of[u], more);

        attempts[count] = (struct attempt){v, to, threshold(mover, bits)};
        count += twin[to] != twin[node_of[v]];
    }
    mover->work += 2 * WORK_PER_DRAW * (end - first) + WORK_PER_TRY * count;
    return count;
}

void ta_moves_swap_nodes(struct ta_mover *mover, uint32_t first, uint32_t end)
{
    const struct ta_assignment own = mover->assignment;
    const uint32_t *slots = own.target->slots;
    const float *bound = mover->gain_bound;
    struct attempt attempts[TA_MOVES_BATCH];
    uint32_t count = draw_nodes(mover, first, end, attempts);

    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = attempts[i].vertex;
        uint32_t from = own.node_of[v];
        uint32_t to = attempts[i].to;
        uint32_t w = own.head[to];
        float limit = attempts[i].limit;
        float change = quick_change(mover, v, from, to);
        /* The gains leave out the tie of v and w, which can only add. */
        bool may_pass =
            mover->gains.cost
                ? change + ta_gains_change(&mover->gains, w, to, from) <
                      limit + bound[v] + bound[w]
                : change - bound[v] <= limit / 2;

        if (!may_pass || to == from || slots[to] != slots[from] ||
            ta_assignment_pinned(&own, v) || ta_assignment_pinned(&own, w))
            continue;
        own.node_of[v] = to;
        change += change_of(mover, w, from);
        own.node_of[v] = from;
        exchange(mover, v, w, change, limit);
    }
}
