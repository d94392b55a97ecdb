#include "lib/mapping/candidates.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/cost/lower.h"
#include "lib/cost/saving.h"
#include "lib/graph/groups.h"
#include "lib/mapping/deal.h"
#include "lib/mapping/topology.h"

/* A search may take this part of the time that is left, so that its answer can
 * still be priced. */
#define SEARCH_SHARE 0.7
/* All that a search comes across is priced if one price takes no more work
 * than this, and else only its answer. */
#define CHEAP_PRICE_WORK 3e5
#define MAX_SIGHTINGS 96
/* Searches after the first are fast ones from this many pairs on. */
#define LARGE_GRAPH_ENTRIES 100000
/* Searches that add the pairs of the variants by which the last one lost. */
#define MAX_GUARDED_SEARCHES 2
/* They are tried while variants cost the answer this part of its time. */
#define LEAST_EXPOSURE 0.03

struct sighting {
    uint64_t serial;
    uint32_t *node_of;
};

struct search {
    struct ta_run *run;
    const struct ta_judge *judge;
    size_t placement_bytes;
    struct ta_lowering lowering;
    unsigned *guarded;
    struct ta_traffic *graph;
    unsigned searches;
    uint32_t *answer; /* of the last search */
    struct ta_forecast forecast;
    struct ta_price price; /* of that answer; no seconds if there is none */
    struct sighting sighting[MAX_SIGHTINGS];
    size_t sightings;
    bool sighting_failed;
};

/* Make the placement the run's if it is the best so far. Running out of time is
 * no failure, and leaves the price without seconds. */
static int consider(struct search *search, const uint32_t *node_of,
                    struct ta_price *price, struct ta_error *err)
{
    struct ta_run *run = search->run;
    const struct ta_problem *problem = run->problem;
    struct ta_score score = {0};
    struct ta_error why;
    int fits = ta_run_fits(run, node_of, err);

    if (fits <= 0)
        return fits;
    if (ta_judge_weigh(search->judge, node_of, run->options->deadline_s,
                       &score.forecast, price, &why)) {
        if (price)
            ta_price_clear(price);
        run->cut_short |= why.code == TA_ETIMEOUT;
        return why.code == TA_ETIMEOUT
                   ? 0
                   : TA_FAIL(err, why.code, "%s", why.message);
    }
    struct ta_forecast forecast = score.forecast;

    if (price)
        search->forecast = forecast;
    if (ta_objective_compare(TA_OBJECTIVE_BALANCED, &run->before, &score,
                             &run->after) >= 0)
        return 0;
    if (ta_score_placement(problem->traffic, problem->allocation, node_of,
                           &run->after, err) ||
        ta_judge_score_exact(search->judge, node_of, &forecast, err))
        return -1;
    run->after.forecast = forecast;
    memcpy(run->node_of, node_of, search->placement_bytes);
    if (run->options->better)
        run->options->better(run->options->context, run->node_of, &run->after);
    return 0;
}

static void sight(void *context, const uint32_t *node_of, uint64_t serial)
{
    struct search *search = context;
    uint32_t *copy = search->sightings < MAX_SIGHTINGS
                         ? ta_copy(node_of, 1, search->placement_bytes, NULL)
                         : NULL;

    if (copy)
        search->sighting[search->sightings++] = (struct sighting){serial, copy};
    search->sighting_failed |= !copy;
}

static int by_serial(const void *a, const void *b)
{
    const struct sighting *x = a;
    const struct sighting *y = b;

    return (x->serial > y->serial) - (x->serial < y->serial);
}

/* Which sightings fitted may depend on the threads, so it is all or none. */
static int consider_sightings(struct search *search, int status,
                              struct ta_error *err)
{
    struct sighting *seen = search->sighting;

