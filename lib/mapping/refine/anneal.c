#include "lib/mapping/refine/anneal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/mapping/refine/balance.h"
#include "lib/mapping/refine/moves.h"
#include "lib/mapping/refine/relieve.h"

#define WORK_BETWEEN_CLOCKS 1e6
#define WORK_PER_VERTEX 20.0
#define WORK_WITH_LINKS 4 /* times that without */
#define ENOUGH_NODE_SWEEPS 1000
#define ENOUGH_RANK_SWEEPS 300
#define MAX_EXTRA_HEAT 12
#define SWEEPS_FOR_MELTING 4000
#define MAX_HEAT_FOR_MELTING 1.6
#define MAX_ROUNDS 200
#define ROUND_PER_EVALUATION 8
/* A pass is frozen when so many sweeps move less than this part of the
 * vertices. It then leaps ahead, to where the norm's exponent may thaw it. */
#define FROZEN_SWEEPS 32
#define FROZEN_PART 0.05
#define FROZEN_LEAP 0.25

/* In units of temperature. */
#define FIRST_PENALTY 0.5
#define LAST_PENALTY 1.5
#define PRICE_PER_PENALTY 0.05F

/* The part of ta_congestion_gradient() that one move is expected to gain. */
#define EXPECTED_GAIN 0.3
/* Over a ceiling, the norm's weight changes by e to this power in a pass. */
#define WEIGHT_DRIFT 4

