/* measures.h - a placement's metrics, as score and compare print them. */
#ifndef TA_TOOL_MEASURES_H
#define TA_TOOL_MEASURES_H

#include "lib/cost/metrics.h"
#include "lib/cost/score.h"
#include "lib/text/json.h"
#include "lib/text/units.h"

#define MEASURES_BINS 8 /* in the histogram of a class of links */

/* A value in the metric's own unit. */
struct ta_quantity measures_show(enum ta_metric metric, double value);

/* Add each metric by its key, and link_classes, to the open object. */
void measures_put(struct ta_json *json, const struct ta_metrics *metrics);

/* Print the expected saving and any drawback, and end the line. */
void measures_print_saving(const struct ta_score *before,
                           const struct ta_score *after);

#endif
