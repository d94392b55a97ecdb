#include "lib/cost/fit.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/stats/nnls.h"
#include "lib/stats/stats.h"

#define MAX_FOLDS 50

static int by_metrics(const struct ta_observation *x,
                      const struct ta_observation *y)
{
    for (size_t t = 0; t < TA_METRICS; t++)
        if (x->metrics[t] != y->metrics[t])
            return x->metrics[t] < y->metrics[t] ? -1 : 1;
    return 0;
}

static int by_metrics_then_time(const void *left, const void *right)
{
    const struct ta_observation *x = left;
    const struct ta_observation *y = right;
    int order = by_metrics(x, y);

    return order ? order
                 : (x->seconds > y->seconds) - (x->seconds < y->seconds);
}

static size_t merge_repeats(struct ta_observation *runs, size_t count)
{
    size_t kept = 0;

    qsort(runs, count, sizeof(*runs), by_metrics_then_time);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !by_metrics(&runs[first], &runs[end]))
            end++;

        double median = (runs[(first + end - 1) / 2].seconds +
                         runs[(first + end) / 2].seconds) /
                        2;

        runs[kept] = runs[first];
        runs[kept++].seconds = median;
    }
    return kept;
}

/* Centre a column and give it a standard deviation of 1. Returns the one it
 * had, or 0 for a column that differs only by rounding. */
static double standardise(double *column, size_t stride, size_t rows,
                          double *mean)
{
    double squares = 0;

    *mean = 0;
    for (size_t i = 0; i < rows; i++)
        *mean += column[i * stride] / (double)rows;
    for (size_t i = 0; i < rows; i++)
        squares += pow(column[i * stride] - *mean, 2);

    double deviation = sqrt(squares / (double)rows);

    if (deviation <= 1e-9 * fabs(*mean))
        deviation = 0;
    for (size_t i = 0; i < rows; i++)
        column[i * stride] =
            deviation > 0 ? (column[i * stride] - *mean) / deviation : 0;
    return deviation;
}

struct table {
    const struct ta_observation *runs;
    size_t count;
    size_t folds;
    const bool *used;
    double *metrics; /* scratch, count by TA_METRICS */
    double *seconds;
};

/* Fit every run outside the fold held_out. */
static void regress(const struct table *table, size_t held_out,
                    struct ta_fit *fit)
{
    double mean[TA_METRICS];
    double deviation[TA_METRICS];
    size_t rows = 0;

    for (size_t i = 0; i < table->count; i++) {
        if (i % table->folds == held_out)
            continue;
        for (size_t t = 0; t < TA_METRICS; t++)
            table->metrics[rows * TA_METRICS + t] =
                table->used[t] ? table->runs[i].metrics[t] : 0;
        table->seconds[rows++] = table->runs[i].seconds;
    }

    double spread_s = standardise(table->seconds, 1, rows, &fit->mean_s);

    for (size_t t = 0; t < TA_METRICS; t++)
        deviation[t] =
            standardise(table->metrics + t, TA_METRICS, rows, &mean[t]);
    ta_nnls_solve(table->metrics, table->seconds, rows, TA_METRICS,
                  fit->standardised);
    fit->model.base_seconds = fit->mean_s;
    for (size_t t = 0; t < TA_METRICS; t++) {
        fit->standardised[t] *= spread_s;
        fit->model.weight[t] =
            deviation[t] > 0 ? fit->standardised[t] / deviation[t] : 0;
        fit->model.base_seconds -= fit->model.weight[t] * mean[t];
        fit->correlation[t] = 0;
        for (size_t i = 0; i < rows; i++)
            fit->correlation[t] += table->metrics[i * TA_METRICS + t] *
                                   table->seconds[i] / (double)rows;
    }
}

static int validate(const struct table *table, struct ta_fit *fit,
                    struct ta_error *err)
{
    size_t count = table->count;
    double *predicted = ta_alloc(count, sizeof(*predicted), err);
    double *hop_bytes = table->metrics;
    double squares = 0;

    if (!predicted)
        return -1;
    for (size_t fold = 0; fold < table->folds; fold++) {
        struct ta_fit part;

        regress(table, fold, &part);
        for (size_t i = fold; i < count; i += table->folds)
            predicted[i] =
                ta_time_model_predict(&part.model, table->runs[i].metrics);
    }
    for (size_t i = 0; i < count; i++) {
        table->seconds[i] = table->runs[i].seconds;
        hop_bytes[i] = table->runs[i].metrics[TA_METRIC_WH];
        squares += pow(predicted[i] - table->seconds[i], 2);
    }
    fit->error_s = sqrt(squares / (double)count);

    int status = ta_stats_spearman(predicted, table->seconds, count,
                                   &fit->spearman, err) ||
                 ta_stats_spearman(hop_bytes, table->seconds, count,
                                   &fit->spearman_hop_bytes, err);

    free(predicted);
    return -status;
}

int ta_fit_observations(const struct ta_observation *observations, size_t count,
                        const bool used[TA_METRICS], struct ta_fit *fit,
                        struct ta_error *err)
{
    struct ta_observation *runs =
        ta_copy(observations, count, sizeof(*runs), err);
    struct table table = {.runs = runs,
                          .used = used,
                          .metrics =
                              ta_alloc(count, TA_METRICS * sizeof(double), err),
                          .seconds = ta_alloc(count, sizeof(double), err)};
    int status = -1;

    if (!runs || !table.metrics || !table.seconds)
        goto out;
    table.count = merge_repeats(runs, count);
    if (table.count < TA_FIT_MIN_RUNS) {
        ta_error_set(err, TA_EINPUT,
                     "a fit needs %d runs that differ in their metrics, and "
                     "there are %zu; replay with --samples 20",
                     TA_FIT_MIN_RUNS, table.count);
        goto out;
    }
    table.folds = table.count < MAX_FOLDS ? table.count : MAX_FOLDS;
    *fit = (struct ta_fit){.runs = table.count, .folds = table.folds};
    regress(&table, table.folds, fit);
    status = validate(&table, fit, err);
out:
    free(runs);
    free(table.metrics);
    free(table.seconds);
    return status;
}
