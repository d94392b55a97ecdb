#include "lib/mapping/compare.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/buffer.h"
#include "lib/base/clock.h"
#include "lib/base/span.h"
#include "lib/mapping/algorithm.h"

/* Ranks times entries, the work of one pass: under a second. */
#define MOST_MPIPP_WORK 5e7

static struct ta_method *add_method(struct ta_comparison *comparison,
                                    struct ta_span name)
{
    struct ta_method *method = &comparison->methods[comparison->count++];

    memcpy(method->name, name.at, name.size);
    return method;
}

static const struct ta_algorithm *algorithm_of(struct ta_span entry,
                                               struct ta_error *err)
{
    char name[TA_MAX_METHOD_BYTES + 1];

    snprintf(name, sizeof(name), "%.*s", (int)entry.size, entry.at);
    name[strcspn(name, ":")] = '\0';
    return ta_algorithm_find(name, err);
}

int ta_compare_check(const char *list, struct ta_error *err)
{
    struct ta_span rest = ta_span_of(list);
    struct ta_span entry;
    size_t count = 0;

    while (ta_span_word(&rest, ",", &entry)) {
        if (++count > TA_MAX_METHODS || entry.size > TA_MAX_METHOD_BYTES)
            return TA_FAIL(err, TA_ELIMIT,
                           "a list has at most %d algorithms, each of at most "
                           "%d bytes with its settings",
                           TA_MAX_METHODS, TA_MAX_METHOD_BYTES);
        if (!algorithm_of(entry, err))
            return -1;
    }
    return count ? 0
                 : TA_FAIL(err, TA_EINPUT, "the list of algorithms is empty");
}

static void add_listed(struct ta_comparison *comparison, const char *list)
{
    struct ta_span rest = ta_span_of(list);
    struct ta_span entry;

    while (ta_span_word(&rest, ",", &entry))
        if (!ta_span_is(entry, ta_algorithm_block.name))
            add_method(comparison, entry);
}

static void add_all(struct ta_comparison *comparison,
                    const struct ta_traffic *traffic)
{
    double work =
        (double)traffic->ranks * (traffic->ranks + ta_traffic_pairs(traffic));
    const struct ta_algorithm *algorithm;

    for (size_t i = 0; (algorithm = ta_algorithm_at(i)); i++) {
        if (algorithm == &ta_algorithm_block)
            continue;
        struct ta_method *method =
            add_method(comparison, ta_span_of(algorithm->name));

        if (algorithm == &ta_algorithm_mpipp && work > MOST_MPIPP_WORK)
            ta_error_set(&method->why_not, TA_EUNSUPPORTED,
                         "algorithm mpipp is too slow for a problem of this "
                         "size; list it to run it all the same");
    }
}

static int measure(const struct ta_problem *problem, struct ta_method *method,
                   struct ta_error *err)
{
    method->metrics = ta_metrics_create(problem->traffic, problem->allocation,
                                        method->node_of, err);
    return method->metrics
               ? ta_problem_score(problem, method->node_of, &method->score, err)
               : -1;
}

static int map_timed(const struct ta_problem *problem,
                     struct ta_map_options *options, double time_limit_s,
                     struct ta_method *method, struct ta_error *err)
{
    struct ta_map_result result;
    double start_s = ta_clock_now_s();

    options->deadline_s = start_s + time_limit_s;
    if (ta_map(problem, options, method->node_of, &result, &method->why_not)) {
        if (method->why_not.code != TA_EUNSUPPORTED)
            return TA_FAIL(err, method->why_not.code, "%s",
                           method->why_not.message);
        free(method->node_of);
        method->node_of = NULL;
        return 0;
    }
    method->seconds = ta_clock_now_s() - start_s;
    method->cut_short = result.cut_short;
    return measure(problem, method, err);
}

static int run_method(const struct ta_problem *problem,
                      struct ta_map_options options, double time_limit_s,
                      struct ta_method *method, struct ta_error *err)
{
    struct ta_buffer settings = {0};
    int status = -1;

    ta_buffer_printf(&settings, "%s%s",
                     options.settings ? options.settings : "",
                     method->name + strcspn(method->name, ":"));
    method->node_of = ta_alloc(problem->traffic->ranks, sizeof(uint32_t), err);
    if (method->node_of && !ta_buffer_check(&settings, err)) {
        for (char *colon = settings.data; (colon = strchr(colon, ':'));)
            *colon = ',';
        options.algorithm = algorithm_of(ta_span_of(method->name), err)->name;
        options.settings = settings.size ? settings.data : NULL;
        options.better = NULL;
        options.progress = NULL;
        status = map_timed(problem, &options, time_limit_s, method, err);
    }
    ta_buffer_clear(&settings);
    return status;
}

static int add_baselines(struct ta_comparison *comparison,
                         const struct ta_problem *problem, struct ta_error *err)
{
    struct ta_method *block =
        add_method(comparison, ta_span_of(ta_algorithm_block.name));
    size_t ranks = problem->traffic->ranks;

    if (run_method(problem, ta_map_defaults(), TA_NO_DEADLINE, block, err))
        return -1;
    if (!block->node_of ||
        !memcmp(block->node_of, problem->initial, ranks * sizeof(uint32_t)))
        return 0;
    struct ta_method *given =
        add_method(comparison, ta_span_of(TA_METHOD_GIVEN));

    given->node_of = ta_copy(problem->initial, ranks, sizeof(uint32_t), err);
    return given->node_of ? measure(problem, given, err) : -1;
}

static int run_methods(struct ta_comparison *comparison,
                       const struct ta_problem *problem,
                       const struct ta_map_options *options,
                       double time_limit_s, struct ta_error *err)
{
    for (size_t i = 0; i < comparison->count; i++) {
        struct ta_method *method = &comparison->methods[i];

        if (options->progress)
            options->progress(options->context,
                              (double)i / (double)comparison->count);
        if (!method->metrics && method->why_not.code == TA_OK &&
            run_method(problem, *options, time_limit_s, method, err))
            return -1;
    }
    return 0;
}

struct ta_comparison *ta_compare(const struct ta_problem *problem,
                                 const struct ta_map_options *options,
                                 const char *list, double time_limit_s,
                                 struct ta_error *err)
{
    if (list && ta_compare_check(list, err))
        return NULL;
    struct ta_comparison *comparison = ta_alloc(1, sizeof(*comparison), err);

    if (!comparison)
        return NULL;
    comparison->methods =
        ta_alloc(TA_MAX_METHODS + 2, sizeof(struct ta_method), err);
    if (comparison->methods &&
        !ta_problem_score(problem, problem->initial, &comparison->initial,
                          err) &&
        !add_baselines(comparison, problem, err)) {
        if (list)
            add_listed(comparison, list);
        else
            add_all(comparison, problem->traffic);
        if (!run_methods(comparison, problem, options, time_limit_s, err))
            return comparison;
    }
    ta_comparison_destroy(comparison);
    return NULL;
}

void ta_comparison_destroy(struct ta_comparison *comparison)
{
    if (!comparison)
        return;
    for (size_t i = 0; comparison->methods && i < comparison->count; i++) {
        ta_metrics_destroy(comparison->methods[i].metrics);
        free(comparison->methods[i].node_of);
    }
    free(comparison->methods);
    free(comparison);
}

double ta_comparison_ratio(const struct ta_comparison *comparison,
                           const struct ta_method *method,
                           enum ta_metric metric)
{
    double base = comparison->methods[0].metrics->value[metric];
    double value = method->metrics->value[metric];

    if (base == 0)
        return value == 0 ? 1 : HUGE_VAL;
    return value / base;
}
