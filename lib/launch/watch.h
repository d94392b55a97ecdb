/* watch.h - a front end's part in learning: the recorder goes into the tasks,
 * and the child hears of the run's end. Both do nothing for an answer with no
 * `watch`, and neither can fail a job. */
#ifndef TA_LAUNCH_WATCH_H
#define TA_LAUNCH_WATCH_H

#include <stdbool.h>

#include "lib/base/environment.h"

/* Start from all zeros. */
struct ta_watch_run {
    char *folder;
    double start_s;
    bool applied;
};

/* Just before the launch, with the answer's `watch` and the verdict. */
void ta_watch_begin(struct ta_watch_run *run, const char *folder, bool applied);

/* Put the recorder into an environment of tasks, if this node has it and the
 * run needs it. folder may be NULL. */
void ta_watch_switch_on(const struct ta_environment *environment,
                        const char *folder);

/* Once the launcher has ended. It waits a little for the run to be settled, so
 * that the next one finds it, and then leaves the child to go on alone. */
void ta_watch_end(struct ta_watch_run *run, int status);

#endif
