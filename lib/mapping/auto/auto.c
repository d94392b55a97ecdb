/* The algorithm "auto": make several first placements, then anneal the best
 * of them in stages. schedule.c says which, and for how long. */

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/parallel.h"
#include "lib/base/random.h"
#include "lib/cost/bound.h"
#include "lib/graph/hidden_grid.h"
#include "lib/mapping/auto/incumbent.h"
#include "lib/mapping/auto/schedule.h"
#include "lib/mapping/refine/relieve.h"
#include "lib/mapping/refine/scatter.h"
#include "lib/mapping/settings.h"
#include "lib/mapping/time_objective.h"
#include "lib/mapping/training.h"

/* The search ignores the lightest pairs, up to this part of the bytes. */
#define PRUNED_PART 0.005
/* But where the heavy pairs fit inside nodes, the light ones are the cost. So
 * it runs again with more of them, if it saw less than this part of the bytes
 * that still leave nodes. */
#define LEAST_SEEN_PART 0.85
#define SHORT_SEARCHES 8

/* One placement that is annealed, independently of the others of its stage. */
struct chain {
    uint32_t *node_of;
    struct ta_rating ratings;
    double rating; /* the one that this stage goes by */
    uint64_t serial;
};

/* Of an empty chain. */
static const struct ta_rating unrated = {INFINITY, INFINITY};

struct search {
    struct ta_start start; /* the graph, the target and the pins */
    struct ta_schedule schedule;
    struct ta_incumbent incumbent;
    struct ta_bound bound;
    const struct ta_schedule_stage *stage;
    double busiest_s; /* of the best placement, when the stage began */
    uint64_t serials; /* given out so far */
    struct chain chain[TA_SCHEDULE_MAX_STARTS];
    /* One for each place in a stage. They keep their routes for the next. */
    struct ta_congestion *loads[TA_SCHEDULE_MAX_STARTS];
};

static int make_start(void *context, size_t index, struct ta_error *err)
{
    struct search *search = context;
    const struct ta_schedule_start *planned = &search->schedule.start[index];
    const uint32_t *initial = search->incumbent.run->problem->initial;
    struct chain *chain = &search->chain[index];
    struct ta_start start = search->start;
    int made = 1;

    chain->ratings = unrated;
    chain->serial = index + 1;
    chain->node_of = ta_alloc(start.graph->vertices, sizeof(uint32_t), err);
    if (!chain->node_of)
        return -1;
    start.variant = planned->variant;
    start.seed = ta_random_stream(start.seed, chain->serial).state;
    if (planned->make)
        made = ta_clock_passed(start.deadline_s)
                   ? 0
                   : planned->make(&start, chain->node_of, err);
    else
        for (uint32_t r = 0; r < start.graph->vertices; r++)
            chain->node_of[r] = start.target->number[initial[r]];
    if (made > 0 && planned->make)
        made =
            ta_relieve(start.graph, start.target, start.pin, start.capacities,
                       start.deadline_s, chain->node_of, err);
    if (made <= 0)
        return made;
    return ta_incumbent_offer(&search->incumbent, chain->node_of, chain->serial,
                              &chain->ratings, err);
}

static double rating_of(const struct search *search, const struct chain *chain)
{
    return search->stage->by_peak ? chain->ratings.peak : chain->ratings.norm;
}

static int refine_chain(void *context, size_t index, struct ta_error *err)
{
    struct search *search = context;
    const struct ta_start *start = &search->start;
    struct chain *chain = &search->chain[index];
    struct ta_anneal anneal = {.graph = start->graph,
                               .target = start->target,
                               .pin = start->pin,
                               .capacities = start->capacities,
                               .goal = search->schedule.goal,
                               /* Some layouts, once melted, do not return. */
                               .gentle = index % 2,
                               .deadline_s = start->deadline_s};
    int status = 0;

    if (ta_clock_passed(start->deadline_s))
        return 0;
    if (search->stage->pass[0].last_log2_p && !search->loads[index] &&
        !(search->loads[index] = ta_congestion_create(start->target, err)))
        return -1;
    anneal.loads = search->loads[index];
    struct chain fresh = {.node_of =
                              ta_copy(chain->node_of, start->graph->vertices,
                                      sizeof(uint32_t), err),
                          .ratings = unrated,
                          .serial = search->serials + index + 1};
    struct ta_random seeds = ta_random_stream(start->seed, fresh.serial);

    if (!fresh.node_of)
        status = -1;

    for (size_t i = 0; !status && i < search->stage->passes; i++) {
        anneal.pass = search->stage->pass[i];
        anneal.goal.congestion_weight =
            anneal.pass.last_log2_p ? search->schedule.goal.congestion_weight
                                    : 0;
        anneal.seed = ta_random_next(&seeds);
        status =
            anneal.pass.moves == TA_MOVES_SCATTER
                ? ta_scatter(&anneal, search->busiest_s, fresh.node_of, err)
                : ta_anneal(&anneal, fresh.node_of, err);
        ta_incumbent_advance(&search->incumbent, anneal.pass.work);
    }
    /* A scattering that gained has taken the place of the passes after it. */
    status = status < 0 ? -1 : 0;
    if (!status && memcmp(fresh.node_of, chain->node_of,
                          start->graph->vertices * sizeof(uint32_t)) != 0)
        status = ta_incumbent_offer(&search->incumbent, fresh.node_of,
                                    fresh.serial, &fresh.ratings, err);
    /* A chain keeps its old state if annealing made it worse. */
    if (!status && rating_of(search, &fresh) < chain->rating) {
        struct chain old = *chain;

        *chain = fresh;
        fresh = old;
    }
    free(fresh.node_of);
    return status;
}

