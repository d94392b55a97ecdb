#include "lib/mapping/pmi_limit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/cost/accept.h"
#include "lib/mapping/algorithm.h"
#include "lib/slurm/pmi_map.h"

/* The part of the time that the first search may take, if it may not fit. */
#define FIRST_SEARCH_SHARE 0.7

struct search {
    const struct ta_problem *problem;
    const struct ta_map_options *options;
    struct ta_map_options quiet; /* for groups of ranks; no callbacks */
    size_t map_bytes;
    uint32_t ranks;
    uint32_t nodes;
    uint32_t *counts;
    uint32_t *trial;
    uint32_t *node_of; /* the best that fits so far */
    struct ta_map_result *result;
    bool found;
    bool streamed; /* then nothing worse than streamed_score may follow */
    struct ta_score streamed_score;
};

static bool fits(const struct search *search, const uint32_t *node_of)
{
    return ta_pmi_map_length(node_of, search->ranks) <= search->map_bytes;
}

/* Of "(NODE,NODES,RANKS)," at its longest. */
static size_t triple_bytes(uint32_t nodes, uint32_t run, uint32_t ranks)
{
    return (size_t)snprintf(NULL, 0, "(%u,%u,%u),", nodes - 1, run, ranks);
}

static void pass_on(void *context, const uint32_t *node_of,
                    const struct ta_score *score)
{
    struct search *search = context;

    if (search->options->better && fits(search, node_of)) {
        search->streamed = true;
        search->streamed_score = *score;
        search->options->better(search->options->context, node_of, score);
    }
}

static void pass_progress(void *context, double fraction_done)
{
    const struct ta_map_options *options = ((struct search *)context)->options;

    if (options->progress)
        options->progress(options->context, fraction_done);
}

static bool beats(const struct search *search, const struct ta_score *a,
                  const struct ta_score *b)
{
    return ta_objective_compare(search->options->objective,
                                &search->result->before, a, b) < 0;
}

/* Keep the trial placement if it is legal and the best so far. */
static int offer(struct search *search, struct ta_error *err)
{
    const struct ta_problem *problem = search->problem;
    size_t bytes = search->ranks * sizeof(*search->trial);
    struct ta_score score;
    bool overloads;

    for (uint32_t r = 0; problem->pinned && r < search->ranks; r++)
        if (problem->pinned[r] && search->trial[r] != problem->initial[r])
            return 0;
    if (ta_problem_overloads(problem, search->trial, &overloads, err))
        return -1;
    if (overloads || !fits(search, search->trial) ||
        memcmp(search->trial, problem->initial, bytes) == 0)
        return 0;
    if (ta_problem_score(problem, search->trial, &score, err))
        return -1;
    /* The time model has already judged the only trial that it is given. */
    if (search->options->objective != TA_OBJECTIVE_TIME &&
        !beats(search, &score, &search->result->after))
        return 0;
    memcpy(search->node_of, search->trial, bytes);
    search->result->after = score;
    search->found = true;
    if (!search->streamed || beats(search, &score, &search->streamed_score))
        pass_on(search, search->node_of, &score);
    return 0;
}

/* Tiles of a grid make a short map when neighbouring tiles are on consecutive
 * nodes. So give the trial's groups, in order of their first ranks, each the
 * next free node of its size. */
static int try_nodes_in_turn(struct search *search, struct ta_error *err)
{
    uint32_t *moved_to = ta_alloc(search->nodes, sizeof(*moved_to), err);
    uint32_t *next = ta_alloc(search->ranks + 1UL, sizeof(*next), err);
    int status = moved_to && next ? 0 : -1;

    for (uint32_t r = 0; !status && r < search->ranks; r++) {
        uint32_t group = search->trial[r];
        uint32_t size = search->counts[group];

        /* Numbers in moved_to count from 1. */
        while (!moved_to[group])
            if (search->counts[next[size]++] == size)
                moved_to[group] = next[size];
        search->trial[r] = moved_to[group] - 1;
    }
    free(moved_to);
    free(next);
    return status ? -1 : offer(search, err);
}

/* Ranks in groups that move as one, and a placement of those groups. */
struct coarse {
    uint32_t groups;
    uint32_t *group_of;
    uint32_t *initial;
    uint32_t *place;
    bool *pinned;
};

