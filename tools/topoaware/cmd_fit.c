/* topoaware fit: from measured times to a machine's time model. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/cost/fit.h"
#include "lib/replay/timings.h"
#include "lib/text/units.h"
#include "tools/common/problem.h"
#include "tools/topoaware/commands.h"

struct sample {
    size_t count;
    size_t capacity;
    struct ta_observation *runs;
    bool used[TA_METRICS]; /* wanted; after reading, also known for every run */
    bool seen[TA_METRICS];
    const char *lacking[TA_METRICS]; /* a file with a run that lacks it */
};

static int choose_metrics(const char *list, bool *used)
{
    struct ta_span rest = ta_span_of(list ? list : "");
    struct ta_span word;

    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        used[m] = !list;
    while (ta_span_word(&rest, ",", &word)) {
        enum ta_metric metric;
        struct ta_error err;
        char name[64];

        snprintf(name, sizeof(name), "%.*s", TA_SPAN_ARGS(word));
        if (ta_metric_parse(name, &metric, &err))
            return cli_usage("--metrics: %s", err.message);
        used[metric] = true;
    }
    return CLI_OK;
}

static int add_file(struct sample *sample, const char *path,
                    struct ta_error *err)
{
    struct ta_timings timings = {0};
    int status = ta_timings_load(path, &timings, err);

    for (size_t i = 0; !status && i < timings.count; i++) {
        const struct ta_timed *timed = &timings.placements[i];
        size_t runs = sample->count + timed->rounds;

        status =
            runs > TA_MAX_FITTED_RUNS
                ? TA_FAIL(err, TA_ELIMIT, "%s: a fit takes at most %d runs",
                          path, TA_MAX_FITTED_RUNS)
                : ta_grow(&sample->runs, &sample->capacity, runs,
                          sizeof(*sample->runs), err);
        for (size_t round = 0; !status && round < timed->rounds; round++) {
            struct ta_observation *run = &sample->runs[sample->count++];

            run->seconds = timed->seconds[round];
            for (enum ta_metric m = 0; m < TA_METRICS; m++) {
                run->metrics[m] = timed->metrics[m];
                sample->seen[m] |= timed->measured[m];
                if (!timed->measured[m])
                    sample->lacking[m] = path;
            }
        }
    }
    ta_timings_clear(&timings);
    return status;
}

/* A metric that some runs lack must not even tell runs apart. If the user named
 * it or gave it for other runs, say that it is gone. */
static void drop_partial_metrics(struct sample *sample, bool named)
{
    for (enum ta_metric m = 0; m < TA_METRICS; m++) {
        if (!sample->lacking[m])
            continue;
        if (sample->used[m] && (named || sample->seen[m]))
            cli_note("warning: %s is left out, because %s lacks it",
                     ta_metric_info(m)->key, sample->lacking[m]);
        sample->used[m] = false;
        for (size_t i = 0; i < sample->count; i++)
            sample->runs[i].metrics[m] = 0;
    }
}

static int fit_files(char **paths, int count, bool named, struct sample *sample,
                     struct ta_fit *fit)
{
    struct ta_error err;
    bool any = false;

    for (int i = 0; i < count; i++)
        if (add_file(sample, paths[i], &err))
            return cli_fail(&err);
    drop_partial_metrics(sample, named);
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        any |= sample->used[m];
    if (!any)
        return cli_failf("there is no metric that all runs have; a CSV needs "
                         "columns such as hop_bytes");
    if (ta_fit_observations(sample->runs, sample->count, sample->used, fit,
                            &err))
        return cli_fail(&err);
    if (sample->lacking[TA_METRIC_WH])
        fit->spearman_hop_bytes = NAN;
    return CLI_OK;
}

static int print_json(const struct ta_fit *fit, const bool *used)
{
    struct ta_json json = {0};

    ta_json_open_object(&json, NULL);
    ta_json_put_u64(&json, "version", 1);
    ta_json_put_u64(&json, "runs", fit->runs);
    ta_json_put_double(&json, "mean_seconds", fit->mean_s);
    ta_json_put_double(&json, "base_seconds", fit->model.base_seconds);
    ta_json_open_object(&json, "metrics");
    for (enum ta_metric m = 0; m < TA_METRICS; m++) {
        if (!used[m])
            continue;
        ta_json_open_object(&json, ta_metric_info(m)->key);
        ta_json_put_double(&json, "weight", fit->model.weight[m]);
        ta_json_put_double(&json, "standardised_weight", fit->standardised[m]);
        ta_json_put_double(&json, "correlation", fit->correlation[m]);
        ta_json_close(&json);
    }
    ta_json_close(&json);
    ta_json_open_object(&json, "held_out");
    ta_json_put_u64(&json, "folds", fit->folds);
    ta_json_put_double(&json, "error_seconds", fit->error_s);
    ta_json_put_double(&json, "spearman", fit->spearman);
    ta_json_close(&json);
    ta_json_put_double(&json, "spearman_hop_bytes", fit->spearman_hop_bytes);
    return cli_output_json(&json);
}