static int by_rating(const void *a, const void *b)
{
    const struct chain *x = a;
    const struct chain *y = b;

    if (x->rating != y->rating)
        return x->rating < y->rating ? -1 : 1;
    return (x->serial > y->serial) - (x->serial < y->serial);
}

/* Put the best placements in the first `wanted` chains, repeated if too few. */
static int fill_chains(struct search *search, size_t used, size_t wanted,
                       struct ta_error *err)
{
    struct chain *chain = search->chain;

    for (size_t i = 0; i < used; i++)
        chain[i].rating = rating_of(search, &chain[i]);
    qsort(chain, used, sizeof(*chain), by_rating);
    while (used > 1 &&
           (chain[used - 1].rating == INFINITY ||
            chain[used - 1].rating > chain[0].rating + search->stage->max_lag))
        used--;
    for (size_t i = used; i < wanted; i++) {
        struct chain copy = chain[i - used];

        copy.node_of = ta_copy(copy.node_of, search->start.graph->vertices,
                               sizeof(uint32_t), err);
        if (!copy.node_of)
            return -1;
        free(chain[i].node_of);
        chain[i] = copy;
    }
    return 0;
}

/* Could a pass that sees links, or one that does not, still gain anything? */
static bool may_gain(const struct ta_run *run, const struct ta_bound *bound,
                     bool sees_links)
{
    enum ta_objective objective = run->options->objective;
    bool hops = !ta_bound_is_met(run->after.hop_bytes, bound->hop_bytes);
    bool busiest =
        !ta_bound_is_met(run->after.max_congestion, bound->max_congestion);

    if (objective == TA_OBJECTIVE_CONGESTION)
        return busiest;
    return hops || (busiest && sees_links && objective != TA_OBJECTIVE_HOPS);
}

static int run_schedule(struct search *search, unsigned threads,
                        struct ta_error *err)
{
    const struct ta_schedule *schedule = &search->schedule;
    size_t used = schedule->starts;

    for (size_t s = 0; s < schedule->stages; s++)
        for (size_t i = 0; i < schedule->stage[s].passes; i++)
            search->incumbent.work_planned +=
                schedule->stage[s].chains * schedule->stage[s].pass[i].work;
    if (ta_parallel_for(threads, schedule->starts, make_start, search, err))
        return -1;
    for (size_t s = 0; s < schedule->stages; s++) {
        search->stage = &schedule->stage[s];
        if (!may_gain(search->incumbent.run, &search->bound,
                      search->stage->pass[0].last_log2_p))
            continue;
        search->serials += used;
        search->busiest_s = search->incumbent.run->after.max_congestion;
        if (fill_chains(search, used, search->stage->chains, err))
            return -1;
        used = search->stage->chains;
        if (ta_parallel_for(threads, used, refine_chain, search, err))
            return -1;
    }
    return 0;
}

static uint32_t *find_pins(const struct ta_problem *problem,
                           const struct ta_target *target, struct ta_error *err)
{
    uint32_t *pin = ta_alloc(problem->traffic->ranks, sizeof(*pin), err);

    for (uint32_t r = 0; pin && r < problem->traffic->ranks; r++)
        pin[r] = problem->pinned[r] ? target->number[problem->initial[r]]
                                    : TA_NO_NODE;
    return pin;
}

