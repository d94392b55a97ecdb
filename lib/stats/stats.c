#include "lib/stats/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/sort.h"

#define EXACT_UP_TO 40

static double *sorted_copy(const double *values, size_t count,
                           struct ta_error *err)
{
    double *sorted = ta_copy(values, count, sizeof(*values), err);

    if (sorted)
        ta_sort_doubles(sorted, count);
    return sorted;
}

static double quantile(const double *sorted, size_t count, double fraction)
{
    double at = fraction * (double)(count - 1);
    size_t low = (size_t)at;
    size_t high = low + 1 < count ? low + 1 : low;

    return sorted[low] + (at - (double)low) * (sorted[high] - sorted[low]);
}

int ta_stats_summarise(const double *values, size_t count,
                       struct ta_summary *summary, struct ta_error *err)
{
    double *sorted = sorted_copy(values, count, err);

    if (!sorted)
        return -1;
    *summary = (struct ta_summary){
        sorted[0], quantile(sorted, count, 0.25), quantile(sorted, count, 0.5),
        quantile(sorted, count, 0.75), sorted[count - 1]};
    free(sorted);
    return 0;
}

static size_t count_below(const double *sorted, size_t count, double value)
{
    size_t low = 0;

    while (low < count) {
        size_t middle = low + (count - low) / 2;

        if (sorted[middle] < value)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static size_t count_up_to(const double *sorted, size_t count, double value)
{
    return count_below(sorted, count, nextafter(value, HUGE_VAL));
}

/* Ranks from 1, where ties share their mean. */
static double *rank_values(const double *values, size_t count,
                           struct ta_error *err)
{
    double *sorted = sorted_copy(values, count, err);
    double *ranks = sorted ? ta_alloc(count, sizeof(*ranks), err) : NULL;

    for (size_t i = 0; ranks && i < count; i++) {
        size_t below = count_below(sorted, count, values[i]);
        size_t up_to = count_up_to(sorted, count, values[i]);

        ranks[i] = (double)(below + up_to + 1) / 2;
    }
    free(sorted);
    return ranks;
}

/* Count the ways to choose `chosen` ranks by their sum. Ranks are doubled to
 * make ties whole. */
static int exact_p(const double *ranks, size_t count, size_t chosen,
                   double distance, double *p_value, struct ta_error *err)
{
    size_t sums = count * (count + 1) + 1;
    double *ways = ta_alloc((chosen + 1) * sums, sizeof(*ways), err);
    double as_far = 0;
    double all = 0;

    if (!ways)
        return -1;
    ways[0] = 1;
    for (size_t i = 0; i < count; i++) {
        size_t rank = (size_t)(2 * ranks[i]);

        for (size_t k = chosen; k > 0; k--)
            for (size_t sum = rank; sum < sums; sum++)
                ways[k * sums + sum] += ways[(k - 1) * sums + sum - rank];
    }
    for (size_t sum = 0; sum < sums; sum++) {
        all += ways[chosen * sums + sum];
        if (fabs((double)sum - (double)(chosen * (count + 1))) >= 2 * distance)
            as_far += ways[chosen * sums + sum];
    }
    *p_value = as_far / all;
    free(ways);
    return 0;
}

static int test_exactly(const struct ta_control *reference,
                        const double *values, size_t count, double *p_value,
                        struct ta_error *err)
{
    size_t all = count + reference->count;
    double distance = -(double)(count * (all + 1)) / 2;
    double both[EXACT_UP_TO];

    memcpy(both, values, count * sizeof(*both));
    memcpy(both + count, reference->sorted, reference->count * sizeof(*both));

    double *ranks = rank_values(both, all, err);

    if (!ranks)
        return -1;
    for (size_t i = 0; i < count; i++)
        distance += ranks[i];

    int status = exact_p(ranks, all, count, fabs(distance), p_value, err);

    free(ranks);
    return status;
}

static double ties_of(size_t equal)
{
    return pow((double)equal, 3) - (double)equal;
}

int ta_control_init(struct ta_control *reference, const double *values,
                    size_t count, struct ta_error *err)
{
    double *sorted = sorted_copy(values, count, err);

    *reference = (struct ta_control){sorted, count, 0};
    for (size_t first = 0, end; sorted && first < count; first = end) {
        end = count_up_to(sorted, count, sorted[first]);
        reference->ties += ties_of(end - first);
    }
    return sorted ? 0 : -1;
}

static double normal_p(const struct ta_control *reference, const double *sorted,
                       size_t count)
{
    double pairs = (double)reference->count * (double)count;
    double n = (double)(reference->count + count);
    double ties = reference->ties;
    double wins = 0;

    for (size_t first = 0, end; first < count; first = end) {
        double value = sorted[first];
        size_t below = count_below(reference->sorted, reference->count, value);
        size_t equal =
            count_up_to(reference->sorted, reference->count, value) - below;

        end = count_up_to(sorted, count, value);
        wins += (double)(end - first) * ((double)below + (double)equal / 2);
        ties += ties_of(equal + end - first) - ties_of(equal);
    }

    double distance = fabs(wins - pairs / 2);
    double variance = pairs / 12 * (n + 1 - ties / (n * (n - 1)));

    return distance > 0.5 ? erfc((distance - 0.5) / sqrt(2 * variance)) : 1;
}

int ta_stats_rank_test(const struct ta_control *reference, const double *values,
                       size_t count, double *p_value, struct ta_error *err)
{
    if (reference->count + count <= EXACT_UP_TO)
        return test_exactly(reference, values, count, p_value, err);

    double *sorted = sorted_copy(values, count, err);

    if (!sorted)
        return -1;
    *p_value = normal_p(reference, sorted, count);
    free(sorted);
    return 0;
}

double ta_stats_least_p(size_t a_count, size_t b_count)
{
    double p_value = 2;

    for (size_t i = 1; i <= a_count; i++)
        p_value *= (double)i / (double)(b_count + i);
    return p_value;
}

int ta_stats_holm(double *p_values, size_t count, struct ta_error *err)
{
    double *sorted = sorted_copy(p_values, count, err);
    double *raised = sorted ? ta_alloc(count, sizeof(*raised), err) : NULL;

    for (size_t i = 0; raised && i < count; i++)
        raised[i] = fmax(fmin(1, sorted[i] * (double)(count - i)),
                         i ? raised[i - 1] : 0);
    for (size_t i = 0; raised && i < count; i++)
        p_values[i] = raised[count_below(sorted, count, p_values[i])];

    int status = raised ? 0 : -1;

    free(sorted);
    free(raised);
    return status;
}

int ta_stats_spearman(const double *a, const double *b, size_t count,
                      double *correlation, struct ta_error *err)
{
    double *x = rank_values(a, count, err);
    double *y = x ? rank_values(b, count, err) : NULL;
    double middle = (double)(count + 1) / 2;
    double xx = 0;
    double xy = 0;
    double yy = 0;
    int status = y ? 0 : -1;

    for (size_t i = 0; y && i < count; i++) {
        xx += (x[i] - middle) * (x[i] - middle);
        xy += (x[i] - middle) * (y[i] - middle);
        yy += (y[i] - middle) * (y[i] - middle);
    }
    *correlation = xx > 0 && yy > 0 ? xy / sqrt(xx * yy) : 0;
    free(x);
    free(y);
    return status;
}
