#include "lib/machine/time_model.h"

#include <math.h>
#include <strings.h>

/* Far above any real weight, and low enough that no prediction overflows. */
#define LARGEST 1e100

int ta_time_model_set(struct ta_time_model *model, const char *key,
                      double value, struct ta_error *err)
{
    enum ta_metric metric;

    if (!(fabs(value) <= LARGEST))
        return TA_FAIL(err, TA_EINPUT, "time_model: %.60s is out of range",
                       key);
    if (!strcasecmp(key, "version")) {
        if (value == TA_TIME_MODEL_VERSION)
            return 0;
        return TA_FAIL(err, TA_EINPUT,
                       "time_model has version %g, and this release reads %d",
                       value, TA_TIME_MODEL_VERSION);
    }
    if (!strcasecmp(key, "base_seconds")) {
        model->base_seconds = value;
        return 0;
    }
    if (ta_metric_parse(key, &metric, err)) {
        ta_error_prefix(err, "time_model");
        return -1;
    }
    if (value < 0)
        return TA_FAIL(err, TA_EINPUT,
                       "time_model: the weight of %.60s is below 0", key);
    model->weight[metric] = value;
    return 0;
}

void ta_time_model_write(const struct ta_time_model *model,
                         struct ta_buffer *yaml)
{
    ta_buffer_printf(yaml,
                     "time_model:\n  version: %d\n  base_seconds: %.16e\n",
                     TA_TIME_MODEL_VERSION, model->base_seconds);
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        if (model->weight[m] > 0)
            ta_buffer_printf(yaml, "  %s: %.16e\n", ta_metric_info(m)->key,
                             model->weight[m]);
}

double ta_time_model_predict(const struct ta_time_model *model,
                             const double metrics[TA_METRICS])
{
    double seconds = model->base_seconds;

    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        seconds += model->weight[m] * metrics[m];
    return seconds;
}