static int search_graph(struct ta_run *run, const struct ta_graph *graph,
                        const struct ta_target *target, const uint32_t *pin,
                        const struct ta_bound *bound, struct ta_error *err)
{
    const struct ta_map_options *options = run->options;
    struct ta_grid grid;
    bool found = ta_grid_recognise(graph, &grid);
    uint32_t *cell_of = NULL;

    if (!found &&
        (!(cell_of = ta_alloc(graph->vertices, sizeof(*cell_of), err)) ||
         ta_hidden_grid_find(graph, &grid, cell_of, &found, err))) {
        free(cell_of);
        return -1;
    }
    struct ta_problem_shape shape = {.arcs = graph->first[graph->vertices],
                                     .ranks = graph->vertices,
                                     .nodes = target->nodes,
                                     .grid = found,
                                     .lattice = target->deco.lattice,
                                     .flat = target->leaves == 1,
                                     .before = run->before};
    struct search search = {
        .start = {.graph = graph,
                  .target = target,
                  .pin = pin,
                  .capacities = run->problem->capacities,
                  .grid = found ? &grid : NULL,
                  .cell_of = cell_of,
                  .seed = options->seed,
                  .deadline_s = options->deadline_s,
                  .abandon_scotch = options->abandon_scotch},
        .bound = *bound,
        .incumbent = {run, target, .lock = PTHREAD_MUTEX_INITIALIZER}};

    ta_schedule_make(&search.schedule, &shape, options);
    search.start.tries = search.schedule.tries;
    if (search.schedule.one_wide_split)
        search.start.threads = options->threads ? options->threads : 1;
    search.incumbent.goal = search.schedule.goal;
    int status = run_schedule(&search, options->threads, err);

    for (size_t i = 0; i < TA_SCHEDULE_MAX_STARTS; i++) {
        free(search.chain[i].node_of);
        ta_congestion_destroy(search.loads[i]);
    }
    pthread_mutex_destroy(&search.incumbent.lock);
    free(cell_of);
    return status;
}

/* The shapes that nodes' contents settle into are largely luck, and a long
 * search is no luckier. So short ones go first, each with its own seed. */
static int search_briefly(struct ta_run *run, const struct ta_graph *graph,
                          const struct ta_target *target, const uint32_t *pin,
                          const struct ta_bound *bound, struct ta_error *err)
{
    const struct ta_map_options *asked = run->options;
    struct ta_map_options options = *asked;
    int status = 0;

    options.effort = TA_EFFORT_NORMAL;
    options.progress = NULL;
    run->options = &options;
    for (unsigned i = 0; !status && i < SHORT_SEARCHES &&
                         !ta_run_expired(run) && may_gain(run, bound, true);
         i++) {
        options.seed = asked->seed + i;
        status = search_graph(run, graph, target, pin, bound, err);
    }
    run->options = asked;
    return status;
}

/* The bytes that a search saw. */
struct seen {
    double all;
    double between_nodes;
};

static struct seen add_up(const struct ta_graph *graph, const uint32_t *node_of)
{
    struct seen seen = {0};

    for (uint32_t v = 0; v < graph->vertices; v++) {
        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            seen.all += graph->sent[e];
            if (node_of[graph->peer[e]] != node_of[v])
                seen.between_nodes += graph->sent[e];
        }
    }
    return seen;
}

static int search_pruned(struct ta_run *run, double part, bool briefly_first,
                         struct seen *seen, struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    const struct ta_map_options *options = run->options;
    struct ta_graph *graph = ta_graph_from_traffic(problem->traffic, err);
    struct ta_target *target = NULL;
    uint32_t *pin = NULL;
    struct ta_bound bound;
    int status = -1;

    if (graph && !ta_bound_find(problem->traffic, graph, problem->allocation,
                                problem->initial, &bound, err)) {
        ta_graph_prune(graph, part);
        target = ta_target_create(
            problem->allocation, run->slots,
            ta_schedule_table_steps(graph->first[graph->vertices],
                                    options->effort),
            err);
    }
    if (target && (!problem->pinned || (pin = find_pins(problem, target, err))))
        status = briefly_first
                     ? search_briefly(run, graph, target, pin, &bound, err)
                     : 0;
    if (!status && may_gain(run, &bound, true))
        status = search_graph(run, graph, target, pin, &bound, err);
    if (!status)
        *seen = add_up(graph, run->node_of);
    run->cut_short = ta_clock_passed(options->deadline_s);
    free(pin);
    ta_target_destroy(target);
    ta_graph_destroy(graph);
    return status;
}

static int run_auto(struct ta_run *run, struct ta_error *err)
{
    struct seen seen;

    if (ta_settings_read(run->options, NULL, 0, err))
        return -1;
    if (run->options->objective == TA_OBJECTIVE_TIME)
        return ta_time_objective_run(run, err);
    run->scored = true;
    run->after = run->before;
    if (run->before.hop_bytes == 0 || ta_run_expired(run))
        return 0;
    if (ta_training_applies(run))
        return ta_training_run(run, err);
    if (search_pruned(run, PRUNED_PART, run->options->effort == TA_EFFORT_BEST,
                      &seen, err))
        return -1;
    double left = run->after.internode_bytes;

    if (run->cut_short || seen.between_nodes >= LEAST_SEEN_PART * left)
        return 0;
    return search_pruned(run, PRUNED_PART * left / seen.all, false, &seen, err);
}

const struct ta_algorithm ta_algorithm_auto = {
    .name = "auto",
    .summary =
        "the best of several first placements, annealed for the objective",
    .run = run_auto,
};