struct annealer {
    const struct ta_anneal *anneal;
    struct ta_mover mover;
    float unit_threshold[TA_THRESHOLD_VALUES];
    double unit; /* of temperature */
    double hot;
    double congestion_weight; /* the goal's, adjusted to meet its ceilings */
    uint32_t cursor;
    unsigned quiet_sweeps;
    size_t moves_before_quiet;
    double measured_cost; /* when it was last added up from the arcs */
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

/* Rate the placement, and keep it if it is the best so far. */
static void evaluate(struct annealer *annealer, unsigned log2_p)
{
    struct ta_mover *mover = &annealer->mover;
    const struct ta_graph *graph = mover->assignment.graph;
    const struct ta_target *target = mover->assignment.target;
    const uint32_t *node_of = mover->assignment.node_of;
    bool first = annealer->measured_cost == INFINITY;

    /* After a great fall, what is left of the sum may be mostly rounding. */
    if (mover->cost < annealer->measured_cost / 2) {
        annealer->measured_cost = mover->cost =
            ta_assignment_cost(graph, target, node_of);
        mover->work += (double)graph->first[graph->vertices] *
                       (target->table ? 1 : 0.25) * mover->work_per_arc;
    }
    annealer->hop_bytes = mover->cost / target->hop;
    mover->work += graph->vertices / 8.0;
    if (mover->loads)
        annealer->seconds =
            first ? ta_congestion_measure(mover->loads, graph, node_of, log2_p)
                  : ta_congestion_rescale(mover->loads, log2_p);
    double rating = ta_goal_rate(&annealer->anneal->goal, annealer->hop_bytes,
                                 annealer->seconds);

    if (annealer->best && rating < annealer->best_rating) {
        annealer->best_rating = rating;
        memcpy(annealer->best, node_of, graph->vertices * sizeof(*node_of));
    }
}

static void weigh_norm(struct annealer *annealer, double progress, double step)
{
    const struct ta_goal *goal = &annealer->anneal->goal;
    struct ta_mover *mover = &annealer->mover;
    int push = (annealer->seconds > goal->max_seconds) -
               (annealer->hop_bytes > goal->max_hop_bytes);

    if (progress > 0.5)
        annealer->congestion_weight *= exp(WEIGHT_DRIFT * push * step);
    mover->norm_cost = annealer->congestion_weight * annealer->hop_bytes *
                       mover->assignment.target->hop;
    double gain_bound = EXPECTED_GAIN * (1 + annealer->anneal->pass.optimism) *
                        mover->norm_cost;

    for (uint32_t v = 0; v < mover->assignment.graph->vertices; v++)
        mover->gain_bound[v] =
            (float)(gain_bound * ta_congestion_gradient(mover->loads,
                                                        &mover->assignment, v));
    mover->work += ta_congestion_take_work(mover->loads);
}

/* With few sweeps, start cooler, since a hot start could not converge in time.
 * With many, start hotter if links count: the norm has deep local minima. So
 * does the layout of nodes, which must melt to lose its folds. */
static double first_temperature(const struct ta_anneal *anneal,
                                const struct ta_mover *mover)
{
    const struct ta_graph *graph = anneal->graph;
    double sweep = WORK_PER_VERTEX * graph->vertices +
                   mover->work_per_arc * (double)graph->first[graph->vertices];
    double sweeps =
        anneal->pass.work / sweep / (mover->loads ? WORK_WITH_LINKS : 1);
    double enough = anneal->pass.moves == TA_MOVES_NODES ? ENOUGH_NODE_SWEEPS
                                                         : ENOUGH_RANK_SWEEPS;

    if (sweeps < enough)
        return anneal->pass.cold * pow(anneal->pass.hot / anneal->pass.cold,
                                       log(fmax(sweeps, 1)) / log(enough));
    if (anneal->gentle)
        return anneal->pass.hot;
    if (mover->loads)
        return anneal->pass.hot * fmin(sweeps / enough, MAX_EXTRA_HEAT);
    if (anneal->pass.moves != TA_MOVES_NODES || sweeps < SWEEPS_FOR_MELTING)
        return anneal->pass.hot;
    return anneal->pass.hot *
           fmin(sqrt(sweeps / SWEEPS_FOR_MELTING), MAX_HEAT_FOR_MELTING);
}

static void set_temperature(struct annealer *annealer, double progress)
{
    const struct ta_anneal *anneal = annealer->anneal;
    struct ta_mover *mover = &annealer->mover;
    double unit = annealer->unit * (1 + anneal->goal.congestion_weight);
    double temperature =
        unit * annealer->hot * pow(anneal->pass.cold / annealer->hot, progress);

    for (int i = 0; i < TA_THRESHOLD_VALUES; i++)
        mover->threshold[i] = (float)temperature * annealer->unit_threshold[i];
    mover->penalty = (float)(unit * FIRST_PENALTY *
                             pow(LAST_PENALTY / FIRST_PENALTY, progress));
}

/* A subgradient step: raise the price of overfull nodes, and lower the rest. */
static void update_prices(struct ta_mover *mover)
{
    float step = PRICE_PER_PENALTY * mover->penalty;

    for (uint32_t n = 0; n < mover->assignment.target->nodes; n++)
        mover->price[n] += step * (float)mover->assignment.excess[n];

    struct ta_usage *usage = &mover->usage;
    size_t prices = (size_t)usage->count * mover->assignment.target->nodes;

    for (size_t i = 0; i < prices; i++)
        usage->price[i] =
            fmax(0, usage->price[i] + PRICE_PER_PENALTY * usage->excess[i]);
}

static void end_sweep(struct annealer *annealer)
{
    struct ta_mover *mover = &annealer->mover;

    if (mover->price)
        update_prices(mover);
    annealer->quiet_sweeps++;
    if ((double)(mover->moves - annealer->moves_before_quiet) >
        FROZEN_PART * mover->assignment.graph->vertices) {
        annealer->quiet_sweeps = 0;
        annealer->moves_before_quiet = mover->moves;
    }
}

/* Returns false if the deadline passed. */
static bool work_until(struct annealer *annealer, double work)
{
    static void (*const sweeps[])(struct ta_mover *, uint32_t, uint32_t) = {
        [TA_MOVES_NODES] = ta_moves_swap_nodes,
        [TA_MOVES_SHIFTS] = ta_moves_shift,
        [TA_MOVES_SWAPS] = ta_moves_swap};
    struct ta_mover *mover = &annealer->mover;
    uint32_t vertices = mover->assignment.graph->vertices;
    double next_clock = 0;

    while (mover->work < work && annealer->quiet_sweeps < FROZEN_SWEEPS) {
        uint32_t first = annealer->cursor;
        uint32_t end = vertices - first > TA_MOVES_BATCH
                           ? first + TA_MOVES_BATCH
                           : vertices;

        if (mover->work >= next_clock) {
            if (ta_clock_passed(annealer->anneal->deadline_s))
                return false;
            next_clock = mover->work + WORK_BETWEEN_CLOCKS;
        }
        sweeps[annealer->anneal->pass.moves](mover, first, end);
        if (mover->loads)
            mover->work += ta_congestion_take_work(mover->loads);
        annealer->cursor = end % vertices;
        if (end == vertices)
            end_sweep(annealer);
    }
    return true;
}

/* Each round has one temperature. It starts with an evaluation, and is
 * long enough to make that a small part of its work. */
static int cool(struct annealer *annealer, struct ta_error *err)
{
    const struct ta_anneal *anneal = annealer->anneal;
    struct ta_mover *mover = &annealer->mover;
    unsigned powers = anneal->pass.last_log2_p - anneal->pass.first_log2_p + 1;
    bool in_time = true;
    double adapted = 0;

    for (double progress = 0, step = 0; in_time && progress < 1;) {
        double before = mover->work;

        evaluate(annealer,
                 anneal->pass.first_log2_p + (unsigned)(progress * powers));
        if (annealer->hop_bytes == 0 && annealer->best)
            return 0;
        if (mover->loads)
            weigh_norm(annealer, progress, step);
        step = fmax(ROUND_PER_EVALUATION * (mover->work - before) /
                        anneal->pass.work,
                    1.0 / MAX_ROUNDS);
        step = progress + 1.5 * step > 1 ? 1 - progress : step;
        set_temperature(annealer, progress + step);

        double until = mover->work + 0.9 * step * anneal->pass.work;

        /* A part of the round shows how many moves are made at its heat. */
        in_time = work_until(annealer, until - 0.8 * step * anneal->pass.work);
        double left = anneal->pass.work - mover->work;

        if (ta_moves_adapt(mover, left / (mover->work - adapted), err))
            return -1;
        adapted = mover->work;
        in_time = in_time && work_until(annealer, until);
        if (annealer->quiet_sweeps >= FROZEN_SWEEPS) {
            step = fmax(step, FROZEN_LEAP);
            annealer->quiet_sweeps = 0;
            annealer->moves_before_quiet = mover->moves;
        }
        progress = progress + step > 1 - 1e-9 ? 1 : progress + step;
    }
    if (annealer->best)
        evaluate(annealer, anneal->pass.last_log2_p);
    return 0;
}

static int anneal_graph(const struct ta_anneal *anneal, uint32_t *node_of,
                        struct ta_error *err)
{
    uint32_t vertices = anneal->graph->vertices;
    bool shifts = anneal->pass.moves == TA_MOVES_SHIFTS;
    struct annealer annealer = {
        .anneal = anneal,
        .mover = {.random = ta_random_stream(anneal->seed, 0),
                  .loads =
                      anneal->goal.congestion_weight > 0 ? anneal->loads : NULL,
                  .work_per_arc = ta_moves_work_per_arc(anneal->target),
                  .gain_bound = ta_alloc(vertices, sizeof(float), err),
                  .tie = ta_alloc(vertices, sizeof(float), err),
                  .price = shifts ? ta_alloc(anneal->target->nodes,
                                             sizeof(float), err)
                                  : NULL},
        .unit = anneal->target->hop * typical_cost(anneal->graph),
        .congestion_weight = anneal->goal.congestion_weight,
        .measured_cost = INFINITY,
        .best_rating = INFINITY,
        .best =
            shifts ? NULL : ta_copy(node_of, vertices, sizeof(*node_of), err)};
    struct ta_mover *mover = &annealer.mover;
    int status = -1;

