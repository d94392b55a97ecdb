/* process.h - a worker process and the socket to it. */
#ifndef TA_MAPD_PROCESS_H
#define TA_MAPD_PROCESS_H

#include <sys/types.h>

#include "mapd/settings.h"
#include "mapd/stream.h"
#include "mapd/task.h"

struct process {
    pid_t pid; /* 0 when there is none */
    struct stream stream;
    double kill_s; /* when process_ended() will send SIGKILL */
    bool killed;
    int exit_status; /* as from waitpid() */
};

enum process_role {
    PROCESS_MAP,
    PROCESS_BACKGROUND, /* the same, but last in line for CPUs and memory */
    PROCESS_SURVEY,
};

struct process process_none(void);

/* Start a worker with only these descriptors: files[i] becomes
 * WORKER_PROFILE + i, and -1 is /dev/null. */
int process_start(struct process *process, const struct worker_settings *worker,
                  enum process_role role,
                  const int files[WORKER_FDS - WORKER_PROFILE], double kill_s,
                  struct ta_error *err);

void process_watch(struct process *process, struct waits *waits);

/* Send what is queued, enforce kill_s, and reap. After true, what the worker
 * wrote can still be read, until process_stop(). */
bool process_ended(struct process *process);

/* Say how it ended. */
void process_describe(const struct process *process, struct ta_error *err);

/* Kill and reap it if it still runs, and close the socket. */
void process_stop(struct process *process);

#endif
