/* Algorithm 1 of Deveci et al. (2015): the task most connected to those
 * already placed takes the best of the empty nodes nearest to its neighbours.
 */
#include "lib/mapping/papers/greedy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/limits.h"
#include "lib/mapping/papers/common.h"
#include "lib/mapping/settings.h"

#define BOTH_SEED_COUNTS (-1)
/* A count of ranks is rare if at most one node in this many has it. */
#define RARE_ONE_IN 16

struct growth {
    struct ta_tasks *tasks;
    double *volume;     /* that each task sends and receives */
    bool *rare;         /* tasks with few nodes to choose from go first */
    double *connection; /* each task's volume with the placed ones */
    uint16_t *gap;      /* each node's distance from the nearest one in use */
    uint32_t *queue;
    double *key;
};

static int growth_init(struct growth *growth, struct ta_tasks *tasks,
                       struct ta_error *err)
{
    const struct ta_graph *graph = tasks->graph;
    const uint32_t *slots = tasks->run->slots;
    uint32_t count = tasks->count;
    uint32_t *nodes_with = ta_alloc(
        (size_t)tasks->run->problem->traffic->ranks + 1, sizeof(uint32_t), err);

    *growth = (struct growth){
        .tasks = tasks,
        .volume = ta_alloc(count, sizeof(double), err),
        .rare = ta_alloc(count, sizeof(bool), err),
        .connection = ta_alloc(count, sizeof(double), err),
        .gap = ta_alloc(count, sizeof(uint16_t), err),
        .queue = ta_alloc(count, sizeof(uint32_t), err),
        .key = ta_alloc(count, sizeof(double), err),
    };
    if (!nodes_with || !growth->volume || !growth->rare ||
        !growth->connection || !growth->gap || !growth->queue || !growth->key) {
        free(nodes_with);
        return -1;
    }
    for (uint32_t t = 0; t < count; t++)
        nodes_with[slots[t]]++;
    for (uint32_t t = 0; t < count; t++) {
        growth->rare[t] = nodes_with[slots[t]] <= 1 + (count - 1) / RARE_ONE_IN;
        for (size_t e = graph->first[t]; e < graph->first[t + 1]; e++)
            growth->volume[t] += graph->weight[e];
    }
    free(nodes_with);
    return 0;
}

static void growth_clear(struct growth *growth)
{
    free(growth->volume);
    free(growth->rare);
    free(growth->connection);
    free(growth->gap);
    free(growth->queue);
    free(growth->key);
}

/* Each task's number of edges from a placed one, or infinity. */
static const double *find_levels(struct growth *growth)
{
    const struct ta_tasks *tasks = growth->tasks;
    const struct ta_graph *graph = tasks->graph;
    double *level = growth->key;
    uint32_t end = 0;

    for (uint32_t t = 0; t < tasks->count; t++) {
        level[t] = tasks->node_of[t] == TA_UNPLACED ? HUGE_VAL : 0;
        if (level[t] == 0)
            growth->queue[end++] = t;
    }
    for (uint32_t i = 0; i < end; i++) {
        uint32_t t = growth->queue[i];

        for (size_t e = graph->first[t]; e < graph->first[t + 1]; e++) {
            if (isinf(level[graph->peer[e]])) {
                level[graph->peer[e]] = level[t] + 1;
                growth->queue[end++] = graph->peer[e];
            }
        }
    }
    return level;
}

static bool goes_first(const struct growth *growth, const double *merit,
                       uint32_t a, uint32_t b)
{
    if (growth->rare[a] != growth->rare[b])
        return growth->rare[a];
    if (merit[a] != merit[b])
        return merit[a] > merit[b];
    return growth->volume[a] > growth->volume[b];
}

/* Finding its node looks at every node, so a heap would save little here. */
static uint32_t next_task(const struct growth *growth, const double *merit)
{
    uint32_t best = TA_UNPLACED;

    for (uint32_t t = 0; t < growth->tasks->count; t++)
        if (growth->tasks->node_of[t] == TA_UNPLACED &&
            (best == TA_UNPLACED || goes_first(growth, merit, t, best)))
            best = t;
    return best;
}

