#include "lib/mapping/refine/anneal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/mapping/refine/balance.h"
#include "lib/mapping/refine/moves.h"
#include "lib/mapping/tune.h"

#define BATCH_VERTICES 512
#define WORK_BETWEEN_CLOCKS 1e6
#define MAX_ROUNDS 200

struct annealer {
    const struct ta_anneal *plan;
    struct ta_mover mover;
    float unit_luck[TA_LUCK_VALUES];
    double unit; /* of temperature */
    double
        congestion; /* the goal's, raised or lowered to get under a ceiling */
    uint32_t cursor;
    double hop_bytes;
    double seconds;
    double best_rating;
    uint32_t *best; /* NULL for shifts, whose states are out of balance */
};

/* The spread of the costs of moves grows as the root of a vertex's squared
 * weights. */
static double typical_cost(const struct ta_graph *graph)
{
    double sum = 0;

    for (uint32_t v = 0; v < graph->vertices; v++) {
        double squares = 0;

        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++)
            squares += (double)graph->weight[e] * graph->weight[e];
        sum += sqrt(squares);
    }
    return TA_HOP * sum / graph->vertices;
}

/* Measure the placement exactly, and keep it if it is the best so far. */
static void take_stock(struct annealer *annealer, unsigned squarings)
{
    struct ta_mover *mover = &annealer->mover;
    const struct ta_graph *graph = mover->seating.graph;
    const uint32_t *node_of = mover->seating.node_of;

    annealer->hop_bytes =
        ta_seating_cost(graph, mover->seating.site, node_of) / TA_HOP;
    mover->work += (double)graph->first[graph->vertices] *
                   (mover->seating.site->table ? 1.5 : 10);
    if (mover->loads)
        annealer->seconds =
            ta_loads_measure(mover->loads, graph, node_of, squarings);
    double rating = ta_goal_rate(&annealer->plan->goal, annealer->hop_bytes,
                                 annealer->seconds);

    if (annealer->best && rating < annealer->best_rating) {
        annealer->best_rating = rating;
        memcpy(annealer->best, node_of, graph->vertices * sizeof(*node_of));
    }
}

static void weigh_strain(struct annealer *annealer, double progress,
                         double step)
{
    const struct ta_goal *goal = &annealer->plan->goal;
    struct ta_mover *mover = &annealer->mover;
    int push = (annealer->seconds > goal->max_seconds) -
               (annealer->hop_bytes > goal->max_hop_bytes);

    if (progress > 0.5)
        annealer->congestion *= exp(TUNE(PUSH, 4) * push * step);
    mover->strain_cost = annealer->congestion * annealer->hop_bytes * TA_HOP;
    double hope = (annealer->plan->moves == TA_MOVES_NODES ? TUNE(NHOPE, 0.3)
                                                           : TUNE(HOPE, 0.3)) *
                  mover->strain_cost;

    for (uint32_t v = 0; v < mover->seating.graph->vertices; v++)
        mover->hope[v] =
            (float)(hope * ta_loads_blame(mover->loads, &mover->seating, v));
    mover->work += ta_loads_take_work(mover->loads);
}

static void set_temperature(struct annealer *annealer, double progress)
{
    const struct ta_anneal *plan = annealer->plan;
    struct ta_mover *mover = &annealer->mover;
    double unit = annealer->unit * (1 + TUNE(AT, 1) * plan->goal.congestion);
    double temperature =
        unit * (plan->hot + (plan->cold - plan->hot) * progress);

    if (TUNE(GEO, 1))
        temperature = unit * plan->hot * pow(plan->cold / plan->hot, progress);
    for (int i = 0; i < TA_LUCK_VALUES; i++)
        mover->luck[i] = (float)temperature * annealer->unit_luck[i];
    mover->crowding = (float)(unit * TUNE(K0, 0.2) *
                              pow(TUNE(K1, 0.5) / TUNE(K0, 0.2), progress));
}

/* Rents rise where there is crowding, until the crowds move on. */
static void review_rents(struct ta_mover *mover)
{
    float step = (float)TUNE(RENT, 0.05) * mover->crowding;

    for (uint32_t n = 0; n < mover->seating.site->nodes; n++)
        mover->rent[n] += step * (float)mover->seating.excess[n];
}

/* Returns false if the deadline passed. */
static bool work_until(struct annealer *annealer, double work)
{
    static void (*const sweeps[])(struct ta_mover *, uint32_t, uint32_t) = {
        [TA_MOVES_NODES] = ta_moves_swap_nodes,
        [TA_MOVES_SHIFTS] = ta_moves_shift,
        [TA_MOVES_SWAPS] = ta_moves_swap};
    struct ta_mover *mover = &annealer->mover;
    uint32_t vertices = mover->seating.graph->vertices;
    double next_clock = 0;

    while (mover->work < work) {
        uint32_t first = annealer->cursor;
        uint32_t end = vertices - first > BATCH_VERTICES
                           ? first + BATCH_VERTICES
                           : vertices;

        if (mover->work >= next_clock) {
            if (ta_clock_passed(annealer->plan->deadline_s))
                return false;
            next_clock = mover->work + WORK_BETWEEN_CLOCKS;
        }
        sweeps[annealer->plan->moves](mover, first, end);
        if (mover->loads)
            mover->work += ta_loads_take_work(mover->loads);
        annealer->cursor = end % vertices;
        if (end == vertices && mover->rent)
            review_rents(mover);
    }
    return true;
}

