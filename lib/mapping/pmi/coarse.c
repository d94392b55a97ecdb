#include "lib/mapping/pmi/coarse.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

/* Ranks in groups, and a placement of those groups. */
struct coarse {
    uint32_t groups;
    uint32_t *group_of;
    uint32_t *initial;
    uint32_t *place;
    bool *pinned;
    struct ta_allocation places;
    struct ta_capacities capacities;
};

static int coarse_init(struct coarse *coarse, const struct ta_run *run,
                       struct ta_error *err)
{
    size_t ranks = run->problem->traffic->ranks;

    *coarse =
        (struct coarse){.group_of = ta_alloc(ranks, 3 * sizeof(uint32_t), err),
                        .pinned = ta_alloc(ranks, sizeof(bool), err),
                        .places = *run->problem->allocation};
    if (!coarse->group_of || !coarse->pinned)
        return -1;
    coarse->initial = coarse->group_of + ranks;
    coarse->place = coarse->initial + ranks;
    return 0;
}

static void coarse_clear(struct coarse *coarse)
{
    free(coarse->group_of);
    free(coarse->pinned);
    ta_capacities_clear(&coarse->capacities);
}

/* A search of its own, which knows nothing of the budget. */
static int search(struct ta_run *run, const struct ta_problem *problem,
                  enum ta_effort effort, enum ta_move move, uint32_t *node_of,
                  struct ta_error *err)
{
    struct ta_map_options options = *run->options;
    struct ta_map_result result;

    options.effort = effort;
    options.move = move;
    options.within = (struct ta_pmi_budget){0};
    options.better = NULL;
    options.candidate = NULL;
    options.progress = NULL;
    if (ta_map(problem, &options, node_of, &result, err))
        return -1;
    run->cut_short |= result.cut_short;
    return 0;
}

static int place_groups(struct ta_run *run, enum ta_effort effort,
                        struct coarse *coarse, struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    struct ta_traffic *traffic = ta_traffic_fold(
        problem->traffic, coarse->group_of, coarse->groups, err);
    struct ta_problem folded = {
        .traffic = traffic,
        .allocation = &coarse->places,
        .initial = coarse->initial,
        .pinned = coarse->pinned,
        .capacities = coarse->capacities.count ? &coarse->capacities : NULL};

    if (!traffic)
        return -1;
    for (uint32_t r = 0; problem->pinned && r < problem->traffic->ranks; r++)
        coarse->pinned[coarse->group_of[r]] |= problem->pinned[r];
    int status =
        search(run, &folded, effort, TA_MOVE_RANKS, coarse->place, err);

    ta_traffic_destroy(traffic);
    return status;
}

static int fold_capacities(const struct ta_problem *problem,
                           struct coarse *coarse, struct ta_error *err)
{
    for (unsigned c = 0; problem->capacities && c < problem->capacities->count;
         c++) {
        struct ta_capacity capacity = problem->capacities->at[c];
        double *load = ta_alloc(coarse->groups, sizeof(*load), err);

        if (!load)
            return -1;
        for (uint32_t r = 0; r < problem->traffic->ranks; r++)
            load[coarse->group_of[r]] += capacity.load[r];
        capacity.load = load;
        coarse->capacities.at[coarse->capacities.count++] = capacity;
    }
    return 0;
}

int ta_coarse_move_pieces(struct ta_run *run, enum ta_effort effort,
                          uint32_t size, uint32_t *node_of,
                          struct ta_error *err)
{
    uint32_t ranks = run->problem->traffic->ranks;
    struct coarse pieces;
    int status = coarse_init(&pieces, run, err);

    for (uint32_t r = 0; !status && r < ranks; pieces.groups++) {
        uint32_t first = r;

        while (r < ranks && r - first < size && node_of[r] == node_of[first])
            pieces.group_of[r++] = pieces.groups;
        pieces.initial[pieces.groups] = node_of[first];
        pieces.pinned[pieces.groups] = r - first < size;
    }
    if (!status)
        status = fold_capacities(run->problem, &pieces, err) ||
                 place_groups(run, effort, &pieces, err);
    for (uint32_t r = 0; !status && r < ranks; r++)
        node_of[r] = pieces.place[pieces.group_of[r]];
    coarse_clear(&pieces);
    return -!!status;
}

/* A run stands where its middle node does. Only full runs of the usual count
 * can change places. */
