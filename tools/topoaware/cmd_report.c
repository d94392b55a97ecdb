/* topoaware report: a problem and its placement as one web page. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/history/trials.h"
#include "lib/mapping/algorithm.h"
#include "lib/profile/profile.h"
#include "lib/report/report.h"
#include "lib/report/verdict.h"
#include "tools/common/mapping.h"
#include "tools/topoaware/commands.h"
#include "tools/topoaware/report_step.h"

/* A partitioner, the best of two papers, and Slurm's other order. */
static const char *const usual_rivals[] = {"auto",      "scotch", "greedy-wh",
                                           "greedy-mc", "rcm",    "cyclic"};

struct request {
    struct problem_args problem;
    struct mapping_args mapping;
    struct ta_map_options options;
    const char *rivals;
    const char *placement;
    const char *replay;
    const char *figure;
    const char *output;
    const char *operand;      /* of --step */
    struct report_step *step; /* or NULL */
    bool json;
};

struct material {
    struct problem problem;
    struct ta_timings timings;
    struct ta_method chosen;
    struct ta_bound bound;
    struct ta_comparison *rivals;
};

static int load_timings(const char *path, struct material *material)
{
    struct ta_timings *timings = &material->timings;
    uint32_t ranks = material->problem.view->traffic->ranks;
    uint32_t nodes = material->problem.view->allocation->nodes;
    struct ta_error err;

    if (ta_timings_load(path, timings, &err))
        return cli_fail(&err);
    if (timings->ranks && timings->ranks != ranks)
        return cli_failf("%s: these times are for %llu ranks, not %u", path,
                         (unsigned long long)timings->ranks, ranks);
    if (timings->nodes && timings->nodes != nodes)
        return cli_failf("%s: these times are for %llu nodes, not %u", path,
                         (unsigned long long)timings->nodes, nodes);
    if (*timings->profile &&
        strcmp(basename(timings->profile),
               basename(material->problem.profile_name)) != 0)
        cli_note("warning: %s has the times of another profile, %s", path,
                 timings->profile);
    return CLI_OK;
}

/* replay names a file by its path where the last part would not be enough. */
static const char *timed_name(const struct ta_timings *timings,
                              const char *path)
{
    return ta_timings_find(timings, path) ? path : basename(path);
}

static bool has_given_order(const struct ta_comparison *rivals)
{
    return rivals->count > 1 &&
           !strcmp(rivals->methods[1].name, TA_METHOD_GIVEN);
}

/* Against the report's own baseline, wherever the file has its rows. */
static int judge_timings(const struct request *request,
                         struct material *material)
{
    struct ta_timings *timings = &material->timings;
    struct ta_error err;

    ta_timings_lead(timings, "block");
    if (has_given_order(material->rivals) &&
        !ta_timings_lead(timings, TA_METHOD_GIVEN))
        ta_timings_lead(timings,
                        timed_name(timings, request->problem.hostfile));
    return ta_timings_judge(timings, &err) ? cli_fail(&err) : CLI_OK;
}

static int find_placement(const struct request *request,
                          const struct problem *problem,
                          struct ta_method *chosen)
{
    double start_s = ta_clock_now_s();
    struct ta_map_result result;
    struct ta_error err;

    if (mapping_run(problem, &request->options, chosen->node_of, &result, &err))
        return cli_fail(&err);
    chosen->seconds = ta_clock_now_s() - start_s;
    chosen->cut_short = result.cut_short;
    return CLI_OK;
}

static int read_placement(const char *path, const struct problem *problem,
                          struct ta_method *chosen)
{
    struct ta_placement *given;
    int status = problem_load_rival(problem, path, &given);

    if (status == CLI_OK)
        memcpy(chosen->node_of, given->node_of,
               given->ranks * sizeof(*given->node_of));
    ta_placement_destroy(given);
    return status;
}

