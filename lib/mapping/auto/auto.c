/* The algorithm "auto": make several first placements, then anneal the best
 * of them in stages. plan.c says which, and for how long. */

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/parallel.h"
#include "lib/base/random.h"
#include "lib/graph/hidden_grid.h"
#include "lib/mapping/auto/incumbent.h"
#include "lib/mapping/auto/schedule.h"
#include "lib/mapping/time_objective.h"
#include "lib/mapping/settings.h"

/* The search ignores the lightest pairs, up to this part of the bytes. */
#define PRUNED_PART 0.005
/* But where the heavy pairs fit inside nodes, the light ones are the cost. So
 * it runs again with more of them, if it saw less than this part of the bytes
 * that still leave nodes. */
#define LEAST_SEEN_PART 0.85

struct lane {
    uint32_t *node_of;
    struct ta_rating ratings;
    double rating; /* the one that this stage goes by */
    uint64_t ticket;
};

/* Of an empty lane. */
static const struct ta_rating unrated = {INFINITY, INFINITY};

struct search {
    struct ta_start start; /* the graph, the site and the pins */
    struct ta_plan plan;
    struct ta_judge judge;
    const struct ta_plan_stage *stage;
    uint64_t tickets; /* given out so far */
    struct lane lane[TA_PLAN_MAX_STARTS];
};

static int make_start(void *context, size_t index, struct ta_error *err)
{
    struct search *search = context;
    const struct ta_plan_start *planned = &search->plan.start[index];
    const uint32_t *initial = search->judge.run->problem->initial;
    struct lane *lane = &search->lane[index];
    struct ta_start start = search->start;
    int made = 1;

    lane->ratings = unrated;
    lane->ticket = index + 1;
    lane->node_of = ta_alloc(start.graph->vertices, sizeof(uint32_t), err);
    if (!lane->node_of)
        return -1;
    start.variant = planned->variant;
    start.seed = ta_random_stream(start.seed, lane->ticket).state;
    if (planned->make)
        made = ta_clock_passed(start.deadline_s)
                   ? 0
                   : planned->make(&start, lane->node_of, err);
    else
        for (uint32_t r = 0; r < start.graph->vertices; r++)
            lane->node_of[r] = start.site->number[initial[r]];
    if (made <= 0)
        return made;
    return ta_judge_offer(&search->judge, lane->node_of, lane->ticket,
                          &lane->ratings, err);
}

static double rating_of(const struct search *search, const struct lane *lane)
{
    return search->stage->shaves ? lane->ratings.peak : lane->ratings.spread;
}

static int refine_lane(void *context, size_t index, struct ta_error *err)
{
    struct search *search = context;
    const struct ta_start *start = &search->start;
    struct lane *lane = &search->lane[index];
    struct ta_anneal anneal = {.graph = start->graph,
                               .site = start->site,
                               .home = start->home,
                               .goal = search->plan.goal,
                               .deadline_s = start->deadline_s};
    int status = 0;

    if (ta_clock_passed(start->deadline_s))
        return 0;
    if (anneal.goal.congestion > 0 &&
        !(anneal.loads = ta_loads_create(start->site, err)))
        return -1;
    struct lane fresh = {.node_of =
                             ta_copy(lane->node_of, start->graph->vertices,
                                     sizeof(uint32_t), err),
                         .ratings = unrated,
                         .ticket = search->tickets + index + 1};
    struct ta_random seeds = ta_random_stream(start->seed, fresh.ticket);

    if (!fresh.node_of)
        status = -1;

    for (size_t i = 0; !status && i < search->stage->passes; i++) {
        const struct ta_plan_pass *pass = &search->stage->pass[i];

        anneal.moves = pass->moves;
        anneal.work = pass->work;
        anneal.hot = pass->hot;
        anneal.cold = pass->cold;
        anneal.first_squarings = pass->first_squarings;
        anneal.last_squarings = pass->last_squarings;
        anneal.goal.congestion =
            pass->last_squarings ? search->plan.goal.congestion : 0;
        anneal.seed = ta_random_next(&seeds);
        status = ta_anneal(&anneal, fresh.node_of, err);
        ta_judge_advance(&search->judge, pass->work);
    }
    ta_loads_destroy(anneal.loads);
    if (!status && memcmp(fresh.node_of, lane->node_of,
                          start->graph->vertices * sizeof(uint32_t)) != 0)
        status = ta_judge_offer(&search->judge, fresh.node_of, fresh.ticket,
                                &fresh.ratings, err);
    /* Heat can melt a placement that was better than what sets again. */
    if (!status && rating_of(search, &fresh) < lane->rating) {
        struct lane old = *lane;

        *lane = fresh;
        fresh = old;
    }
    free(fresh.node_of);
    return status;
}

static int by_rating(const void *a, const void *b)
{
    const struct lane *x = a;
    const struct lane *y = b;

    if (x->rating != y->rating)
        return x->rating < y->rating ? -1 : 1;
    return (x->ticket > y->ticket) - (x->ticket < y->ticket);
}

/* Put the best placements in the first `wanted` lanes, repeated if too few. */
static int fill_lanes(struct search *search, size_t used, size_t wanted,
                      struct ta_error *err)
{
    struct lane *lane = search->lane;

