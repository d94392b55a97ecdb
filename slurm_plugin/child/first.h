/* first.h - a job keeps the first answer that it got for a step, be that an
 * order or a refusal.
 *
 * It is kept twice. The copy under /tmp of srun's node outlasts a stalled or
 * full home, and has the last word. The one in the home serves the job's sruns
 * on other nodes, and is never waited for long. */
#ifndef TA_CHILD_FIRST_H
#define TA_CHILD_FIRST_H

#include "slurm_plugin/child/shelf.h"

#define FIRST_MAX_NOTES 16

struct first {
    const struct ta_request *request;
    struct shelf local;
    struct shelf home; /* its path is "" once it has stalled */
    double deadline_s;
    struct ta_answer answer;
    const char *notes[FIRST_MAX_NOTES];
    struct ta_error remark;
};

/* request must outlive first. */
void first_init(struct first *first, const struct ta_request *request);
void first_clear(struct first *first);

/* The answer that the job has for this step, or NULL. */
const struct ta_answer *first_recall(struct first *first);

/* Offer a fresh answer, and get the one that holds: another srun may have been
 * quicker. An order that cannot be kept anywhere becomes a refusal. */
const struct ta_answer *first_settle(struct first *first,
                                     const struct ta_answer *fresh);

/* Remove what ended jobs have left. This may stall. */
void first_sweep(const struct first *first);

#endif
