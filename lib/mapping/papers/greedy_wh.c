/* Algorithm 2 of Deveci et al. (2015): the tasks, those with most weighted
 * hops first, each take the first swap near their neighbours that gains. */
#include "lib/base/heap.h"
#include "lib/mapping/papers/common.h"
#include "lib/mapping/papers/greedy.h"

#define PAPER_MIN_GAIN 0.005
/* Weights are floats, so a smaller gain may be none. */
#define ROUNDING 1e-6

/* Task has just taken the node of `other`, and left its own to it. */
static void update_around(const struct ta_tasks *tasks, struct ta_heap *heap,
                          uint32_t task, uint32_t other)
{
    const struct ta_allocation *allocation = tasks->run->problem->allocation;
    const struct ta_graph *graph = tasks->graph;

    if (heap->place[task])
        ta_heap_set(heap, task, (float)ta_tasks_hops(tasks, task));
    for (size_t e = graph->first[task]; e < graph->first[task + 1]; e++) {
        uint32_t peer = graph->peer[e];
        uint32_t node = tasks->node_of[peer];

        if (peer == other || !heap->place[peer])
            continue;
        double farther =
            ta_allocation_distance(allocation, node, tasks->node_of[task]) -
            ta_allocation_distance(allocation, node, tasks->node_of[other]);

        ta_heap_set(heap, peer,
                    (float)(heap->entry[heap->place[peer] - 1].key +
                            graph->weight[e] * farther));
    }
}

static void try_swaps(struct ta_tasks *tasks, struct ta_heap *heap,
                      uint32_t task, uint32_t wanted)
{
    uint32_t count = ta_tasks_choose_swaps(tasks, task, wanted);
    double own = ta_tasks_hops(tasks, task);

    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = tasks->task_on[tasks->candidates[i].node];
        double before = own + ta_tasks_hops(tasks, other);

        ta_tasks_swap(tasks, task, other);
        if (ta_tasks_hops(tasks, task) + ta_tasks_hops(tasks, other) <
            before * (1 - ROUNDING)) {
            update_around(tasks, heap, task, other);
            update_around(tasks, heap, other, task);
            return;
        }
        ta_tasks_swap(tasks, task, other);
    }
}

static int refine_hops(struct ta_tasks *tasks, const struct ta_refinement *how,
                       struct ta_error *err)
{
    struct ta_heap heap;
    int status = ta_heap_init(&heap, tasks->count, err);
    double after = ta_tasks_total_hops(tasks);

    for (bool again = !status; again;) {
        double before = after;

        for (uint32_t t = 0; t < tasks->count; t++)
            ta_heap_set(&heap, t, (float)ta_tasks_hops(tasks, t));
        while (heap.count > 0 && !ta_run_expired(tasks->run))
            try_swaps(tasks, &heap, ta_heap_pop(&heap), how->candidates);
        after = ta_tasks_total_hops(tasks);
        again = heap.count == 0 && after < before * (1 - how->min_gain);
    }
    ta_heap_clear(&heap);
    return status;
}

static int run_greedy_wh(struct ta_run *run, struct ta_error *err)
{
    return ta_greedy_run(run,
                         (struct ta_refinement){refine_hops, PAPER_MIN_GAIN,
                                                TA_PAPER_CANDIDATES},
                         err);
}

const struct ta_algorithm ta_algorithm_greedy_wh = {
    "greedy-wh", "greedy, then swaps that lower the weighted hops",
    run_greedy_wh};
