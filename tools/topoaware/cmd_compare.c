/* topoaware compare: algorithms side by side on one problem. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "lib/base/buffer.h"
#include "lib/base/span.h"
#include "lib/cost/score_json.h"
#include "lib/mapping/compare.h"
#include "lib/text/units.h"
#include "tools/common/mapping.h"
#include "tools/topoaware/commands.h"
#include "tools/topoaware/measures.h"

#define DEFAULT_COLUMNS "WH,TH,MC,MMC,ICV,FMC,BOB"

struct compare_args {
    struct problem_args problem;
    struct mapping_args mapping;
    struct ta_option_list algorithms;
    const char *metrics;
    bool json;
    bool shown[TA_METRICS];
};

static int choose_columns(struct compare_args *args)
{
    struct ta_span rest = ta_span_of(args->metrics);
    struct ta_span word;
    struct ta_error err;
    bool any = false;

    for (; ta_span_word(&rest, ",", &word); any = true) {
        char name[64];
        enum ta_metric metric;

        snprintf(name, sizeof(name), "%.*s", TA_SPAN_ARGS(word));
        if (ta_span_is(word, "all"))
            for (metric = 0; metric < TA_METRICS; metric++)
                args->shown[metric] |= !ta_metric_info(metric)->fixed;
        else if (ta_metric_parse(name, &metric, &err))
            return cli_usage("%s, or all", err.message);
        else
            args->shown[metric] = true;
    }
    return any ? CLI_OK : cli_usage("the list of metrics is empty");
}

static bool wants_all(const struct ta_option_list *given)
{
    return given->count == 0 ||
           (given->count == 1 && ta_span_is(ta_span_of(*given->values), "all"));
}

/* list stays empty for all algorithms. */
static int join_algorithms(const struct ta_option_list *given,
                           struct ta_buffer *list)
{
    struct ta_error err;

    if (wants_all(given))
        return CLI_OK;
    for (size_t i = 0; i < given->count; i++)
        ta_buffer_printf(list, "%s,", given->values[i]);
    if (ta_buffer_check(list, &err))
        return cli_fail(&err);
    return ta_compare_check(list->data, &err) ? cli_usage("%s", err.message)
                                              : CLI_OK;
}

static void print_row(const struct ta_comparison *comparison,
                      const struct ta_method *method, int width,
                      const bool *shown)
{
    printf("%-*s", width, method->name);
    for (enum ta_metric m = 0; m < TA_METRICS; m++) {
        double ratio = ta_comparison_ratio(comparison, method, m);

        if (shown[m] && isinf(ratio))
            printf(" %6s", "n/a");
        else if (shown[m])
            printf(" %6.*f", ratio < 99 ? 3 : 0, ratio);
    }
    printf(" %8s%s\n",
           method->seconds > 0 ? ta_units_seconds(method->seconds).text : "-",
           method->cut_short ? "  cut short" : "");
}

static void print_savings(const struct ta_comparison *comparison, int width)
{
    bool given = comparison->count > 1 &&
                 !strcmp(comparison->methods[1].name, TA_METHOD_GIVEN);

    if (!comparison->initial.forecast.priced)
        return;
    printf("Expected against %s order:\n", given ? "the given" : "block");
    for (size_t i = 0; i < comparison->count; i++) {
        const struct ta_method *method = &comparison->methods[i];

        if (i == given || !method->metrics)
            continue;
        printf("%-*s  ", width, method->name);
        measures_print_saving(&comparison->initial, &method->score);
    }
    if (comparison->initial.forecast.guesses_pairs)
        printf("The ratios below count the pairs of collectives, which are a "
               "guess.\n");
    printf("\n");
}

static void print_table(const struct ta_comparison *comparison,
                        const bool *shown)
{
    int width = (int)strlen("Algorithm");

    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->methods[i].metrics &&
            (int)strlen(comparison->methods[i].name) > width)
            width = (int)strlen(comparison->methods[i].name);
    print_savings(comparison, width);
    printf("%-*s", width, "Algorithm");
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        if (shown[m])
            printf(" %6s", ta_metric_info(m)->name);
    printf(" %8s\n", "Time");
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->methods[i].metrics)
            print_row(comparison, &comparison->methods[i], width, shown);
    printf("\nRatios to block order by the model; lower is better. Time is "
           "that of mapping.\n");
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        if (shown[m])
            printf("  %-5s %s\n", ta_metric_info(m)->name,
                   ta_metric_info(m)->meaning);
    for (size_t i = 0, skipped = 0; i < comparison->count; i++)
        if (!comparison->methods[i].metrics)
            printf("%s  %s\n", skipped++ ? "" : "\nNot run:\n",
                   comparison->methods[i].why_not.message);
}