    qsort(seen, search->sightings, sizeof(*seen), by_serial);
    for (size_t i = 0;
         !status && !search->sighting_failed && i < search->sightings; i++) {
        bool known =
            !memcmp(seen[i].node_of, search->answer, search->placement_bytes);

        for (size_t k = 0; k < i && !known; k++)
            known = !memcmp(seen[i].node_of, seen[k].node_of,
                            search->placement_bytes);
        if (!known)
            status = consider(search, seen[i].node_of, NULL, err);
    }
    while (search->sightings)
        free(seen[--search->sightings].node_of);
    search->sighting_failed = false;
    return status;
}

static void pass_progress(void *context, double fraction_done)
{
    const struct search *search = context;
    const struct ta_map_options *options = search->run->options;

    if (options->progress && search->searches == 1)
        options->progress(options->context, fraction_done);
}

/* Search the graph, starting from a placement that keeps the capacities. */
static int search_from(struct search *search, const uint32_t *start,
                       const struct ta_capacities *capacities,
                       enum ta_move move, struct ta_error *err)
{
    struct ta_run *run = search->run;
    struct ta_problem problem = {.traffic = search->graph,
                                 .allocation = run->problem->allocation,
                                 .initial = start,
                                 .pinned = run->problem->pinned,
                                 .capacities =
                                     capacities->count ? capacities : NULL};
    struct ta_map_options options = *run->options;
    struct ta_map_result result;
    double now_s = ta_clock_now_s();

    ta_price_clear(&search->price);
    if (ta_run_expired(run))
        return 0;
    if (search->searches++ && options.effort == TA_EFFORT_NORMAL &&
        search->graph->first[search->graph->ranks] > LARGE_GRAPH_ENTRIES)
        options.effort = TA_EFFORT_FAST;
    options.move = move;
    options.deadline_s = now_s + SEARCH_SHARE * (options.deadline_s - now_s);
    options.better = NULL;
    options.progress = pass_progress;
    options.context = search;
    if (search->judge->baseline.work <= CHEAP_PRICE_WORK)
        options.candidate = sight;
    int status = ta_map(&problem, &options, search->answer, &result, err);

    if (!status)
        status = consider(search, search->answer, &search->price, err);
    status = consider_sightings(search, status, err);
    run->cut_short |= !status && result.cut_short;
    return status;
}

static int lower(struct search *search, struct ta_error *err)
{
    if (ta_run_expired(search->run))
        return 0;
    ta_traffic_destroy(search->graph);
    search->graph = ta_lower(search->judge, &search->lowering, err);
    return search->graph ? 0 : -1;
}

static int search_all(struct search *search, enum ta_move move,
                      struct ta_error *err)
{
    return search_from(search, search->run->problem->initial,
                       &search->judge->capacities, move, err);
}

/* Guard what the last answer lost by. False if that changes nothing. */
static bool guard(struct search *search)
{
    const struct ta_stages *stages = search->judge->stages;
    const struct ta_forecast *forecast = &search->forecast;
    bool changed = false;

    if (!search->price.seconds ||
        (forecast->worst_ratio <= 1 &&
         forecast->worst_ratio - forecast->long_run_ratio < LEAST_EXPOSURE))
        return false;
    for (uint32_t s = 0; s < stages->count; s++) {
        int worst =
            ta_price_worst_variant(&search->judge->baseline, &search->price, s);

        if (worst < 0 || !ta_lower_can_guard(&stages->stage[s], worst))
            continue;
        changed |= !(search->guarded[s] >> worst & 1);
        search->guarded[s] |= 1U << worst;
    }
    return changed;
}

static bool has_gained(const struct search *search)
{
    return ta_accept(TA_OBJECTIVE_BALANCED, &search->run->before,
                     &search->run->after) == TA_MERIT_GAIN;
}

static bool mixes_once_and_again(const struct ta_stages *stages)
{
    for (uint32_t s = 1; s < stages->count; s++)
        if (stages->stage[s].growth != stages->stage->growth)
            return true;
    return false;
}

/* The main loop decides the first search. Later ones give way to what may lose
 * by it: variants of the stages, and then start-up. */