static int print_table(const struct ta_fit *fit, const bool *used)
{
    printf("%-30s %12s %12s %12s\n", "metric", "weight", "standardised",
           "correlation");
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        if (used[m] && fit->correlation[m] != 0)
            printf("%-30s %12.4g %12.4g %12.2f\n", ta_metric_info(m)->key,
                   fit->model.weight[m], fit->standardised[m],
                   fit->correlation[m]);
    printf("%-30s %12.4g\n\n", "base_seconds", fit->model.base_seconds);
    printf("%zu runs, each predicted by a model that had not seen it:\n"
           "  error: %s, or %.1f%% of the mean time\n"
           "  rank correlation with time: %.3f\n",
           fit->runs, ta_units_seconds(fit->error_s).text,
           100 * fit->error_s / fit->mean_s, fit->spearman);
    if (!isnan(fit->spearman_hop_bytes))
        printf("  the same for hop-bytes alone: %.3f\n",
               fit->spearman_hop_bytes);
    return CLI_OK;
}

static bool tells_placements_apart(const struct ta_time_model *model)
{
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        if (model->weight[m] > 0 && !ta_metric_info(m)->fixed)
            return true;
    return false;
}

static int store(const struct ta_machine *machine, const struct ta_fit *fit,
                 const char *path)
{
    struct ta_buffer yaml = {0};
    struct ta_error err;

    if (!machine)
        return cli_failf("there is no topology to store the model with; make "
                         "a machine file with topoaware probe");
    if (!tells_placements_apart(&fit->model))
        return cli_failf("nothing was stored: in these runs, time grows with "
                         "no metric that a placement changes");
    if (ta_machine_write(machine, &fit->model, &yaml, &err) == 0)
        return cli_output(&yaml, path);
    ta_buffer_clear(&yaml);
    return cli_fail(&err);
}

static int report_and_store(const struct ta_fit *fit, const bool *used,
                            bool json, const struct problem_args *args,
                            const char *output)
{
    struct problem problem = {0};
    int status = output ? problem_load_machine(args, &problem) : CLI_OK;

    if (status == CLI_OK)
        status = (json ? print_json : print_table)(fit, used);
    if (status == CLI_OK && fit->spearman < 0.5)
        cli_note("warning: this model predicts poorly; time more placements, "
                 "or each for longer");
    if (status == CLI_OK && output)
        status = store(problem.machine, fit, output);
    problem_clear(&problem);
    return status;
}

int cmd_fit(int argc, char **argv)
{
    struct problem_args args = {0};
    const char *metrics = NULL;
    const char *output = NULL;
    bool json = false;
    const struct ta_option options[] = {
        {"metrics", "LIST", "weigh only these, parted by commas (default: all)",
         .text = &metrics},
        MACHINE_OPTIONS(&args),
        {"output", "FILE", "write the machine, with the model, to FILE",
         .text = &output, .letter = 'o'},
        CLI_JSON_OPTION(&json),
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware fit",
        .operands = "TIMES...",
        .summary = "Fit a model of communication time, for --objective time.",
        .options = options,
        .min_operands = 1,
        .max_operands = TA_ANY_OPERANDS,
        .notes = "TIMES is replay's JSON or CSV, or any CSV with a column "
                 "'seconds' and a\ncolumn for each metric.\n"};
    int count = cli_parse(&usage, argc, argv);
    struct sample sample = {0};
    struct ta_fit fit = {0};

    if (args.machine && !output)
        return cli_usage("--machine needs -o FILE, to store the model in");
    if (output && !strcmp(output, "-"))
        return cli_usage("-o needs a file: standard output has the weights");

    int status = choose_metrics(metrics, sample.used);

    if (status == CLI_OK)
        status = fit_files(argv, count, metrics != NULL, &sample, &fit);
    if (status == CLI_OK)
        status = report_and_store(&fit, sample.used, json, &args, output);
    free(sample.runs);
    return status;
}
