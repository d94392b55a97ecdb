/* compare.h - run several algorithms on one problem, and measure each. */
#ifndef TA_MAPPING_COMPARE_H
#define TA_MAPPING_COMPARE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/limits.h"
#include "lib/cost/metrics.h"
#include "lib/mapping/map.h"

#define TA_COMPARE_TIME_LIMIT_S 60

/* The name of the row for an initial placement that is not block order. */
#define TA_METHOD_GIVEN "given"

struct ta_method {
    char name[TA_MAX_METHOD_BYTES + 1]; /* with its settings, as listed */
    /* NULL if it was not run, and then why_not says what it needs. */
    struct ta_metrics *metrics;
    struct ta_error why_not;
    struct ta_score score; /* its forecast is against the initial placement */
    uint32_t *node_of;
    double seconds; /* of ta_map() */
    bool cut_short;
};

/* Block comes first, then the given placement if that differs from it. */
struct ta_comparison {
    size_t count;
    struct ta_method *methods;
    struct ta_score initial;
};

/* list is "NAME,NAME:KEY=VALUE:KEY=VALUE,...", or NULL for every algorithm but
 * one that would take hours at this size. Each gets options, with its own
 * settings added and a deadline time_limit_s after it starts. The options'
 * progress follows the whole list, and their `better` is not called. */
struct ta_comparison *ta_compare(const struct ta_problem *problem,
                                 const struct ta_map_options *options,
                                 const char *list, double time_limit_s,
                                 struct ta_error *err);

/* Accepts NULL. */
void ta_comparison_destroy(struct ta_comparison *comparison);

/* Check a list's names, without running anything. */
int ta_compare_check(const char *list, struct ta_error *err);

/* A method's metric over block's: 1 if both are 0, infinite if only block's is.
 */
double ta_comparison_ratio(const struct ta_comparison *comparison,
                           const struct ta_method *method,
                           enum ta_metric metric);

#endif
