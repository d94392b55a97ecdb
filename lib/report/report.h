/* report.h - what a placement does, as a web page and as SVG figures. */
#ifndef TA_REPORT_REPORT_H
#define TA_REPORT_REPORT_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/cost/bound.h"
#include "lib/history/runs.h"
#include "lib/machine/time_model.h"
#include "lib/mapping/compare.h"
#include "lib/replay/timings.h"
#include "lib/text/json.h"

/* Everything is borrowed. Strings may hold any bytes. */
struct ta_report {
    const char *profile;
    const char *machine;
    const char *baseline; /* what to call the initial placement */
    const char *method;   /* and the new one */
    bool thorough; /* it comes from auto's whole search, so speaks for others */
    const struct ta_warnings *assumptions; /* about the machine; may be NULL */
    const char *const *node_names;
    const struct ta_problem *problem;
    const uint32_t *node_of;
    const struct ta_metrics *before;
    const struct ta_metrics *after;
    struct ta_score score_before;
    struct ta_score score_after;
    struct ta_bound bound;
    double mpi_share;                       /* of the recorded run, or 0 */
    const struct ta_time_model *time_model; /* may be NULL */
    size_t method_count;
    const struct ta_method *methods;
    const struct ta_timings *timings; /* judged; may be NULL */
    /* For a step that really ran: a sentence on how, and what else is known.
     * The timings are then those of past->trial. */
    const char *step;
    const struct ta_past *past;
};

/* Append one page that needs no other file. Its size does not grow with the
 * job's. */
int ta_report_html(const struct ta_report *report, struct ta_buffer *out,
                   struct ta_error *err);

/* Append one figure as an SVG file. A wrong name is TA_EINPUT and lists the
 * rest; with a NULL report, that is all it checks. */
int ta_report_figure(const struct ta_report *report, const char *name,
                     struct ta_buffer *out, struct ta_error *err);

void ta_report_json(const struct ta_report *report, struct ta_json *json);

#endif
