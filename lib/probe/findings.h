/* findings.h - what probe found, as a machine file or as JSON. */
#ifndef TA_PROBE_FINDINGS_H
#define TA_PROBE_FINDINGS_H

#include "lib/base/buffer.h"
#include "lib/probe/survey.h"
#include "lib/text/json.h"

/* Everything is borrowed. Bandwidths are bytes a second. */
struct ta_findings {
    const char *const *names; /* of the nodes */
    const struct ta_survey *survey;
    const struct ta_levels *levels;
    /* What left each group when all its nodes sent at once. */
    double *uplink[TA_SURVEY_MAX_LEVELS];
    double within_bandwidth; /* inside a node; 0 if it was not measured */
    double within_latency_s;
};

/* A tree with a switch for each group. A node's link gets the best bandwidth
 * that the node reached. Every node must be in a sample. */
int ta_findings_yaml(const struct ta_findings *findings, struct ta_buffer *out,
                     struct ta_error *err);

void ta_findings_json(const struct ta_findings *findings, struct ta_json *json);

#endif
