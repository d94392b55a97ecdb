/* Algorithm 1 of Venkatesan, Anand, Gabriel and Subhlok, "Optimized process
 * placement for collective I/O operations" (2013). The sets of the
 * architecture are the nodes. */
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/heap.h"
#include "lib/graph/graph.h"
#include "lib/graph/groups.h"
#include "lib/mapping/papers/common.h"
#include "lib/mapping/settings.h"

#define PAPER_THRESHOLD 0.1
#define NO_SET UINT32_MAX

struct sets {
    const struct ta_graph *graph;
    float least; /* weights below this are ignored */
    uint32_t *set_of;
    uint32_t count;
    /* Once merged, set s is rank[first[s]] up to rank[first[s + 1]]. */
    uint32_t *rank;
    uint32_t *first;
};

static float least_weight(const struct ta_graph *graph, double threshold)
{
    float most = 0;

    for (size_t e = 0; e < graph->first[graph->vertices]; e++)
        most = graph->weight[e] > most ? graph->weight[e] : most;
    return (float)(most * threshold);
}

/* Phase I: each rank that is still free gathers its heavy peers. */
static void make_sets(struct sets *sets)
{
    const struct ta_graph *graph = sets->graph;

    for (uint32_t r = 0; r < graph->vertices; r++)
        sets->set_of[r] = NO_SET;
    for (uint32_t r = 0; r < graph->vertices; r++) {
        if (sets->set_of[r] != NO_SET)
            continue;
        for (size_t e = graph->first[r]; e < graph->first[r + 1]; e++)
            if (graph->weight[e] >= sets->least &&
                sets->set_of[graph->peer[e]] == NO_SET)
                sets->set_of[graph->peer[e]] = sets->count;
        sets->set_of[r] = sets->count++;
    }
}

struct merger {
    struct ta_groups initial;
    bool *reached;
    uint32_t *stack;
    uint32_t end; /* of the ranks written */
};

/* Depth first, so that a fragment cut from the result hangs together. */
static void absorb(struct sets *sets, struct merger *merger, uint32_t start)
{
    const struct ta_graph *graph = sets->graph;
    const struct ta_groups *initial = &merger->initial;
    uint32_t depth = 0;

    merger->stack[depth++] = start;
    merger->reached[start] = true;
    while (depth > 0) {
        uint32_t set = merger->stack[--depth];

        for (uint32_t i = initial->first[set]; i < initial->first[set + 1];
             i++) {
            uint32_t r = initial->member[i];

            sets->rank[merger->end++] = r;
            for (size_t e = graph->first[r]; e < graph->first[r + 1]; e++) {
                uint32_t other = sets->set_of[graph->peer[e]];

                if (graph->weight[e] >= sets->least &&
                    !merger->reached[other]) {
                    merger->reached[other] = true;
                    merger->stack[depth++] = other;
                }
            }
        }
    }
}

/* Phase II: sets interleave while any heavy pair spans them. */
static int merge_sets(struct sets *sets, struct ta_error *err)
{
    uint32_t initial = sets->count;
    struct merger merger = {.reached = ta_alloc(initial, sizeof(bool), err),
                            .stack = ta_alloc(initial, sizeof(uint32_t), err)};
    int status = merger.reached && merger.stack
                     ? ta_groups_init(&merger.initial, sets->set_of,
                                      sets->graph->vertices, initial, err)
                     : -1;

    sets->count = 0;
    for (uint32_t s = 0; !status && s < initial; s++) {
        if (!merger.reached[s]) {
            absorb(sets, &merger, s);
            sets->first[++sets->count] = merger.end;
        }
    }
    ta_groups_clear(&merger.initial);
    free(merger.reached);
    free(merger.stack);
    return status;
}

/* Phase III: the largest set goes to the node with most room, and what is left
 * of either waits its turn again. Floats hold any count of ranks exactly. */
static void match_sets(struct ta_run *run, const struct sets *sets,
                       struct ta_heap *waiting, struct ta_heap *nodes)
{
    for (uint32_t s = 0; s < sets->count; s++)
        ta_heap_set(waiting, s, (float)(sets->first[s + 1] - sets->first[s]));
    for (uint32_t n = 0; n < run->problem->allocation->nodes; n++)
        ta_heap_set(nodes, n, (float)run->slots[n]);
    while (waiting->count > 0) {
        uint32_t left = (uint32_t)waiting->entry[0].key;
        uint32_t room = (uint32_t)nodes->entry[0].key;
        uint32_t set = ta_heap_pop(waiting);
        uint32_t node = ta_heap_pop(nodes);

        for (; left > 0 && room > 0; left--, room--)
            run->node_of[sets->rank[sets->first[set + 1] - left]] = node;
        if (left > 0)
            ta_heap_set(waiting, set, (float)left);
        if (room > 0)
            ta_heap_set(nodes, node, (float)room);
    }
}

static int run_setmatch(struct ta_run *run, struct ta_error *err)
{
    double threshold = PAPER_THRESHOLD;
    const struct ta_setting setting = {"threshold", &threshold, 0, 1, false};

    if (ta_settings_read(run->options, &setting, 1, err))
        return -1;
    if (ta_run_expired(run))
        return 0;
    uint32_t ranks = run->problem->traffic->ranks;
    struct ta_graph *graph = ta_graph_from_traffic(run->problem->traffic, err);
    struct sets sets = {.graph = graph,
                        .set_of = ta_alloc(ranks, sizeof(uint32_t), err),
                        .rank = ta_alloc(ranks, sizeof(uint32_t), err),
                        .first = ta_alloc(ranks + 1, sizeof(uint32_t), err)};
    struct ta_heap waiting = {0};
    struct ta_heap nodes = {0};
    int status = -1;

    if (graph && sets.set_of && sets.rank && sets.first &&
        !ta_heap_init(&waiting, ranks, err) &&
        !ta_heap_init(&nodes, run->problem->allocation->nodes, err)) {
        sets.least = least_weight(graph, threshold);
        make_sets(&sets);
        status = merge_sets(&sets, err);
    }
    if (!status)
        match_sets(run, &sets, &waiting, &nodes);
    ta_heap_clear(&waiting);
    ta_heap_clear(&nodes);
    ta_graph_destroy(graph);
    free(sets.set_of);
    free(sets.rank);
    free(sets.first);
    return status;
}

const struct ta_algorithm ta_algorithm_setmatch = {
    "setmatch", "match sets of heavily linked ranks to nodes, largest first",
    run_setmatch};