static uint32_t best_node(struct growth *growth, uint32_t task)
{
    struct ta_tasks *tasks = growth->tasks;
    const uint32_t *slots = tasks->run->slots;
    uint32_t farthest = TA_UNPLACED;
    uint32_t count = 0;

    for (uint32_t n = 0; n < tasks->count; n++) {
        if (tasks->task_on[n] != TA_UNPLACED || slots[n] != slots[task])
            continue;
        tasks->candidates[count++].node = n;
        if (farthest == TA_UNPLACED || growth->gap[n] > growth->gap[farthest])
            farthest = n;
    }
    if (growth->connection[task] == 0)
        return farthest;
    ta_tasks_choose(tasks, task, count, 1);
    return tasks->candidates[0].node;
}

static void place(struct growth *growth, uint32_t task)
{
    struct ta_tasks *tasks = growth->tasks;
    const struct ta_graph *graph = tasks->graph;
    uint32_t node = best_node(growth, task);
    const uint16_t *row = ta_tasks_distances(tasks, node);

    ta_tasks_place(tasks, task, node);
    for (uint32_t n = 0; n < tasks->count; n++)
        growth->gap[n] = row[n] < growth->gap[n] ? row[n] : growth->gap[n];
    for (size_t e = graph->first[task]; e < graph->first[task + 1]; e++)
        growth->connection[graph->peer[e]] += graph->weight[e];
}

/* The first task is the one with most traffic; `seeds` more are each as far as
 * can be from those before. False if the deadline left some unplaced. */
static bool grow(struct growth *growth, uint32_t seeds)
{
    struct ta_tasks *tasks = growth->tasks;

    for (uint32_t t = 0; t < tasks->count; t++) {
        tasks->node_of[t] = tasks->task_on[t] = TA_UNPLACED;
        growth->connection[t] = 0;
        growth->gap[t] = UINT16_MAX;
    }
    for (uint32_t placed = 0; placed < tasks->count; placed++) {
        if (ta_run_expired(tasks->run))
            return false;
        place(growth, next_task(growth, placed > 0 && placed <= seeds
                                            ? find_levels(growth)
                                            : growth->connection));
    }
    return true;
}

/* Keep the best growth that ends in time, or else the partition's own order. */
static int grow_best(struct ta_tasks *tasks, uint32_t least_seeds,
                     uint32_t most_seeds, struct ta_error *err)
{
    struct growth growth = {0};
    uint32_t *best = ta_indices_create(tasks->count, err);
    double least = HUGE_VAL;
    int status = best ? growth_init(&growth, tasks, err) : -1;

    for (uint32_t seeds = least_seeds;
         !status && seeds <= most_seeds && grow(&growth, seeds); seeds++) {
        double hops = ta_tasks_total_hops(tasks);

        if (hops < least) {
            least = hops;
            memcpy(best, tasks->node_of, tasks->count * sizeof(*best));
        }
    }
    for (uint32_t t = 0; !status && t < tasks->count; t++)
        ta_tasks_place(tasks, t, best[t]);
    growth_clear(&growth);
    free(best);
    return status;
}

int ta_greedy_run(struct ta_run *run, struct ta_refinement how,
                  struct ta_error *err)
{
    double seeds = BOTH_SEED_COUNTS;
    double candidates = how.candidates;
    const struct ta_setting settings[] = {
        {"nbfs", &seeds, 0, TA_MAX_NODES, true},
        {"candidates", &candidates, 1, TA_MAX_NODES, true},
        {"min-gain", &how.min_gain, 0, 1, false},
    };
    size_t offered = 1 + (how.refine != NULL) + (how.min_gain > 0);
    struct ta_tasks tasks;

    if (ta_settings_read(run->options, settings, offered, err) ||
        ta_tasks_init(&tasks, run, err))
        return -1;
    how.candidates = (uint32_t)candidates;
    int status = seeds == BOTH_SEED_COUNTS
                     ? grow_best(&tasks, 0, 1, err)
                     : grow_best(&tasks, (uint32_t)seeds, (uint32_t)seeds, err);

    if (!status && how.refine && !ta_run_expired(run))
        status = how.refine(&tasks, &how, err);
    for (uint32_t r = 0; !status && r < run->problem->traffic->ranks; r++)
        run->node_of[r] = tasks.node_of[tasks.task_of[r]];
    ta_tasks_clear(&tasks);
    return status;
}

static int run_greedy(struct ta_run *run, struct ta_error *err)
{
    return ta_greedy_run(run, (struct ta_refinement){0}, err);
}

const struct ta_algorithm ta_algorithm_greedy = {
    "greedy", "partition into nodes, then grow a mapping from the busiest part",
    run_greedy};
