/* step_query.h - which of the user's step records an operand means. */
#ifndef TA_TOOL_STEP_QUERY_H
#define TA_TOOL_STEP_QUERY_H

#include <limits.h>

#include "lib/history/steps.h"

struct step_list {
    char home[PATH_MAX];
    struct ta_step_entry *entries; /* by step and component; free() them */
    size_t count;
};

/* text is JOB[_TASK][.STEP], or NULL for the latest step. This prints its own
 * errors and gives an exit status. After a success there is an entry. */
int step_query(const char *text, struct step_list *list);

/* Warn if the step's profile, which spec names, is gone or has changed. */
void step_check_profile(const struct ta_step_record *record, const char *spec);

#endif