    if (!mover->gain_bound || !mover->tie ||
        (!mover->price && !annealer.best) ||
        ta_assignment_init(&mover->assignment, anneal->graph, anneal->target,
                           anneal->pin, node_of, err) ||
        ta_usage_init(&mover->usage, anneal->capacities, &mover->assignment,
                      err))
        goto out;
    for (int i = 0; i < TA_THRESHOLD_VALUES; i++)
        annealer.unit_threshold[i] =
            (float)-log((i + 0.5) / TA_THRESHOLD_VALUES);
    annealer.hot = first_temperature(anneal, mover);
    if (cool(&annealer, err))
        goto out;
    if (annealer.best)
        memcpy(node_of, annealer.best, vertices * sizeof(*node_of));
    status = 0;
out:
    ta_usage_clear(&mover->usage);
    ta_assignment_clear(&mover->assignment);
    ta_gains_clear(&mover->gains);
    free(mover->tie);
    free(mover->gain_bound);
    free(mover->price);
    free(annealer.best);
    return status;
}

/* Shifts end out of balance. If that cannot be repaired, they are undone. */
static int anneal_shifts(const struct ta_anneal *anneal, uint32_t *node_of,
                         struct ta_error *err)
{
    size_t bytes = anneal->graph->vertices * sizeof(*node_of);
    uint32_t *shifted = ta_copy(node_of, 1, bytes, err);
    int sound = -1;

