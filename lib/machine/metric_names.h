/* metric_names.h - the metrics that a machine's time model may weigh.
 * Most are from Deveci, Kaya, Ucar and Catalyurek, "Fast and high quality
 * topology-aware task mapping" (2015), and carry its abbreviations. */
#ifndef TA_MACHINE_METRIC_NAMES_H
#define TA_MACHINE_METRIC_NAMES_H

#include <stdbool.h>

#include "lib/base/error.h"

/* Store a metric by its key, never by this number. */
enum ta_metric {
    TA_METRIC_WH,
    TA_METRIC_TH,
    TA_METRIC_MC,
    TA_METRIC_MMC,
    TA_METRIC_AC,
    TA_METRIC_AMC,
    TA_METRIC_ICV,
    TA_METRIC_ICM,
    TA_METRIC_MNRV,
    TA_METRIC_MNRM,
    TA_METRIC_TV,
    TA_METRIC_TM,
    TA_METRIC_MSV,
    TA_METRIC_MSM,
    TA_METRIC_FWH,
    TA_METRIC_FMC,
    TA_METRIC_FMMC,
    TA_METRIC_BOB,
    TA_METRICS,
};

struct ta_metric_info {
    const char *name; /* "WH" */
    const char *key;  /* in JSON: "hop_bytes" */
    const char *unit; /* "bytes", "messages" or "seconds" */
    const char *meaning;
    bool fixed; /* the same for every placement of a profile */
};

const struct ta_metric_info *ta_metric_info(enum ta_metric metric);

/* By name or key, in any letter case. A wrong one is TA_EINPUT. */
int ta_metric_parse(const char *text, enum ta_metric *metric,
                    struct ta_error *err);

#endif