static int choose(const struct request *request, struct material *material)
{
    const struct problem *problem = &material->problem;
    struct ta_method *chosen = &material->chosen;
    struct ta_error err;

    snprintf(chosen->name, sizeof(chosen->name), "%s",
             request->step ? TA_TRIAL_ORDER
             : request->placement
                 ? timed_name(&material->timings, request->placement)
                 : request->options.algorithm);
    chosen->node_of =
        ta_alloc(problem->view->traffic->ranks, sizeof(*chosen->node_of), &err);
    if (!chosen->node_of)
        return cli_fail(&err);

    struct ta_numbers order =
        request->step ? request->step->order : (struct ta_numbers){0};
    int status = CLI_OK;

    if (order.count)
        memcpy(chosen->node_of, order.at, order.count * sizeof(*order.at));
    else if (request->placement)
        status = read_placement(request->placement, problem, chosen);
    else
        status = find_placement(request, problem, chosen);
    if (status != CLI_OK)
        return status;
    chosen->metrics =
        ta_metrics_create(problem->view->traffic, problem->view->allocation,
                          chosen->node_of, &err);
    if (!chosen->metrics ||
        ta_problem_score(problem->view, chosen->node_of, &chosen->score,
                         &err) ||
        ta_bound_find(problem->view->traffic, NULL, problem->view->allocation,
                      chosen->node_of, &material->bound, &err))
        return cli_fail(&err);
    return CLI_OK;
}

static int run_rivals(const struct request *request, struct material *material)
{
    struct ta_map_options options = request->options;
    double limit_s = request->mapping.time_limit_s;
    struct ta_buffer list = {0};
    struct ta_error err;
    bool shown = !request->json &&
                 (!request->figure || !strcmp(request->figure, "methods"));

    options.settings = NULL;
    ta_buffer_printf(&list, "block,%s",
                     shown && request->rivals ? request->rivals : "");
    for (size_t i = 0; shown && !request->rivals && i < TA_COUNT(usual_rivals);
         i++)
        if (strcasecmp(usual_rivals[i], material->chosen.name) != 0 &&
            ta_algorithm_find(usual_rivals[i], NULL))
            ta_buffer_printf(&list, ",%s", usual_rivals[i]);
    if (ta_buffer_check(&list, &err) == 0)
        material->rivals =
            ta_compare(material->problem.view, &options,
                       strcmp(list.data, "block,all") != 0 ? list.data : NULL,
                       limit_s > 0 ? limit_s : TA_COMPARE_TIME_LIMIT_S, &err);
    ta_buffer_clear(&list);
    return material->rivals ? CLI_OK : cli_fail(&err);
}

static int publish(const struct request *request,
                   const struct ta_report *report)
{
    struct ta_buffer out = {0};
    struct ta_json json = {0};
    struct ta_error err;
    int status;

    if (request->replay && !request->figure &&
        !ta_report_judge(report).measured)
        cli_note("warning: the times in %s do not decide the verdict, which "
                 "says why",
                 request->replay);
    if (request->json) {
        ta_report_json(report, &json);
        status = ta_json_print(&json, TA_JSON_INDENTED, &out, &err);
    } else if (request->figure) {
        status = ta_report_figure(report, request->figure, &out, &err);
    } else {
        status = ta_report_html(report, &out, &err);
    }
    if (status == 0)
        return cli_output(&out, request->output);
    ta_buffer_clear(&out);
    return cli_fail(&err);
}

/* The rows are the initial placement, the chosen one, and then the rest. */
static int compose(const struct request *request,
                   const struct material *material)
{
    const struct problem *problem = &material->problem;
    const struct ta_comparison *rivals = material->rivals;
    const struct report_step *step = request->step;
    bool given = has_given_order(rivals);
    struct ta_error err;
    struct ta_method *rows = ta_alloc(rivals->count + 1, sizeof(*rows), &err);
    size_t count = 2;

    if (!rows)
        return cli_fail(&err);
    rows[0] = rivals->methods[given];
    rows[0].seconds = 0;
    rows[1] = material->chosen;
    for (size_t i = 0; i < rivals->count; i++)
        if (i != given && strcmp(rivals->methods[i].name, rows[1].name) != 0)
            rows[count++] = rivals->methods[i];

    struct ta_report report = {
        .profile =
            step && step->title ? step->title : basename(problem->profile_name),
        .machine = problem->machine ? ta_machine_summary(problem->machine)
                                    : "no known topology",
        .baseline = rows[0].name,
        .method = rows[1].name,
        .thorough = !request->placement && !rows[1].cut_short &&
                    !strcasecmp(rows[1].name, "auto"),
        .assumptions =
            problem->machine ? ta_machine_assumptions(problem->machine) : NULL,
        .node_names = problem->node_names,
        .problem = problem->view,
        .node_of = rows[1].node_of,
        .before = rows[0].metrics,
        .after = rows[1].metrics,
        .score_before = rivals->initial,
        .score_after = rows[1].score,
        .bound = material->bound,
        .mpi_share = problem->profile->about.mpi_share,
        .time_model = ta_machine_time_model(problem->machine),
        .method_count = count,
        .methods = rows,
        .timings = material->timings.count ? &material->timings : NULL,
        .step = step ? step->story.data : NULL,
        .past = step ? &step->past : NULL};
    int status = publish(request, &report);

    free(rows);
    return status;
}

