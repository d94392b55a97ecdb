/* MPIPP as Venkatesan et al. (2013) describe it: from a random placement, try
 * every pair of ranks, and keep each swap that lowers the sum of bytes over
 * bandwidth. A pass takes time in proportion to ranks times traffic entries. */
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/cost/bandwidth.h"
#include "lib/graph/graph.h"
#include "lib/mapping/papers/common.h"
#include "lib/mapping/settings.h"

#define MOST_TABLED_NODES 2048
#define RANKS_BETWEEN_CLOCKS 64
/* Weights are floats, so a smaller gain may be none. */
#define ROUNDING 1e-6

struct search {
    struct ta_run *run;
    struct ta_graph *graph;
    struct ta_bandwidths bandwidths;
    uint32_t nodes;
    /* Seconds a byte for each pair of nodes; below 0 until first needed. */
    double *table;
};

static double seconds_per_byte(struct search *search, uint32_t a, uint32_t b)
{
    if (!search->table)
        return ta_bandwidths_seconds_per_byte(&search->bandwidths, a, b);
    double *known = &search->table[(size_t)a * search->nodes + b];

    if (*known < 0)
        *known = ta_bandwidths_seconds_per_byte(&search->bandwidths, a, b);
    return *known;
}

static double rank_cost(struct search *search, uint32_t rank, uint32_t except)
{
    const struct ta_graph *graph = search->graph;
    const uint32_t *node_of = search->run->node_of;
    uint32_t here = node_of[rank];
    double cost = 0;

    for (size_t e = graph->first[rank]; e < graph->first[rank + 1]; e++) {
        uint32_t there = node_of[graph->peer[e]];
        double sent = graph->sent[e];

        if (graph->peer[e] != except)
            cost += sent * seconds_per_byte(search, here, there) +
                    (graph->weight[e] - sent) *
                        seconds_per_byte(search, there, here);
    }
    return cost;
}

static void swap_ranks(uint32_t *node_of, uint32_t a, uint32_t b)
{
    uint32_t node = node_of[a];

    node_of[a] = node_of[b];
    node_of[b] = node;
}

/* True if any swap was kept. */
static bool make_pass(struct search *search)
{
    uint32_t *node_of = search->run->node_of;
    uint32_t ranks = search->graph->vertices;
    bool gained = false;

    for (uint32_t a = 0; a < ranks; a++) {
        double own = rank_cost(search, a, a);

        for (uint32_t b = a + 1; b < ranks; b++) {
            if ((b - a) % RANKS_BETWEEN_CLOCKS == 1 &&
                ta_run_expired(search->run))
                return false;
            if (node_of[a] == node_of[b])
                continue;
            double before = own + rank_cost(search, b, a);

            swap_ranks(node_of, a, b);
            double moved = rank_cost(search, a, a);

            if (moved + rank_cost(search, b, a) < before * (1 - ROUNDING)) {
                own = moved;
                gained = true;
            } else {
                swap_ranks(node_of, a, b);
            }
        }
    }
    return gained;
}

static int make_table(struct search *search, struct ta_error *err)
{
    size_t pairs = (size_t)search->nodes * search->nodes;

    if (search->nodes > MOST_TABLED_NODES)
        return 0;
    search->table = ta_alloc(pairs, sizeof(double), err);
    for (size_t i = 0; search->table && i < pairs; i++)
        search->table[i] = -1;
    return search->table ? 0 : -1;
}

static int run_mpipp(struct ta_run *run, struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    double passes = UINT32_MAX;
    const struct ta_setting setting = {"passes", &passes, 1, UINT32_MAX, true};
    struct ta_random random = {run->options->seed};
    struct search search = {.run = run, .nodes = problem->allocation->nodes};
    int status = -1;

    if (ta_settings_read(run->options, &setting, 1, err))
        return -1;
    search.graph = ta_graph_from_traffic(problem->traffic, err);
    if (search.graph && !make_table(&search, err) &&
        !ta_bandwidths_init(&search.bandwidths, problem->allocation, err)) {
        uint32_t left = (uint32_t)passes;

        ta_random_shuffle(&random, run->node_of, problem->traffic->ranks);
        while (left > 0 && make_pass(&search))
            left--;
        status = 0;
    }
    ta_graph_destroy(search.graph);
    ta_bandwidths_clear(&search.bandwidths);
    free(search.table);
    return status;
}

const struct ta_algorithm ta_algorithm_mpipp = {
    "mpipp", "swap pairs of ranks from a random start (slow)", run_mpipp};
