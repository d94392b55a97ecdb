/* process.h - a child that can be abandoned. A read from a stalled file system
 * cannot be timed out, so children do all the file access before a launch. */
#ifndef TA_LAUNCH_PROCESS_H
#define TA_LAUNCH_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

#include "lib/base/error.h"

/* How long to wait for a child that should need no time at all. */
#define TA_PARTING_S 0.1

struct ta_process {
    pid_t id;   /* 0 if none runs */
    int socket; /* its other end is the child's descriptor 0 */
};

/* Run the program at argv[0] with the caller's environment and no output. */
int ta_process_start(struct ta_process *process, char *const argv[],
                     struct ta_error *err);

/* Fork, for calls of Slurm's that cannot be timed out. In the copy, id is 0 and
 * socket is its own end; it must leave with _exit(). */
int ta_process_fork(struct ta_process *process, struct ta_error *err);

/* Wait until the socket is readable or the deadline passes. True if `stop`,
 * which may be -1, polled readable first. */
bool ta_process_interrupted(const struct ta_process *process, int stop,
                            double deadline_s);

/* Close the socket, kill the child if asked, and reap it if it ends within
 * TA_PARTING_S. Accepts a process that did not start. */
void ta_process_end(struct ta_process *process, bool by_force);

#endif
