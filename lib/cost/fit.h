/* fit.h - regress measured time on standardised metrics, as in Deveci et al.,
 * "Fast and high quality topology-aware task mapping" (2015). */
#ifndef TA_COST_FIT_H
#define TA_COST_FIT_H

#include <stddef.h>

#include "lib/base/error.h"
#include "lib/machine/time_model.h"

#define TA_FIT_MIN_RUNS 4

struct ta_observation {
    double seconds;
    double metrics[TA_METRICS];
};

struct ta_fit {
    struct ta_time_model model; /* from all runs */
    /* Seconds for each standard deviation of a metric. */
    double standardised[TA_METRICS];
    /* Each metric's Pearson correlation with time. It shows the metrics that
     * got no weight only because another moves with them. */
    double correlation[TA_METRICS];
    size_t runs;     /* distinct: those with equal metrics count as one */
    size_t folds;    /* each run is predicted by a model of the other folds */
    double error_s;  /* root mean square, held out */
    double mean_s;   /* of the runs */
    double spearman; /* of held-out predictions with time */
    double spearman_hop_bytes;
};

/* Observations with equal metrics are repeats of one run and become their
 * median, so that no run is predicted from its own repeats. Only the used
 * metrics may get a weight. */
int ta_fit_observations(const struct ta_observation *observations, size_t count,
                        const bool used[TA_METRICS], struct ta_fit *fit,
                        struct ta_error *err);

#endif