    for (size_t i = 0; i < used; i++)
        lane[i].rating = rating_of(search, &lane[i]);
    qsort(lane, used, sizeof(*lane), by_rating);
    while (used > 1 && lane[used - 1].rating == INFINITY)
        used--;
    for (size_t i = used; i < wanted; i++) {
        struct lane copy = lane[i - used];

        copy.node_of = ta_copy(copy.node_of, search->start.graph->vertices,
                               sizeof(uint32_t), err);
        if (!copy.node_of)
            return -1;
        free(lane[i].node_of);
        lane[i] = copy;
    }
    return 0;
}

static int follow_plan(struct search *search, unsigned threads,
                       struct ta_error *err)
{
    const struct ta_plan *plan = &search->plan;
    size_t used = plan->starts;

    for (size_t s = 0; s < plan->stages; s++)
        for (size_t i = 0; i < plan->stage[s].passes; i++)
            search->judge.work_planned +=
                plan->stage[s].lanes * plan->stage[s].pass[i].work;
    if (ta_parallel_for(threads, plan->starts, make_start, search, err))
        return -1;
    for (size_t s = 0; s < plan->stages; s++) {
        search->stage = &plan->stage[s];
        search->tickets += used;
        if (fill_lanes(search, used, search->stage->lanes, err))
            return -1;
        used = search->stage->lanes;
        if (ta_parallel_for(threads, used, refine_lane, search, err))
            return -1;
    }
    return 0;
}

static uint32_t *find_homes(const struct ta_problem *problem,
                            const struct ta_site *site, struct ta_error *err)
{
    uint32_t *home = ta_alloc(problem->traffic->ranks, sizeof(*home), err);

    for (uint32_t r = 0; home && r < problem->traffic->ranks; r++)
        home[r] =
            problem->pinned[r] ? site->number[problem->initial[r]] : TA_NO_NODE;
    return home;
}

static int search_from(struct ta_run *run, const struct ta_start *start,
                       struct ta_error *err)
{
    const struct ta_map_options *options = run->options;
    const struct ta_graph *graph = start->graph;
    const struct ta_site *site = start->site;
    struct ta_plan_facts facts = {.arcs = graph->first[graph->vertices],
                                  .ranks = graph->vertices,
                                  .nodes = site->nodes,
                                  .grid = start->grid,
                                  .lattice = site->halving.lattice,
                                  .flat = site->ports == 1,
                                  .before = run->before};
    struct search search = {
        .start = *start,
        .judge = {.run = run, .site = site, .lock = PTHREAD_MUTEX_INITIALIZER}};

    ta_plan_make(&search.plan, &facts, options);
    search.start.tries = search.plan.tries;
    if (search.plan.one_wide_split)
        search.start.threads = options->threads ? options->threads : 1;
    search.judge.goal = search.plan.goal;
    int status = follow_plan(&search, options->threads, err);

    for (size_t i = 0; i < TA_PLAN_MAX_STARTS; i++)
        free(search.lane[i].node_of);
    pthread_mutex_destroy(&search.judge.lock);
    return status;
}

/* Look for a grid in the graph, and search. */
static int search_graph(struct ta_run *run, const struct ta_graph *graph,
                        const struct ta_site *site, const uint32_t *home,
                        struct ta_error *err)
{
    struct ta_grid grid;
    bool found = ta_grid_recognise(graph, &grid);
    uint32_t *cell_of = NULL;
    int status = 0;

    if (!found) {
        cell_of = ta_alloc(graph->vertices, sizeof(*cell_of), err);
        status = cell_of
                     ? ta_hidden_grid_find(graph, &grid, cell_of, &found, err)
                     : -1;
    }
    struct ta_start start = {.graph = graph,
                             .site = site,
                             .home = home,
                             .grid = found ? &grid : NULL,
                             .cell_of = cell_of,
                             .seed = run->options->seed,
                             .deadline_s = run->options->deadline_s};

    if (!status)
        status = search_from(run, &start, err);
    free(cell_of);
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

static int search_pruned(struct ta_run *run, double part, struct seen *seen,
                         struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    const struct ta_map_options *options = run->options;
    struct ta_graph *graph = ta_graph_from_traffic(problem->traffic, err);
    struct ta_site *site = NULL;
    uint32_t *home = NULL;
    int status = -1;

    if (graph) {
        ta_graph_prune(graph, part);
        site = ta_site_create(
            problem->allocation, run->slots,
            ta_plan_table_steps(graph->first[graph->vertices], options->effort),
            err);
    }
    if (site && (!problem->pinned || (home = find_homes(problem, site, err))))
        status = search_graph(run, graph, site, home, err);
    if (!status)
        *seen = add_up(graph, run->node_of);
    run->cut_short = ta_clock_passed(options->deadline_s);
    free(home);
    ta_site_destroy(site);
    ta_graph_destroy(graph);
    return status;
}

static int run_auto(struct ta_run *run, struct ta_error *err)
{
    struct seen seen;

    if (ta_settings_read(run->options, NULL, 0, err))
        return -1;
    if (run->options->objective == TA_OBJECTIVE_TIME)
        return ta_fitted_run(run, err);
    run->scored = true;
    run->after = run->before;
    if (run->before.hop_bytes == 0)
        return 0;
    if (search_pruned(run, PRUNED_PART, &seen, err))
        return -1;
    double left = run->after.internode_bytes;

    if (run->cut_short || seen.between_nodes >= LEAST_SEEN_PART * left)
        return 0;
    return search_pruned(run, PRUNED_PART * left / seen.all, &seen, err);
}

const struct ta_algorithm ta_algorithm_auto = {
    .name = "auto",
    .summary =
        "the best of several first placements, annealed for the objective",
    .run = run_auto,
};
