#include "lib/mapping/pmi/search.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/mapping/pmi/bands.h"
#include "lib/mapping/pmi/coarse.h"
#include "lib/mapping/pmi/exchange.h"

/* The lightest pairs are ignored, up to this part of the bytes. */
#define PRUNED_PART 0.005
/* Annealing would visit each arc of a larger graph too seldom to help. */
#define MAX_ANNEALED_ARCS 500000
/* The excess on a node's link that annealing can be hoped to remove. */
#define SLACK 0.15

struct search {
    struct ta_run *run;
    struct ta_graph *graph;
    size_t placement_bytes;
    uint32_t *trial;
    bool anneals;
    /* The best so far, if its busiest link is let be busier than the
     * baseline's. Refining may mend that. */
    uint32_t *lead;
    double lead_rating;
    uint64_t offers;
};

static double rate(const struct ta_run *run, const struct ta_score *score)
{
    struct ta_goal goal =
        ta_objective_goal(run->options->objective, &run->before);

    return score->hop_bytes *
           pow(score->max_congestion, goal.congestion_weight);
}

static int offer(struct search *search, struct ta_error *err)
{
    struct ta_run *run = search->run;
    const struct ta_map_options *options = run->options;
    const uint32_t *trial = search->trial;
    int fits = ta_run_fits(run, trial, err);
    struct ta_score score;
    bool overloads;

    if (fits < 0 || ta_problem_overloads(run->problem, trial, &overloads, err))
        return -1;
    if (!fits || overloads ||
        !memcmp(trial, run->node_of, search->placement_bytes))
        return 0;
    if (ta_problem_score(run->problem, trial, &score, err))
        return -1;
    double rating = rate(run, &score);

    if (!search->offers++ || rating < search->lead_rating) {
        memcpy(search->lead, trial, search->placement_bytes);
        search->lead_rating = rating;
    }
    if (options->candidate)
        options->candidate(options->context, trial, search->offers);
    ta_run_offer(run, trial, &score);
    return 0;
}

/* Offer the trial with its nodes exchanged. */
static int place(struct search *search, enum ta_effort effort,
                 struct ta_error *err)
{
    if (ta_run_expired(search->run))
        return 0;
    return ta_coarse_move_nodes(search->run, effort, search->trial, err)
               ? -1
               : offer(search, err);
}

/* If the nodes keep their numbers, a map with room to spare lets them move. */
static int try_bands(struct search *search, struct ta_error *err)
{
    struct ta_pmi_budget budget = search->run->options->within;
    size_t bytes[] = {budget.bytes, budget.bytes / (budget.renumbers ? 1 : 2)};
    struct ta_bands *bands = ta_bands_create(search->run, search->graph, err);
    int made = bands ? 1 : -1;

    for (size_t i = 0; made >= 0 && i < TA_COUNT(bytes); i++) {
        made = ta_bands_next(bands, bytes[i], i && search->anneals ? SLACK : 0,
                             search->trial, err);
        if (made > 0 &&
            (offer(search, err) || place(search, TA_EFFORT_FAST, err)))
            made = -1;
    }
    ta_bands_destroy(bands);
    return made < 0 ? -1 : 0;
}

/* The shortest pieces that fit wherever they go, or 0. A size that divides a
 * node leaves no rank behind, so it may be half as long again. */
static uint32_t piece_size(const struct ta_run *run)
{
    uint32_t nodes = run->problem->allocation->nodes;
    uint32_t usual = run->slots[(nodes - 1) / 2];
    uint32_t shortest = 0;

    for (uint32_t size = 2; size < usual; size++) {
        size_t bytes = strlen("(vector)");

        for (uint32_t n = 0; n < nodes; n++)
            bytes += (size_t)(run->slots[n] + size - 1) / size *
                     (size_t)snprintf(NULL, 0, ",(%u,1,%u)", n, size);
        if (shortest && 2 * size > 3 * shortest)
            break;
        if (bytes > run->options->within.bytes)
            continue;
        if (usual % size == 0)
            return size;
        shortest = shortest ? shortest : size;
    }
    return shortest;
}

static int try_pieces(struct search *search, struct ta_error *err)
{
    struct ta_run *run = search->run;
    uint32_t size = piece_size(run);

    if (!size || ta_run_expired(run))
        return 0;
    memcpy(search->trial, run->problem->initial, search->placement_bytes);
    return ta_coarse_move_pieces(run, run->options->effort, size, search->trial,
                                 err)
               ? -1
               : offer(search, err);
}

static int try_whole_nodes(struct search *search, enum ta_effort effort,
                           struct ta_error *err)
{
    memcpy(search->trial, search->run->problem->initial,
           search->placement_bytes);
    return place(search, effort, err);
}

static int refine(struct search *search, const uint32_t *start,
                  struct ta_error *err)
{
    struct ta_run *run = search->run;

    memcpy(search->trial, start, search->placement_bytes);
    if (search->anneals && !ta_run_expired(run) &&
        (ta_exchange_stretches(run, search->graph, search->trial, err) ||
         offer(search, err)))
        return -1;
    return place(search, run->options->effort, err);
}

static int search_ranks(struct search *search, struct ta_error *err)
{
    struct ta_run *run = search->run;

    search->graph = ta_graph_from_traffic(run->problem->traffic, err);
    if (!search->graph)
        return -1;
    ta_graph_prune(search->graph, PRUNED_PART);
    search->anneals =
        search->graph->first[search->graph->vertices] <= MAX_ANNEALED_ARCS;
    if (try_bands(search, err) ||
        try_whole_nodes(search, TA_EFFORT_FAST, err) || try_pieces(search, err))
        return -1;
    bool lead_is_best =
        !memcmp(search->lead, run->node_of, search->placement_bytes);
    double earlier = run->after.hop_bytes;

    if (refine(search, search->lead, err))
        return -1;
    return lead_is_best || run->after.hop_bytes != earlier
               ? 0
               : refine(search, run->node_of, err);
}

int ta_pmi_search_run(struct ta_run *run, struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    size_t bytes = problem->traffic->ranks * sizeof(*run->node_of);
    struct search search = {.run = run,
                            .placement_bytes = bytes,
                            .trial = ta_alloc(1, bytes, err),
                            .lead = ta_copy(problem->initial, 1, bytes, err)};
    int status = search.trial && search.lead ? 0 : -1;

    run->scored = true;
    run->after = run->before;
    if (!status && run->before.hop_bytes > 0 && !ta_run_expired(run))
        status = run->options->move == TA_MOVE_RANKS &&
                         problem->traffic->ranks > problem->allocation->nodes
                     ? search_ranks(&search, err)
                     : try_whole_nodes(&search, run->options->effort, err);
    ta_graph_destroy(search.graph);
    free(search.trial);
    free(search.lead);
    return status;
}
