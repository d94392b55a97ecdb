/* srun.h - run srun with the plugin's self-test on, and read what it says. */
#ifndef TA_DOCTOR_SRUN_H
#define TA_DOCTOR_SRUN_H

#include "lib/base/program.h"
#include "lib/base/span.h"

/* As this node's srun reports them. All are "" if it has no plugin. */
struct plugin_settings {
    char version[32];
    char release[32];
    char trusted[8];
    char hook[8];
    char socket[256];
    char daemon_user[256];
    char fault[512];
};

/* argv starts with "srun". */
int srun_run(const char *const *argv, double limit_s,
             struct ta_program_result *result, struct ta_error *err);

struct plugin_settings srun_settings(const struct ta_program_result *result);

/* The first line on stderr that holds `part`, other than a setting; or "". */
struct ta_span srun_line(const struct ta_program_result *result,
                         const char *part);

#endif
