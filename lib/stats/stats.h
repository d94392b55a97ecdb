/* stats.h - order statistics for timings, which are rarely normal. */
#ifndef TA_STATS_STATS_H
#define TA_STATS_STATS_H

#include <stddef.h>

#include "lib/base/error.h"

struct ta_summary {
    double min;
    double q1;
    double median;
    double q3;
    double max;
};

/* count is at least 1. Quartiles interpolate between neighbours. */
int ta_stats_summarise(const double *values, size_t count,
                       struct ta_summary *summary, struct ta_error *err);

/* A sample that many others are tested against, prepared once. */
struct ta_control {
    double *sorted; /* free() it */
    size_t count;
    double ties; /* t^3 - t, summed over each run of t equal values */
};

int ta_control_init(struct ta_control *reference, const double *values,
                    size_t count, struct ta_error *err);

/* The two-sided p-value of the Mann-Whitney test: how often would samples of
 * one distribution lie this far apart? Exact, also with ties, up to 40 values
 * in all, and by the normal approximation beyond. */
int ta_stats_rank_test(const struct ta_control *reference, const double *values,
                       size_t count, double *p_value, struct ta_error *err);

/* The p-value of samples of these sizes that do not overlap at all. */
double ta_stats_least_p(size_t a_count, size_t b_count);

/* Raise each p-value, in place, to allow for having made count tests (Holm's
 * method). */
int ta_stats_holm(double *p_values, size_t count, struct ta_error *err);

/* Spearman's rank correlation; 0 if either side is constant. */
int ta_stats_spearman(const double *a, const double *b, size_t count,
                      double *correlation, struct ta_error *err);

#endif
