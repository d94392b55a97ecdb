/* pace.h - keep a worker in the background from slowing a job on its node.
 *
 * A nice value counts only within a cgroup, and a job's weight is spread over
 * all its CPUs, so one nice thread can take a whole CPU from it. A worker that
 * gets much of a CPU while others want them all is therefore stopped, until one
 * is free. */
#ifndef TA_MAPD_PACE_H
#define TA_MAPD_PACE_H

#include <stdbool.h>
#include <sys/types.h>

/* Start from all zeros, for each worker. */
struct pace {
    double next_s; /* when to call pace_step() again */
    double cpu_s;  /* the worker's, at the last look */
    bool stopped;
};

/* pid leads the worker's process group. */
void pace_step(struct pace *pace, pid_t pid);

#endif
