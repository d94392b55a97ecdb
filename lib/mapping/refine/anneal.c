#include "lib/mapping/refine/anneal.h"

#include <math.h>

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/mapping/refine/balance.h"
#include "lib/mapping/refine/moves.h"

#define BATCH_VERTICES 512
#define WORK_BETWEEN_CLOCKS 1e6
#define WORK_PER_VERTEX 20.0
#define WORK_WITH_LINKS 4 /* times that without */
#define ENOUGH_NODE_SWEEPS 1000
#define ENOUGH_RANK_SWEEPS 300
#define MAX_EXTRA_HEAT 12
#define MAX_ROUNDS 200
#define ROUND_PER_STOCKTAKING 8

/* In units of temperature. */
#define FIRST_CROWDING 0.5
#define LAST_CROWDING 1.5
#define RENT_PER_CROWDING 0.05F

/* The part of a vertex's blame that one move is expected to remove. */
#define HOPE 0.4
/* Over a ceiling, the strain's weight changes by e to this power in a pass. */
#define PUSH 4

struct annealer {
    const struct ta_anneal *plan;
    struct ta_mover mover;
    float unit_luck[TA_LUCK_VALUES];
    double unit; /* of temperature */
    double hot;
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
    return sum / graph->vertices;
}

/* Measure the placement exactly, and keep it if it is the best so far. */
static void take_stock(struct annealer *annealer, unsigned squarings)
{
    struct ta_mover *mover = &annealer->mover;
    const struct ta_graph *graph = mover->seating.graph;
    const uint32_t *node_of = mover->seating.node_of;

    annealer->hop_bytes = ta_seating_cost(graph, mover->seating.site, node_of) /
                          mover->seating.site->hop;
    mover->work += (double)graph->first[graph->vertices] *
                   (mover->seating.site->table ? 1 : 0.25) *
                   mover->work_per_arc;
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
        annealer->congestion *= exp(PUSH * push * step);
    mover->strain_cost =
        annealer->congestion * annealer->hop_bytes * mover->seating.site->hop;
    double hope = HOPE * mover->strain_cost;

    for (uint32_t v = 0; v < mover->seating.graph->vertices; v++)
        mover->hope[v] =
            (float)(hope * ta_loads_blame(mover->loads, &mover->seating, v));
    mover->work += ta_loads_take_work(mover->loads);
}

/* With few sweeps, what the heat melts would not set again in time. With
 * plenty, the strain's steep ridges are worth more heat than was planned. */
static double first_temperature(const struct ta_anneal *plan,
                                const struct ta_mover *mover)
{
    const struct ta_graph *graph = plan->graph;
    double sweep = WORK_PER_VERTEX * graph->vertices +
                   mover->work_per_arc * (double)graph->first[graph->vertices];
    double sweeps = plan->work / sweep / (mover->loads ? WORK_WITH_LINKS : 1);
    double enough =
        plan->moves == TA_MOVES_NODES ? ENOUGH_NODE_SWEEPS : ENOUGH_RANK_SWEEPS;

    if (sweeps < enough)
        return plan->cold *
               pow(plan->hot / plan->cold, log(fmax(sweeps, 1)) / log(enough));
    return plan->hot *
           (mover->loads ? fmin(sweeps / enough, MAX_EXTRA_HEAT) : 1);
}

static void set_temperature(struct annealer *annealer, double progress)
{
    const struct ta_anneal *plan = annealer->plan;
    struct ta_mover *mover = &annealer->mover;
    double unit = annealer->unit * (1 + plan->goal.congestion);
    double temperature =
        unit * annealer->hot * pow(plan->cold / annealer->hot, progress);

    for (int i = 0; i < TA_LUCK_VALUES; i++)
        mover->luck[i] = (float)temperature * annealer->unit_luck[i];
    mover->crowding = (float)(unit * FIRST_CROWDING *
                              pow(LAST_CROWDING / FIRST_CROWDING, progress));
}

/* Rents rise where there is crowding, until the crowds move on. */
static void review_rents(struct ta_mover *mover)
{
    float step = RENT_PER_CROWDING * mover->crowding;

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
        step = fmax(ROUND_PER_STOCKTAKING * (mover->work - before) / plan->work,
                    1.0 / MAX_ROUNDS);
        step = progress + 1.5 * step > 1 ? 1 - progress : step;
        set_temperature(annealer, progress + step);

        in_time = work_until(annealer, mover->work + 0.9 * step * plan->work);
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
                  .work_per_arc = ta_moves_work_per_arc(plan->site),
                  .hope = ta_alloc(vertices, sizeof(float), err),
                  .rent = shifts
                              ? ta_alloc(plan->site->nodes, sizeof(float), err)
                              : NULL},
        .unit = plan->site->hop * typical_cost(plan->graph),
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
    annealer.hot = first_temperature(plan, mover);
    cool(&annealer);
    if (annealer.best)
        memcpy(node_of, annealer.best, vertices * sizeof(*node_of));
    status = shifts ? ta_balance(plan->graph, plan->site, plan->home,
                                 plan->deadline_s, node_of, err)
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
