/* tasks.h - the ranks partitioned into one task for each node.
 * Deveci, Kaya, Ucar and Catalyurek, "Fast and high quality topology-aware
 * task mapping" (2015), map and refine at this level. */
#ifndef TA_MAPPING_PAPERS_TASKS_H
#define TA_MAPPING_PAPERS_TASKS_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/graph/graph.h"
#include "lib/mapping/algorithm.h"

#define TA_UNPLACED UINT32_MAX

/* A node that a task might take. */
struct ta_candidate {
    uint32_t node;
    /* Its distance from the nearest of the task's placed neighbours: the level
     * at which a breadth-first search from their nodes would find it. */
    uint32_t level;
    double cost; /* in proportion to the task's weighted hops there */
};

/* Task t has as many ranks as node t, and may take any node with that count. */
struct ta_tasks {
    struct ta_run *run;
    uint32_t count;
    uint32_t *task_of; /* each rank's */
    struct ta_graph *graph;
    uint32_t *node_of;               /* each task's, or TA_UNPLACED */
    uint32_t *task_on;               /* each node's, or TA_UNPLACED */
    struct ta_candidate *candidates; /* room for every node */
    /* Node n's distances are in row n % rows, if row_node there is n + 1. */
    uint16_t *distances;
    uint32_t *row_node;
    uint32_t rows;
};

/* Partition with exact balance, and put task t on node t. */
int ta_tasks_init(struct ta_tasks *tasks, struct ta_run *run,
                  struct ta_error *err);
/* Accepts one that is all zeros. */
void ta_tasks_clear(struct ta_tasks *tasks);

void ta_tasks_place(struct ta_tasks *tasks, uint32_t task, uint32_t node);
void ta_tasks_swap(struct ta_tasks *tasks, uint32_t a, uint32_t b);

/* The weighted hops of all that the task sends and receives. */
double ta_tasks_hops(const struct ta_tasks *tasks, uint32_t task);
double ta_tasks_total_hops(const struct ta_tasks *tasks);

/* From node to every node, in small parts of a hop. Valid until the next call
 * of this or of the two below. */
const uint16_t *ta_tasks_distances(struct ta_tasks *tasks, uint32_t node);

/* Given the nodes of the first `count` candidates, bring the `wanted` with the
 * lowest level, and then cost, to the front. Returns how many there are. */
uint32_t ta_tasks_choose(struct ta_tasks *tasks, uint32_t task, uint32_t count,
                         uint32_t wanted);

/* The same among all other nodes that the task may take. */
uint32_t ta_tasks_choose_swaps(struct ta_tasks *tasks, uint32_t task,
                               uint32_t wanted);

#endif
