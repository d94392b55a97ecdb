/* time_model.h - communication time as a weighted sum of metrics. */
#ifndef TA_MACHINE_TIME_MODEL_H
#define TA_MACHINE_TIME_MODEL_H

#include "lib/base/buffer.h"
#include "lib/base/error.h"
#include "lib/machine/metric_names.h"

#define TA_TIME_MODEL_VERSION 1

/* Start from all zeros. A plain value: copy it freely. */
struct ta_time_model {
    double base_seconds;
    double weight[TA_METRICS]; /* seconds a unit, never below 0 */
};

/* Take one "key: number" of a machine file's time_model section: version,
 * base_seconds or a metric's key. Anything else is TA_EINPUT. */
int ta_time_model_set(struct ta_time_model *model, const char *key,
                      double value, struct ta_error *err);

/* Append the whole section, from "time_model:" on. */
void ta_time_model_write(const struct ta_time_model *model,
                         struct ta_buffer *yaml);

double ta_time_model_predict(const struct ta_time_model *model,
                             const double metrics[TA_METRICS]);

#endif