static int search_lowered(struct search *search, struct ta_error *err)
{
    enum ta_move move = search->run->options->move;
    int status = lower(search, err) || search_all(search, move, err);

    if (!status && !has_gained(search) && search->price.seconds)
        search->run->after.forecast.passed_over = ta_saving_drawback(
            &search->run->before,
            &(struct ta_score){.forecast = search->forecast});
    for (int i = 0; !status && i < MAX_GUARDED_SEARCHES && guard(search); i++)
        status = lower(search, err) || search_all(search, move, err);
    if (!status && !has_gained(search) &&
        mixes_once_and_again(search->judge->stages)) {
        search->lowering.long_run = false;
        status = lower(search, err) || search_all(search, move, err);
    }
    if (!status && move == TA_MOVE_RANKS &&
        (!has_gained(search) || search->searches > 1))
        status = search_all(search, TA_MOVE_NODES, err);
    return -status;
}

/* A dealt placement keeps its groups together, or its phases spread. */
static int search_dealt(struct search *search, uint32_t *start,
                        struct ta_error *err)
{
    const struct ta_capacities *own = &search->judge->capacities;
    const struct ta_run *run = search->run;
    struct ta_capacities spread = {0};
    const struct ta_capacities none = {0};
    int made = ta_deal_groups(run, start, err);

    if (made > 0 &&
        memcmp(start, run->problem->initial, search->placement_bytes) != 0 &&
        search_from(search, start, &none, TA_MOVE_NODES, err))
        return -1;
    made = made < 0 ? made : ta_deal_spread(run, start, &spread, err);
    for (unsigned c = 0; made > 0 && c < own->count; c++) {
        size_t ranks = run->problem->traffic->ranks;

        if (ta_capacities_add(
                &spread, own->at[c].name,
                ta_copy(own->at[c].load, ranks, sizeof(double), err), ranks,
                start, run->problem->allocation->nodes, err))
            made = -1;
    }
    if (made > 0)
        made = search_from(search, start, &spread, TA_MOVE_RANKS, err);
    ta_capacities_clear(&spread);
    return made < 0 ? -1 : 0;
}

/* A first run had topology order, so a later one must get no less. */
static int consider_topology(struct search *search, uint32_t *node_of,
                             struct ta_error *err)
{
    const struct ta_problem *problem = search->run->problem;
    uint32_t ranks = problem->traffic->ranks;
    int barred = ta_topology_order(search->run, node_of, err);

    if (!barred && search->run->options->move == TA_MOVE_NODES)
        barred = ta_groups_parted(problem->initial, node_of, ranks,
                                  problem->allocation->nodes, err);
    for (uint32_t r = 0; !barred && problem->pinned && r < ranks; r++)
        barred = problem->pinned[r] && node_of[r] != problem->initial[r];
    if (barred || !memcmp(node_of, problem->initial, search->placement_bytes))
        return barred < 0 ? -1 : 0;
    return consider(search, node_of, NULL, err);
}

int ta_candidates_run(struct ta_run *run, struct ta_error *err)
{
    const struct ta_judge *judge = run->problem->judge;
    size_t bytes = run->problem->traffic->ranks * sizeof(*run->node_of);
    unsigned *guarded = ta_alloc(judge->stages->count, sizeof(*guarded), err);
    uint32_t *start = ta_alloc(1, bytes, err);
    struct search search = {.run = run,
                            .judge = judge,
                            .placement_bytes = bytes,
                            .lowering = {.long_run = true, .guarded = guarded},
                            .guarded = guarded,
                            .answer = ta_alloc(1, bytes, err)};
    int status = guarded && start && search.answer ? 0 : -1;

    run->scored = true;
    run->after = run->before;
    if (!status)
        status = search_lowered(&search, err);
    if (!status && run->options->move == TA_MOVE_RANKS && !ta_run_expired(run))
        status = search_dealt(&search, start, err);
    if (!status)
        status = consider_topology(&search, start, err);
    ta_price_clear(&search.price);
    ta_traffic_destroy(search.graph);
    free(search.answer);
    free(start);
    free(guarded);
    return status;
}