static int move_runs(struct ta_run *run, enum ta_effort effort, uint32_t length,
                     uint32_t *node_of, struct ta_error *err)
{
    const struct ta_allocation *allocation = run->problem->allocation;
    uint32_t ranks = run->problem->traffic->ranks;
    uint32_t nodes = allocation->nodes;
    uint32_t *position = ta_alloc(nodes, sizeof(*position), err);
    struct coarse runs;
    int status = coarse_init(&runs, run, err) || !position ? -1 : 0;

    runs.groups = runs.places.nodes = (nodes + length - 1) / length;
    runs.places.position = position;
    for (uint32_t n = 0; !status && n < nodes; n++) {
        uint32_t group = n / length;

        if (n % length <= length / 2)
            position[group] = allocation->position[n];
        runs.initial[group] = group;
        runs.pinned[group] |= run->slots[n] != run->slots[(nodes - 1) / 2] ||
                              group == nodes / length;
    }
    for (uint32_t r = 0; !status && r < ranks; r++)
        runs.group_of[r] = node_of[r] / length;
    if (!status)
        status = place_groups(run, effort, &runs, err);
    for (uint32_t r = 0; !status && r < ranks; r++)
        node_of[r] =
            runs.place[node_of[r] / length] * length + node_of[r] % length;
    free(position);
    coarse_clear(&runs);
    return status;
}

/* Nodes of another count than the usual one can still exchange with their like.
 */
static int move_odd_nodes(struct ta_run *run, enum ta_effort effort,
                          uint32_t *node_of, struct ta_error *err)
{
    struct ta_problem problem = *run->problem;
    uint32_t nodes = problem.allocation->nodes;

    if (!memcmp(run->slots, run->slots + 1, (nodes - 1) * sizeof(*run->slots)))
        return 0;
    uint32_t *start =
        ta_copy(node_of, problem.traffic->ranks, sizeof(*start), err);

    problem.initial = start;
    int status =
        start ? search(run, &problem, effort, TA_MOVE_NODES, node_of, err) : -1;

    free(start);
    return status;
}

/* Would the map fit if no run were followed by the one that follows it now? */
static int runs_fit(const struct ta_run *run, const uint32_t *node_of,
                    uint32_t length, uint32_t *trial, struct ta_error *err)
{
    uint32_t last = (run->problem->allocation->nodes - 1) / length;
    size_t ranks = run->problem->traffic->ranks;

    for (size_t r = 0; r < ranks; r++) {
        uint32_t group = node_of[r] / length;

        trial[r] = (group < last ? last - 1 - group : last) * length +
                   node_of[r] % length;
    }
    return ta_run_fits(run, trial, err);
}

/* Of the lengths from `least` to twice that, the one that cuts the nodes where
 * they are farthest apart: between switches, if it can. */
static uint32_t natural_length(const struct ta_allocation *allocation,
                               uint32_t least)
{
    uint32_t best = least;
    double widest = 0;

    for (uint32_t length = least;
         length < 2 * least && allocation->nodes / length >= 2; length++) {
        double gaps = 0;
        uint32_t cuts = 0;

        for (uint32_t n = length; n < allocation->nodes; n += length, cuts++)
            gaps += ta_allocation_distance(allocation, n - 1, n);
        if (gaps > widest * cuts) {
            widest = gaps / cuts;
            best = length;
        }
    }
    return best;
}

/* The nodes that come before one of them comes again: a weave's first band. */
static uint32_t first_band(const uint32_t *node_of, uint32_t ranks)
{
    uint32_t r = 1;

    while (r < ranks && node_of[r] >= node_of[r - 1])
        r++;
    return node_of[r - 1] + 1;
}

/* Set *length to that of short runs that are sure to fit, or to 0. Runs that
 * are whole bands add least to the map. */
static int choose_length(struct ta_run *run, const uint32_t *node_of,
                         uint32_t *length, struct ta_error *err)
{
    const struct ta_allocation *allocation = run->problem->allocation;
    uint32_t ranks = run->problem->traffic->ranks;
    uint32_t band = first_band(node_of, ranks);
    uint32_t *trial = ta_alloc(ranks, sizeof(*trial), err);
    int fits = trial ? 0 : -1;

    for (uint32_t least = 1; !fits && 2 * least <= allocation->nodes;
         least += (least + 1) / 2) {
        *length = natural_length(allocation, least);
        fits = runs_fit(run, node_of, *length, trial, err);
        if (!fits && band >= least && band < 2 * least)
            fits = runs_fit(run, node_of, *length = band, trial, err);
    }
    if (!fits)
        *length = 0;
    free(trial);
    return fits < 0 ? -1 : 0;
}

int ta_coarse_move_nodes(struct ta_run *run, enum ta_effort effort,
                         uint32_t *node_of, struct ta_error *err)
{
    uint32_t length = 0;

    if (choose_length(run, node_of, &length, err) ||
        (length && move_runs(run, effort, length, node_of, err)))
        return -1;
    return length == 1 ? move_odd_nodes(run, effort, node_of, err) : 0;
}
