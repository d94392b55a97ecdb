/* report_step.h - the problem, the order and the times of a step that ran. */
#ifndef TA_TOOL_REPORT_STEP_H
#define TA_TOOL_REPORT_STEP_H

#include "lib/history/runs.h"
#include "lib/replay/timings.h"
#include "tools/common/mapping.h"

/* Start from all zeros. */
struct report_step {
    struct ta_step_record record;
    struct ta_past past;
    struct ta_numbers order; /* empty if it was offered none but block */
    const char *title;       /* for a profile that has no name; or NULL */
    struct ta_buffer story;  /* how it ran */
    struct ta_buffer counts;
    char recording[PATH_MAX];
};

/* These two print their own errors, and give an exit status. */

/* Fill in the options that the user left out. They borrow from step. */
int report_step_load(struct report_step *step, const char *operand,
                     struct problem_args *problem,
                     struct mapping_args *mapping);

/* The times of its trial, if it has one. */
int report_step_timings(const struct report_step *step,
                        struct ta_timings *timings);

void report_step_clear(struct report_step *step);

#endif