static int run(struct request *request)
{
    struct material material = {0};
    int status = mapping_options(&request->mapping, &request->options);

    if (status == CLI_OK)
        status = problem_load(&request->problem, &material.problem);
    if (status == CLI_OK)
        status = mapping_prepare(&request->mapping, &material.problem,
                                 &request->options);
    if (status == CLI_OK && request->replay)
        status = load_timings(request->replay, &material);
    if (status == CLI_OK && request->step)
        status = report_step_timings(request->step, &material.timings);
    if (status == CLI_OK)
        status = choose(request, &material);
    if (status == CLI_OK)
        status = run_rivals(request, &material);
    if (status == CLI_OK && request->replay)
        status = judge_timings(request, &material);
    if (status == CLI_OK)
        status = compose(request, &material);
    ta_comparison_destroy(material.rivals);
    ta_metrics_destroy(material.chosen.metrics);
    free(material.chosen.node_of);
    ta_timings_clear(&material.timings);
    problem_clear(&material.problem);
    return status;
}

static int run_for_step(struct request *request)
{
    const struct problem_args *problem = &request->problem;
    struct report_step step = {0};

    if (problem->nodes || problem->tasks_per_node || problem->hostfile ||
        request->placement || request->replay || request->mapping.algorithm)
        return cli_usage("--step brings its own nodes, order and times");
    int status = report_step_load(&step, request->operand, &request->problem,
                                  &request->mapping);

    request->step = &step;
    if (status == CLI_OK)
        status = run(request);
    request->step = NULL;
    report_step_clear(&step);
    return status;
}

int cmd_report(int argc, char **argv)
{
    struct request request = {0};
    struct ta_error err;
    const struct ta_option options[] = {
        {"step", "JOB.STEP", "show a step that ran, with its history and trial",
         .text = &request.operand},
        PROBLEM_OPTIONS(&request.problem),
        MAPPING_OPTIONS(&request.mapping),
        {"placement", "FILE", "show this placement, and find none",
         .text = &request.placement},
        {"algorithms", "LIST",
         "the methods to compare it with, or all (default: auto, scotch, "
         "greedy-wh, greedy-mc, rcm and cyclic)",
         .text = &request.rivals},
        {"replay", "FILE", "times from topoaware replay, as JSON or CSV",
         .text = &request.replay},
        {"figure", "NAME",
         "write one figure as SVG: replay, phases, load, nodes, difference, "
         "links, methods, ranks or allocation",
         .text = &request.figure},
        {"json", NULL, "print only the verdict and the metrics, as JSON",
         .flag = &request.json},
        CLI_OUTPUT_OPTION(&request.output),
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware report",
        .summary = "Show what a better placement would gain, as one HTML page.",
        .options = options,
        .notes = "Example:\n  topoaware report --profile stencil:8x8x8 "
                 "--machine topology.conf \\\n      --nodes 'n[1-16]' -o "
                 "report.html\n"};

    cli_parse(&usage, argc, argv);
    if (request.json && request.figure)
        return cli_usage("choose one of --json and --figure");
    if (request.placement && request.mapping.algorithm)
        return cli_usage("choose one of --placement and --algorithm");
    if ((request.figure &&
         ta_report_figure(NULL, request.figure, NULL, &err)) ||
        (request.rivals && strcmp(request.rivals, "all") != 0 &&
         ta_compare_check(request.rivals, &err)))
        return cli_usage("%s", err.message);
    return request.operand ? run_for_step(&request) : run(&request);
}