/* Each round has one temperature and starts by taking stock, which is held to
 * a small part of the work. */
static void cool(struct annealer *annealer)
{
    const struct ta_anneal *plan = annealer->plan;
    struct ta_mover *mover = &annealer->mover;
    unsigned powers = plan->last_squarings - plan->first_squarings + 1;
    bool in_time = true;

    for (double progress = 0, step = 0; in_time && progress < 1;) {
        double before = mover->work;

        take_stock(annealer,
                   plan->first_squarings + (unsigned)(progress * powers));
        if (annealer->hop_bytes == 0 && annealer->best)
            return;
        if (mover->loads)
            weigh_strain(annealer, progress, step);
        step = fmax(TUNE(STOCK, 8) * (mover->work - before) / plan->work,
                    1.0 / MAX_ROUNDS);
        step = progress + 1.5 * step > 1 ? 1 - progress : step;
        set_temperature(annealer, progress + step);
        mover->accepted = 0;
        in_time = work_until(annealer, mover->work + 0.9 * step * plan->work);
        if (TUNE(TRACE, 0) &&
            (int)(progress * 10) != (int)((progress + step) * 10)) {
            int off = 0;
            for (uint32_t n = 0; mover->rent && n < plan->site->nodes; n++)
                off +=
                    mover->seating.excess[n] > 0 ? mover->seating.excess[n] : 0;
            fprintf(
                stderr,
                "  m%d %.2f hops %.5g busiest %.5g accepted/v %.2f off %d\n",
                plan->moves, progress, annealer->hop_bytes, annealer->seconds,
                (double)mover->accepted / mover->seating.graph->vertices, off);
        }
        progress = progress + step > 1 - 1e-9 ? 1 : progress + step;
    }
    if (annealer->best)
        take_stock(annealer, plan->last_squarings);
}

static int anneal_graph(const struct ta_anneal *plan, uint32_t *node_of,
                        struct ta_error *err)
{
    uint32_t vertices = plan->graph->vertices;
    bool shifts = plan->moves == TA_MOVES_SHIFTS;
    struct annealer annealer = {
        .plan = plan,
        .mover = {.random = ta_random_stream(plan->seed, 0),
                  .loads = plan->goal.congestion > 0 ? plan->loads : NULL,
                  .hope = ta_alloc(vertices, sizeof(float), err),
                  .rent = shifts
                              ? ta_alloc(plan->site->nodes, sizeof(float), err)
                              : NULL},
        .unit = typical_cost(plan->graph),
        .congestion = plan->goal.congestion,
        .best_rating = INFINITY,
        .best =
            shifts ? NULL : ta_copy(node_of, vertices, sizeof(*node_of), err)};
    struct ta_mover *mover = &annealer.mover;
    int status = -1;

    if (!mover->hope || (!mover->rent && !annealer.best) ||
        ta_seating_init(&mover->seating, plan->graph, plan->site, plan->home,
                        node_of, err))
        goto out;
    for (int i = 0; i < TA_LUCK_VALUES; i++)
        annealer.unit_luck[i] = (float)-log((i + 0.5) / TA_LUCK_VALUES);
    cool(&annealer);
    if (annealer.best)
        memcpy(node_of, annealer.best, vertices * sizeof(*node_of));
    status = shifts
                 ? ta_balance(plan->graph, plan->site, plan->home, node_of, err)
                 : 0;
out:
    ta_seating_clear(&mover->seating);
    free(mover->hope);
    free(mover->rent);
    free(annealer.best);
    return status;
}

/* Anneal the graph of nodes, and move the ranks with their node. */
static int anneal_nodes(const struct ta_anneal *plan, uint32_t *node_of,
                        struct ta_error *err)
{
    uint32_t nodes = plan->site->nodes;
    struct ta_graph *folded = ta_graph_fold(plan->graph, node_of, nodes, err);
    uint32_t *moved_to = ta_alloc(nodes, sizeof(uint32_t), err);
    uint32_t *home = ta_alloc(nodes, sizeof(uint32_t), err);
    struct ta_anneal coarse = *plan;
    int status = -1;

    if (!folded || !moved_to || !home)
        goto out;
    for (uint32_t n = 0; n < nodes; n++) {
        moved_to[n] = n;
        home[n] = TA_NO_NODE;
    }
    for (uint32_t v = 0; plan->home && v < plan->graph->vertices; v++)
        if (plan->home[v] != TA_NO_NODE)
            home[node_of[v]] = node_of[v];
    coarse.graph = folded;
    coarse.home = plan->home ? home : NULL;
    status = anneal_graph(&coarse, moved_to, err);
    for (uint32_t v = 0; !status && v < plan->graph->vertices; v++)
        node_of[v] = moved_to[node_of[v]];
out:
    ta_graph_destroy(folded);
    free(moved_to);
    free(home);
    return status;
}

int ta_anneal(const struct ta_anneal *anneal, uint32_t *node_of,
              struct ta_error *err)
{
    if (anneal->work <= 0 || ta_clock_passed(anneal->deadline_s))
        return 0;
    return anneal->moves == TA_MOVES_NODES ? anneal_nodes(anneal, node_of, err)
                                           : anneal_graph(anneal, node_of, err);
}