static void put_method(struct ta_json *json,
                       const struct ta_comparison *comparison,
                       const struct ta_method *method)
{
    ta_json_open_object(json, NULL);
    ta_json_put_string(json, "algorithm", method->name);
    ta_json_put_double(json, "seconds", method->seconds);
    ta_json_put_bool(json, "cut_short", method->cut_short);
    measures_put(json, method->metrics);
    ta_saving_json(json, &comparison->initial, &method->score);
    ta_json_open_object(json, "relative");
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        ta_json_put_double(json, ta_metric_info(m)->key,
                           ta_comparison_ratio(comparison, method, m));
    ta_json_close(json);
    ta_json_close(json);
}

static int print_json(const struct problem *problem,
                      const struct ta_comparison *comparison)
{
    struct ta_json json = {0};

    ta_json_open_object(&json, NULL);
    ta_json_put_u64(&json, "version", 1);
    ta_json_put_u64(&json, "ranks", problem->view->traffic->ranks);
    ta_json_put_u64(&json, "nodes", problem->view->allocation->nodes);
    ta_json_open_array(&json, "methods");
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->methods[i].metrics)
            put_method(&json, comparison, &comparison->methods[i]);
    ta_json_close(&json);
    ta_json_open_array(&json, "skipped");
    for (size_t i = 0; i < comparison->count; i++) {
        if (comparison->methods[i].metrics)
            continue;
        ta_json_open_object(&json, NULL);
        ta_json_put_string(&json, "algorithm", comparison->methods[i].name);
        ta_json_put_string(&json, "reason",
                           comparison->methods[i].why_not.message);
        ta_json_close(&json);
    }
    return cli_output_json(&json);
}

static int compare(const struct compare_args *args,
                   const struct problem *problem,
                   struct ta_map_options *options, const char *list)
{
    struct ta_error err;
    int status = CLI_OK;
    struct mapping_progress progress;

    mapping_watch(&progress, options);
    struct ta_comparison *comparison = ta_compare(
        problem->view, options, list, args->mapping.time_limit_s, &err);

    mapping_unwatch(&progress);
    if (!comparison)
        return cli_fail(&err);
    if (args->json)
        status = print_json(problem, comparison);
    else
        print_table(comparison, args->shown);
    ta_comparison_destroy(comparison);
    return status;
}

static void parse(struct compare_args *args, int argc, char **argv)
{
    const struct ta_option options[] = {
        PROBLEM_OPTIONS(&args->problem),
        {"algorithms", "LIST",
         "names, each with any settings, as in rcm,greedy:nbfs=1 (default: all "
         "that apply)",
         .list = &args->algorithms},
        {"algorithm", "NAME", "the same; may be repeated",
         .list = &args->algorithms},
        {"metrics", "LIST",
         "the table's columns, or all (default: " DEFAULT_COLUMNS ")",
         .text = &args->metrics},
        SEARCH_OPTIONS(&args->mapping),
        CLI_JSON_OPTION(&args->json),
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware compare",
        .summary = "Run algorithms on one problem, and print their metrics as "
                   "ratios to block order. Here the time limit is for each "
                   "algorithm, and is 60 seconds unless one is given.",
        .options = options,
        .notes =
            "Example:\n"
            "  topoaware compare --profile stencil:16x16x16 --machine "
            "topology.conf \\\n"
            "      --nodes 'n[1-128]' --algorithms auto,greedy-wh,spectral1\n",
    };

    cli_parse(&usage, argc, argv);
}

int cmd_compare(int argc, char **argv)
{
    struct compare_args args = {.mapping.time_limit_s = TA_COMPARE_TIME_LIMIT_S,
                                .metrics = DEFAULT_COLUMNS};
    struct problem problem = {0};
    struct ta_map_options options;
    struct ta_buffer list = {0};

    parse(&args, argc, argv);
    int status = mapping_options(&args.mapping, &options);

    if (status == CLI_OK && options.settings && wants_all(&args.algorithms))
        status = cli_usage(
            "--set needs a list of --algorithms that take the setting");
    if (status == CLI_OK)
        status = choose_columns(&args);
    if (status == CLI_OK)
        status = join_algorithms(&args.algorithms, &list);
    if (status == CLI_OK)
        status = problem_load(&args.problem, &problem);
    if (status == CLI_OK)
        status = mapping_prepare(&args.mapping, &problem, &options);
    if (status == CLI_OK)
        status = compare(&args, &problem, &options, list.data);
    problem_clear(&problem);
    ta_buffer_clear(&list);
    return status;
}
