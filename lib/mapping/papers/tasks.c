#include "lib/mapping/papers/tasks.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/mapping/papers/common.h"
#include "lib/mapping/partition.h"

#define PARTS_OF_A_HOP 16
#define UNDER_ONE_SWITCH (2 * PARTS_OF_A_HOP)
#define MOST_DISTANCES (96U << 20)

static int partition(struct ta_tasks *tasks, struct ta_error *err)
{
    struct ta_run *run = tasks->run;
    struct ta_graph *ranks = ta_graph_from_traffic(run->problem->traffic, err);

    if (ranks &&
        !ta_partition(ranks, run->slots, tasks->count, run->options->seed,
                      run->options->deadline_s, tasks->task_of, err))
        tasks->graph = ta_graph_fold(ranks, tasks->task_of, tasks->count, err);
    ta_graph_destroy(ranks);
    ta_run_expired(run);
    return tasks->graph ? 0 : -1;
}

int ta_tasks_init(struct ta_tasks *tasks, struct ta_run *run,
                  struct ta_error *err)
{
    uint32_t count = run->problem->allocation->nodes;
    uint32_t rows =
        count < MOST_DISTANCES / count ? count : MOST_DISTANCES / count;

    *tasks = (struct ta_tasks){
        .run = run,
        .count = count,
        .task_of =
            ta_alloc(run->problem->traffic->ranks, sizeof(uint32_t), err),
        .node_of = ta_indices_create(count, err),
        .task_on = ta_indices_create(count, err),
        .candidates = ta_alloc(count, sizeof(struct ta_candidate), err),
        .distances = ta_alloc((size_t)rows * count, sizeof(uint16_t), err),
        .row_node = ta_alloc(rows, sizeof(uint32_t), err),
        .rows = rows,
    };
    if (tasks->task_of && tasks->node_of && tasks->task_on &&
        tasks->candidates && tasks->distances && tasks->row_node &&
        !partition(tasks, err))
        return 0;
    ta_tasks_clear(tasks);
    return -1;
}

void ta_tasks_clear(struct ta_tasks *tasks)
{
    free(tasks->task_of);
    ta_graph_destroy(tasks->graph);
    free(tasks->node_of);
    free(tasks->task_on);
    free(tasks->candidates);
    free(tasks->distances);
    free(tasks->row_node);
    *tasks = (struct ta_tasks){0};
}

void ta_tasks_place(struct ta_tasks *tasks, uint32_t task, uint32_t node)
{
    tasks->node_of[task] = node;
    tasks->task_on[node] = task;
}

void ta_tasks_swap(struct ta_tasks *tasks, uint32_t a, uint32_t b)
{
    uint32_t node = tasks->node_of[a];

    ta_tasks_place(tasks, a, tasks->node_of[b]);
    ta_tasks_place(tasks, b, node);
}

double ta_tasks_hops(const struct ta_tasks *tasks, uint32_t task)
{
    const struct ta_allocation *allocation = tasks->run->problem->allocation;
    const struct ta_graph *graph = tasks->graph;
    double hops = 0;

    for (size_t e = graph->first[task]; e < graph->first[task + 1]; e++)
        hops += graph->weight[e] *
                ta_allocation_distance(allocation, tasks->node_of[task],
                                       tasks->node_of[graph->peer[e]]);
    return hops;
}

double ta_tasks_total_hops(const struct ta_tasks *tasks)
{
    double hops = 0;

    for (uint32_t t = 0; t < tasks->count; t++)
        hops += ta_tasks_hops(tasks, t);
    return hops / 2;
}

const uint16_t *ta_tasks_distances(struct ta_tasks *tasks, uint32_t node)
{
    const struct ta_allocation *allocation = tasks->run->problem->allocation;
    uint32_t index = node % tasks->rows;
    uint16_t *row = tasks->distances + (size_t)index * tasks->count;

    if (tasks->row_node[index] == node + 1)
        return row;
    for (uint32_t n = 0; n < tasks->count; n++) {
        double parts =
            PARTS_OF_A_HOP * ta_allocation_distance(allocation, node, n) + 0.5;

        row[n] = parts < UINT16_MAX ? (uint16_t)parts : UINT16_MAX;
    }
    tasks->row_node[index] = node + 1;
    return row;
}

static void survey(struct ta_tasks *tasks, uint32_t task, uint32_t count)
{
    const struct ta_graph *graph = tasks->graph;
    struct ta_candidate *candidates = tasks->candidates;

    for (uint32_t i = 0; i < count; i++)
        candidates[i] =
            (struct ta_candidate){candidates[i].node, UINT32_MAX, 0};
    for (size_t e = graph->first[task]; e < graph->first[task + 1]; e++) {
        uint32_t source = tasks->node_of[graph->peer[e]];
        double weight = graph->weight[e];

        if (source == TA_UNPLACED)
            continue;
        /* A hub may ask for every row, which takes long on many nodes. */
        if (tasks->row_node[source % tasks->rows] != source + 1 &&
            ta_run_expired(tasks->run))
            return;
        const uint16_t *row = ta_tasks_distances(tasks, source);

        for (uint32_t i = 0; i < count; i++) {
            uint32_t distance = row[candidates[i].node];

            candidates[i].level =
                distance < candidates[i].level ? distance : candidates[i].level;
            candidates[i].cost += weight * distance;
        }
    }
}

static bool comes_before(struct ta_candidate a, struct ta_candidate b)
{
    return a.level < b.level || (a.level == b.level && a.cost < b.cost);
}

uint32_t ta_tasks_choose(struct ta_tasks *tasks, uint32_t task, uint32_t count,
                         uint32_t wanted)
{
    struct ta_candidate *candidates = tasks->candidates;
    uint32_t kept = 0;

    survey(tasks, task, count);
    for (uint32_t i = 0; i < count; i++) {
        struct ta_candidate next = candidates[i];

        /* The search is over switches, so it finds a switch's nodes at once. */
        if (next.level < UNDER_ONE_SWITCH)
            next.level = UNDER_ONE_SWITCH;
        if (kept < wanted)
            kept++;
        else if (!comes_before(next, candidates[kept - 1]))
            continue;
        uint32_t at = kept - 1;

        for (; at > 0 && comes_before(next, candidates[at - 1]); at--)
            candidates[at] = candidates[at - 1];
        candidates[at] = next;
    }
    return kept;
}

uint32_t ta_tasks_choose_swaps(struct ta_tasks *tasks, uint32_t task,
                               uint32_t wanted)
{
    const uint32_t *slots = tasks->run->slots;
    uint32_t count = 0;

    for (uint32_t n = 0; n < tasks->count; n++)
        if (slots[n] == slots[task] && n != tasks->node_of[task])
            tasks->candidates[count++].node = n;
    return ta_tasks_choose(tasks, task, count, wanted);
}
