/* topoaware score: measure a placement, alone or against a baseline. */
#include <stdio.h>

#include "lib/cost/metrics.h"
#include "lib/cost/saving.h"
#include "lib/cost/score_json.h"
#include "lib/text/units.h"
#include "tools/common/problem.h"
#include "tools/topoaware/commands.h"
#include "tools/topoaware/measures.h"

static void print_metrics(const struct ta_metrics *judged,
                          const struct ta_metrics *baseline)
{
    printf("%-6s %10s", "Metric", "Value");
    if (baseline)
        printf(" %10s %6s", "Baseline", "Change");
    printf("  Meaning\n");
    for (enum ta_metric m = 0; m < TA_METRICS; m++) {
        const struct ta_metric_info *info = ta_metric_info(m);

        printf("%-6s %10s", info->name,
               measures_show(m, judged->value[m]).text);
        if (baseline)
            printf(" %10s %6s", measures_show(m, baseline->value[m]).text,
                   ta_units_change(baseline->value[m], judged->value[m]).text);
        printf("  %s\n", info->meaning);
    }
}

static void print_loads(const struct ta_metrics *metrics)
{
    printf("\n%-12s %7s %9s %9s %9s  Links in each eighth of the most\n",
           "Link class", "In use", "Least", "Mean", "Most");
    for (unsigned c = 0; c < metrics->classes; c++) {
        const struct ta_class_load *load = &metrics->class_load[c];
        size_t counts[MEASURES_BINS];

        ta_class_load_histogram(load, load->max_bytes, counts, MEASURES_BINS);
        printf("%-12s %7zu %9s %9s %9s ", load->name, load->links,
               ta_units_bytes(load->min_bytes).text,
               ta_units_bytes(load->mean_bytes).text,
               ta_units_bytes(load->max_bytes).text);
        for (unsigned b = 0; b < MEASURES_BINS; b++)
            printf(" %zu", counts[b]);
        printf("\n");
    }
}

static void print_forecast(const struct ta_score scores[2], bool has_rival)
{
    const struct ta_forecast *forecast = &scores[1].forecast;
    const char *guesses = ta_saving_guesses(forecast);

    if (!forecast->priced)
        return;
    printf("Expected time in communication: %s%s%s\n",
           ta_units_seconds(forecast->seconds).text,
           guesses ? ", by guessed " : "", guesses ? guesses : "");
    if (has_rival) {
        printf("Against the baseline: ");
        measures_print_saving(&scores[0], &scores[1]);
    }
    if (forecast->guesses_pairs)
        printf(
            "The metrics count the pairs of collectives, which are a guess.\n");
    printf("\n");
}

static int print_json(const struct problem *problem,
                      const struct ta_score scores[2],
                      const struct ta_metrics *judged,
                      const struct ta_metrics *baseline)
{
    struct ta_json json = {0};

    ta_json_open_object(&json, NULL);
    ta_json_put_u64(&json, "version", 1);
    ta_json_put_u64(&json, "ranks", problem->view->traffic->ranks);
    ta_json_put_u64(&json, "nodes", problem->view->allocation->nodes);
    measures_put(&json, judged);
    if (scores[1].forecast.priced)
        ta_json_put_double(&json, "communication_seconds",
                           scores[1].forecast.seconds);
    if (baseline) {
        ta_saving_json(&json, &scores[0], &scores[1]);
        ta_json_open_object(&json, "baseline");
        measures_put(&json, baseline);
    }
    return cli_output_json(&json);
}

/* With a rival, the problem's own placement is the baseline. */
static int judge(const struct problem *problem,
                 const struct ta_placement *rival, bool json)
{
    const struct ta_problem *view = problem->view;
    struct ta_metrics *baseline = NULL;
    const uint32_t *node_of = rival ? rival->node_of : view->initial;
    struct ta_score scores[2] = {0}; /* of the baseline and of the judged */
    struct ta_error err;
    int status = CLI_OK;
    struct ta_metrics *judged =
        ta_metrics_create(view->traffic, view->allocation, node_of, &err);

    if (judged && rival)
        baseline = ta_metrics_create(view->traffic, view->allocation,
                                     view->initial, &err);
    if (!judged || (rival && !baseline) ||
        (view->judge &&
         (ta_problem_score(view, view->initial, &scores[0], &err) ||
          ta_problem_score(view, node_of, &scores[1], &err)))) {
        status = cli_fail(&err);
    } else if (json) {
        status = print_json(problem, scores, judged, baseline);
    } else {
        uint32_t ranks = view->traffic->ranks;
        uint32_t nodes = view->allocation->nodes;

        printf("%u rank%s on %u node%s\n\n", ranks, ranks == 1 ? "" : "s",
               nodes, nodes == 1 ? "" : "s");
        print_forecast(scores, rival != NULL);
        print_metrics(judged, baseline);
        print_loads(judged);
    }
    ta_metrics_destroy(baseline);
    ta_metrics_destroy(judged);
    return status;
}

int cmd_score(int argc, char **argv)
{
    struct problem_args args = {0};
    struct problem problem = {0};
    struct ta_placement *rival = NULL;
    bool json = false;
    const struct ta_option options[] = {
        PROBLEM_OPTIONS(&args),
        CLI_JSON_OPTION(&json),
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware score",
        .operands = "[FILE]",
        .summary = "Measure the placement in --hostfile, or block order on the "
                   "nodes. With FILE, measure that placement, and take the "
                   "other as its baseline. Lower is better.",
        .options = options,
        .max_operands = 1,
        .notes =
            "Example:\n"
            "  topoaware score --profile lj512 --machine topology.conf \\\n"
            "      --nodes 'n[1-16]' MPICH_RANK_ORDER\n",
    };
    int operands = cli_parse(&usage, argc, argv);
    int status = problem_load(&args, &problem);

    if (status == CLI_OK && operands)
        status = problem_load_rival(&problem, argv[0], &rival);
    if (status == CLI_OK)
        status = judge(&problem, rival, json);
    ta_placement_destroy(rival);
    problem_clear(&problem);
    return status;
}
