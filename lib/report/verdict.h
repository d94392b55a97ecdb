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

/* A measurement of the report's own method overrules the model. */
struct ta_report_verdict ta_report_judge(const struct ta_report *report);

#endif
