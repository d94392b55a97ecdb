/* verdict.h - is the new placement worth using? */
#ifndef TA_REPORT_VERDICT_H
#define TA_REPORT_VERDICT_H

#include "lib/report/report.h"

struct ta_report_verdict {
    const char *key; /* "gain", "none", "mixed" or "loss" */
    const char *headline;
    bool measured; /* else it is the model's */
    char detail[1024];
};

/* The times before and after by the machine's fitted model. False if it has
 * none, or if the model is so far from its runs that a time is not above 0. */
bool ta_report_fitted(const struct ta_report *report, double seconds[2]);

/* A measurement of the report's own two placements overrules the model. */
struct ta_report_verdict ta_report_judge(const struct ta_report *report);

#endif
