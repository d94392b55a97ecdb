#include "lib/mapping/refine/moves.h"

#include <math.h>

/* Work, in about nanoseconds. */
#define WORK_PER_TRY 8
#define WORK_PER_CHANGE 10
#define WORK_PER_ARC 1.2
#define WORK_PER_ARC_WITH_NO_TABLE 45
#define NODES_IN_CACHE 1000

double ta_moves_work_per_arc(const struct ta_site *site)
{
    return site->table
               ? WORK_PER_ARC * (1 + (double)site->nodes / NODES_IN_CACHE)
               : WORK_PER_ARC_WITH_NO_TABLE;
}

static float luck(const struct ta_mover *mover, uint64_t bits)
{
    return mover->luck[bits % TA_LUCK_VALUES];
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
    uint32_t nodes = mover->seating.site->nodes;
    uint32_t magnitudes = 32 - (uint32_t)__builtin_clz(nodes);
    uint32_t reach = 1U << ta_random_below(&mover->random, magnitudes);
    uint32_t low = node > reach ? node - reach : 0;
    uint32_t high = node + reach < nodes ? node + reach : nodes - 1;

    return low + ta_random_below(&mover->random, high - low + 1);
}

static inline float change_of(struct ta_mover *mover, uint32_t v, uint32_t to)
{
    const struct ta_seating *seating = &mover->seating;
    size_t degree = seating->graph->first[v + 1] - seating->graph->first[v];

    mover->work += WORK_PER_CHANGE + (double)degree * mover->work_per_arc;
    return ta_seating_change(seating, v, to);
}

static float hope_of(const struct ta_mover *mover, uint32_t v)
{
    return mover->loads ? mover->hope[v] : 0;
}

/* Mostly a neighbour's node. The rest lets a vertex reach nodes where it knows
 * nobody, which silent ranks need. */
static uint32_t any_target(struct ta_mover *mover, uint32_t v, uint64_t bits)
{
    const struct ta_seating *seating = &mover->seating;
    uint32_t to = seating->node_of[any_neighbour(seating->graph, v, bits)];

    return (bits >> 8) % 32 ? to : any_node_near(mover, to);
}

void ta_moves_shift(struct ta_mover *mover, uint32_t first, uint32_t end)
{
    struct ta_seating *seating = &mover->seating;

    mover->work += WORK_PER_TRY * (end - first);
    for (uint32_t v = first; v < end; v++) {
        uint64_t bits = ta_random_next(&mover->random);
        uint32_t from = seating->node_of[v];
        uint32_t to = any_target(mover, v, bits);

        if (to == from || ta_seating_pinned(seating, v))
            continue;
        float spare = luck(mover, bits) + mover->rent[from] - mover->rent[to] -
                      mover->crowding * (float)(seating->excess[to] + 1 -
                                                seating->excess[from]) -
                      change_of(mover, v, to);

        if (spare + hope_of(mover, v) <= 0)
            continue;
        if (mover->loads) {
            ta_loads_propose(mover->loads, seating, v, to);
            if (!ta_loads_settle(mover->loads, spare / mover->strain_cost))
                continue;
        }
        ta_seating_move(seating, v, to);
        mover->work += WORK_PER_CHANGE;
    }
}

/* Exchange v and w if the strain allows, given the cost that is spare after
 * their change in hop-bytes. */
static void exchange(struct ta_mover *mover, uint32_t v, uint32_t w,
                     float spare)
{
    struct ta_seating *seating = &mover->seating;
    uint32_t from = seating->node_of[v];
    uint32_t to = seating->node_of[w];

    if (spare + hope_of(mover, v) + hope_of(mover, w) <= 0)
        return;
    if (mover->loads) {
        ta_loads_propose(mover->loads, seating, v, to);
        seating->node_of[v] = to;
        ta_loads_propose(mover->loads, seating, w, from);
        seating->node_of[v] = from;
        if (!ta_loads_settle(mover->loads, spare / mover->strain_cost))
            return;
    }
    ta_seating_move(seating, v, to);
    ta_seating_move(seating, w, from);
}

void ta_moves_swap(struct ta_mover *mover, uint32_t first, uint32_t end)
{
    struct ta_seating *seating = &mover->seating;

    mover->work += WORK_PER_TRY * (end - first);
    for (uint32_t v = first; v < end; v++) {
        uint64_t bits = ta_random_next(&mover->random);
        uint32_t from = seating->node_of[v];
        uint32_t to = any_target(mover, v, bits);

        if (to == from || ta_seating_pinned(seating, v))
            continue;
        float change = change_of(mover, v, to);

        /* Of two moves that pay together, one pays for its half alone. */
        if (change - hope_of(mover, v) >= luck(mover, bits) / 2)
            continue;
        uint32_t partner = TA_NOBODY;
        float partner_change = 0;
        float least = INFINITY;

        seating->node_of[v] = to;
        for (uint32_t w = seating->head[to]; w != TA_NOBODY;
             w = seating->next[w]) {
            if (ta_seating_pinned(seating, w))
                continue;
            float back = change_of(mover, w, from);
            float rating = back - luck(mover, ta_random_next(&mover->random));

            /* Noise lets the strain have a say in the partner. */
            if (mover->loads)
                rating -= (mover->hope[w] + mover->hope[v]) *
                          (float)ta_random_unit(&mover->random);
            if (rating < least) {
                least = rating;
                partner = w;
                partner_change = back;
            }
        }
        seating->node_of[v] = from;
        if (partner != TA_NOBODY)
            exchange(mover, v, partner,
                     luck(mover, bits) - change - partner_change);
    }
}

void ta_moves_swap_nodes(struct ta_mover *mover, uint32_t first, uint32_t end)
{
    struct ta_seating *seating = &mover->seating;
    const uint32_t *slots = seating->site->slots;

    mover->work += 3 * WORK_PER_TRY * (end - first);
    for (uint32_t v = first; v < end; v++) {
        uint64_t bits = ta_random_next(&mover->random);
        uint32_t from = seating->node_of[v];
        uint32_t u = any_neighbour(seating->graph, v, bits);
        unsigned kind = (bits >> 8) % 8;

        /* Mostly a node near a neighbour's; at times that of a neighbour, or of
         * a neighbour's neighbour. */
        if (kind == 0)
            u = any_neighbour(seating->graph, u,
                              ta_random_next(&mover->random));
        uint32_t to = kind < 2 ? seating->node_of[u]
                               : any_node_near(mover, seating->node_of[u]);
        uint32_t w = seating->head[to];

        if (to == from || slots[to] != slots[from] ||
            ta_seating_pinned(seating, v) || ta_seating_pinned(seating, w))
            continue;
        float spare = luck(mover, bits) - change_of(mover, v, to);

        if (spare + hope_of(mover, v) < luck(mover, bits) / 2)
            continue;
        seating->node_of[v] = to;
        spare -= change_of(mover, w, from);
        seating->node_of[v] = from;
        exchange(mover, v, w, spare);
    }
}
