/* topology.h - the last good description of the machine, and its renewal.
 * A worker reads and checks it; mapd holds only the text, for other workers. */
#ifndef MAPD_TOPOLOGY_H
#define MAPD_TOPOLOGY_H

#include <sys/stat.h>

#include "mapd/process.h"

struct site {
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

void site_init(struct site *site, const struct settings *settings);
void site_clear(struct site *site);

/* Start a survey if what is known may be out of date. */
void site_renew(struct site *site);

/* Start one now, in place of any that is under way. */
void site_survey(struct site *site);

/* Until when a request that ends at deadline_s should wait for the survey; 0
 * if there is none. */
double site_patience_s(const struct site *site, double deadline_s);

void site_watch(struct site *site, struct waits *waits);
void site_step(struct site *site);

/* Fill the fields of task that bear on the answer. They point into site and
 * into topology. */
void site_describe(const struct site *site, const char *partition,
                   char topology[TA_MAX_NAME_BYTES + 1], struct task *task);

#endif
