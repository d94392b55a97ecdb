/* topology.h - the last good description of the machine, and its renewal.
 * A worker reads and checks it; mapd holds only the text, for other workers. */
#ifndef MAPD_TOPOLOGY_H
#define MAPD_TOPOLOGY_H

#include <sys/stat.h>

#include "mapd/process.h"

struct topology {
    const struct settings *settings;
    bool known;              /* some survey has succeeded */
    int text;                /* a sealed file in memory, or -1 */
    struct survey survey;    /* the last good one */
    struct ta_error failure; /* of the last survey; its code is TA_OK if none */
    double stale_s;
    struct stat file; /* of the machine file, when it was last read */

    /* A survey under way. */
    struct process process;
    double started_s;
    int next_text;
};

void topology_init(struct topology *topology, const struct settings *settings);
void topology_clear(struct topology *topology);

/* Start a survey if what is known may be out of date. */
void topology_renew(struct topology *topology);

/* Start one now, in place of any that is under way. */
void topology_survey(struct topology *topology);

/* Until when a request that ends at deadline_s should wait for the survey; 0
 * if there is none. */
double topology_patience_s(const struct topology *topology, double deadline_s);

void topology_watch(struct topology *topology, struct waits *waits);
void topology_step(struct topology *topology);

/* Fill the fields of task that bear on the answer. They point into topology and
 * into name. */
void topology_describe(const struct topology *topology, const char *partition,
                       char name[TA_MAX_NAME_BYTES + 1], struct task *task);

#endif