static int coarse_init(struct coarse *coarse, uint32_t ranks, uint32_t groups,
                       struct ta_error *err)
{
    *coarse = (struct coarse){groups, ta_alloc(ranks, sizeof(uint32_t), err),
                              ta_alloc(groups, sizeof(uint32_t), err),
                              ta_alloc(groups, sizeof(uint32_t), err),
                              ta_alloc(groups, sizeof(bool), err)};
    return coarse->group_of && coarse->initial && coarse->place &&
                   coarse->pinned
               ? 0
               : -1;
}

static void coarse_clear(struct coarse *coarse)
{
    free(coarse->group_of);
    free(coarse->initial);
    free(coarse->place);
    free(coarse->pinned);
}

static int coarse_map(struct search *search, struct coarse *coarse,
                      const struct ta_allocation *allocation,
                      struct ta_error *err)
{
    const struct ta_problem *problem = search->problem;
    struct ta_traffic *traffic = ta_traffic_fold(
        problem->traffic, coarse->group_of, coarse->groups, err);
    struct ta_problem folded = {.traffic = traffic,
                                .allocation = allocation,
                                .initial = coarse->initial,
                                .pinned = coarse->pinned};
    struct ta_map_result result = {0};

    for (uint32_t r = 0; problem->pinned && r < search->ranks; r++)
        coarse->pinned[coarse->group_of[r]] |= problem->pinned[r];
    int status =
        traffic ? ta_map(&folded, &search->quiet, coarse->place, &result, err)
                : -1;

    search->result->cut_short |= result.cut_short;
    ta_traffic_destroy(traffic);
    return status;
}

/* The smallest block of ranks that never spans two nodes and is sure to fit,
 * or 0. */
static uint32_t block_size(const struct search *search, size_t room)
{
    const uint32_t *initial = search->problem->initial;

    for (uint32_t size = 2; size < search->counts[0]; size++) {
        bool whole =
            search->ranks % size == 0 &&
            search->ranks / size * triple_bytes(search->nodes, 1, size) <= room;

        for (uint32_t r = 0; whole && r < search->ranks; r++)
            whole = initial[r] == initial[r - r % size];
        if (whole)
            return size;
    }
    return 0;
}

static int try_blocks(struct search *search, size_t room, struct ta_error *err)
{
    uint32_t size = block_size(search, room);
    struct coarse blocks;

    if (!size)
        return 0;
    int status = coarse_init(&blocks, search->ranks, search->ranks / size, err);

    for (uint32_t r = 0; !status && r < search->ranks; r++) {
        blocks.group_of[r] = r / size;
        blocks.initial[r / size] = search->problem->initial[r];
    }
    if (!status)
        status = coarse_map(search, &blocks, search->problem->allocation, err);
    for (uint32_t r = 0; !status && r < search->ranks; r++)
        search->trial[r] = blocks.place[r / size];
    coarse_clear(&blocks);
    return status ? -1 : offer(search, err);
}