    if (shifted && !anneal_graph(anneal, shifted, err) &&
        !ta_balance(anneal->graph, anneal->target, anneal->pin,
                    anneal->deadline_s, shifted, err))
        sound =
            ta_relieve(anneal->graph, anneal->target, anneal->pin,
                       anneal->capacities, anneal->deadline_s, shifted, err);
    if (sound > 0)
        memcpy(node_of, shifted, bytes);
    free(shifted);
    return sound < 0 ? -1 : 0;
}

/* Anneal the graph of nodes, and move the ranks with their node. */
static int anneal_nodes(const struct ta_anneal *anneal, uint32_t *node_of,
                        struct ta_error *err)
{
    uint32_t nodes = anneal->target->nodes;
    struct ta_graph *folded = NULL;
    uint32_t *moved_to = ta_alloc(nodes, sizeof(uint32_t), err);
    uint32_t *pin = ta_alloc(nodes, sizeof(uint32_t), err);
    struct ta_anneal coarse = *anneal;
    int status = -1;

    if (!moved_to || !pin)
        goto out;
    for (uint32_t n = 0; n < nodes; n++) {
        moved_to[n] = n;
        pin[n] = TA_NO_NODE;
    }
    for (uint32_t v = 0; anneal->pin && v < anneal->graph->vertices; v++)
        if (anneal->pin[v] != TA_NO_NODE)
            pin[node_of[v]] = node_of[v];
    coarse.capacities = NULL; /* all nodes have the same */
    coarse.pin = anneal->pin ? pin : NULL;
    coarse.graph = folded = ta_graph_fold(anneal->graph, node_of, nodes, err);
    if (folded)
        status = anneal_graph(&coarse, moved_to, err);
    for (uint32_t v = 0; !status && v < anneal->graph->vertices; v++)
        node_of[v] = moved_to[node_of[v]];
out:
    ta_graph_destroy(folded);
    free(moved_to);
    free(pin);
    return status;
}

int ta_anneal(const struct ta_anneal *anneal, uint32_t *node_of,
              struct ta_error *err)
{
    if (anneal->pass.work <= 0 || ta_clock_passed(anneal->deadline_s))
        return 0;
    if (anneal->pass.moves == TA_MOVES_SHIFTS)
        return anneal_shifts(anneal, node_of, err);
    return anneal->pass.moves == TA_MOVES_SWAPS
               ? anneal_graph(anneal, node_of, err)
               : anneal_nodes(anneal, node_of, err);
}