static int try_whole_nodes(struct search *search, struct ta_error *err)
{
    struct ta_map_options options = search->quiet;
    struct ta_map_result result;

    options.move = TA_MOVE_NODES;
    if (ta_map(search->problem, &options, search->trial, &result, err))
        return -1;
    search->result->cut_short |= result.cut_short;
    return offer(search, err);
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

/* A run stands where its middle node does. Only full runs of the usual count
 * can change places. */
static int try_runs(struct search *search, size_t room, struct ta_error *err)
{
    const uint32_t *initial = search->problem->initial;
    struct ta_allocation places = *search->problem->allocation;
    uint32_t nodes = search->nodes;
    uint32_t usual = search->counts[nodes / 2];
    uint32_t length = 1;
    struct coarse runs;

    while (length < nodes &&
           (nodes / length + 2) * triple_bytes(nodes, length, usual) > room)
        length++;
    /* With room for runs of one, whole nodes have been tried. */
    if (length == 1 || nodes / length < 2)
        return 0;
    length = natural_length(&places, length);
    places.nodes = (nodes + length - 1) / length;
    places.position = ta_alloc(places.nodes, sizeof(uint32_t), err);
    int status = coarse_init(&runs, search->ranks, places.nodes, err);

    if (!places.position)
        status = -1;
    for (uint32_t n = 0; !status && n < nodes; n++) {
        uint32_t run = n / length;

        if (n % length <= length / 2)
            places.position[run] = search->problem->allocation->position[n];
        runs.initial[run] = run;
        runs.pinned[run] |= search->counts[n] != usual || run == nodes / length;
    }
    for (uint32_t r = 0; !status && r < search->ranks; r++)
        runs.group_of[r] = initial[r] / length;
    if (!status)
        status = coarse_map(search, &runs, &places, err);
    for (uint32_t r = 0; !status && r < search->ranks; r++)
        search->trial[r] =
            runs.place[initial[r] / length] * length + initial[r] % length;
    free(places.position);
    coarse_clear(&runs);
    return status ? -1 : offer(search, err);
}

/* The trial holds the best order, which is too long. */
static int try_shorter(struct search *search, struct ta_error *err)
{
    size_t frame = strlen("(vector)");
    size_t room = search->map_bytes > frame ? search->map_bytes - frame : 0;

    for (uint32_t r = 0; r < search->ranks; r++)
        search->counts[search->problem->initial[r]]++;
    /* Otherwise blocks are ruled out, and whole nodes were the first search. */
    bool ranks_move =
        ta_map_move(search->problem, search->options) == TA_MOVE_RANKS;

    if (search->options->objective == TA_OBJECTIVE_TIME)
        return ranks_move ? try_whole_nodes(search, err) : 0;
    if (try_nodes_in_turn(search, err))
        return -1;
    if (ranks_move &&
        (try_blocks(search, room, err) || try_whole_nodes(search, err)))
        return -1;
    return try_runs(search, room, err);
}

static int fall_back(struct search *search, struct ta_error *err)
{
    size_t bytes = search->ranks * sizeof(*search->trial);
    int status = -1;

    search->counts = ta_alloc(search->nodes, sizeof(*search->counts), err);
    search->trial = ta_copy(search->node_of, 1, bytes, err);
    memcpy(search->node_of, search->problem->initial, bytes);
    search->result->after = search->result->before;
    if (search->counts && search->trial)
        status = ta_algorithm_find(search->options->algorithm, NULL) ==
                         &ta_algorithm_auto
                     ? try_shorter(search, err)
                     : 0;
    free(search->counts);
    free(search->trial);
    return status;
}

int ta_map_pmi_limited(const struct ta_problem *problem,
                       const struct ta_map_options *options, size_t map_bytes,
                       uint32_t *node_of, struct ta_map_result *result,
                       struct ta_pmi_limit *pmi_limit, struct ta_error *err)
{
    struct search search = {.problem = problem,
                            .options = options,
                            .quiet = *options,
                            .map_bytes = map_bytes,
                            .ranks = problem->traffic->ranks,
                            .nodes = problem->allocation->nodes,
                            .node_of = node_of,
                            .result = result};
    struct ta_map_options first = *options;
    double now_s = ta_clock_now_s();

    *pmi_limit = (struct ta_pmi_limit){0};
    if (!map_bytes ||
        strlen("(vector)") + search.ranks * triple_bytes(search.nodes, 1, 1) <=
            map_bytes)
        return ta_map(problem, options, node_of, result, err);
    search.quiet.better = NULL;
    search.quiet.progress = NULL;
    search.quiet.move = TA_MOVE_RANKS;
    first.better = pass_on;
    first.progress = pass_progress;
    first.context = &search;
    first.deadline_s = now_s + FIRST_SEARCH_SHARE * (first.deadline_s - now_s);
    if (ta_map(problem, &first, node_of, result, err))
        return -1;
    pmi_limit->best = result->after;
    pmi_limit->best_bytes = ta_pmi_map_length(node_of, search.ranks);
    if (pmi_limit->best_bytes <= map_bytes ||
        memcmp(node_of, problem->initial, search.ranks * sizeof(*node_of)) == 0)
        return 0;
    pmi_limit->fitted = true;
    if (fall_back(&search, err))
        return -1;
    pmi_limit->gave_up = !search.found;
    return 0;
}
