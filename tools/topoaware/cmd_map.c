/* topoaware map: find a placement, and print it for a launcher. */
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/cost/bound.h"
#include "lib/cost/saving.h"
#include "lib/cost/score_json.h"
#include "lib/mapping/algorithm.h"
#include "lib/mapping/pmi_limit.h"
#include "lib/placement/formats.h"
#include "lib/text/units.h"
#include "tools/common/mapping.h"
#include "tools/topoaware/commands.h"
#include "tools/topoaware/watchdog.h"

#define CUT_SHORT                                                              \
    "cut short by the time limit: this is the best so far, and another run "   \
    "may differ"

struct request {
    struct problem_args problem;
    struct mapping_args mapping;
    struct ta_map_options options;
    struct ta_pmi_budget budget;
    enum ta_placement_format format;
    const char *output;
    bool quiet;
    struct ta_bound bound; /* for JSON */
    struct mapping_progress progress;
    struct watchdog watchdog;
};

static int list_algorithms(void)
{
    struct ta_buffer text = {0};

    for (size_t i = 0; ta_algorithm_at(i); i++)
        ta_buffer_printf(&text, "%-18s %s\n", ta_algorithm_at(i)->name,
                         ta_algorithm_at(i)->summary);
    return cli_output(&text, NULL);
}

static int write_answer(const struct request *request, enum ta_move move,
                        const struct ta_placement *placement,
                        const struct ta_map_result *result,
                        struct ta_buffer *out, struct ta_error *err)
{
    const struct ta_map_options *options = &request->options;
    struct ta_json json = {0};

    if (request->format != TA_FORMAT_JSON)
        return ta_placement_write(placement, request->format, out, err);
    ta_placement_open_json(placement, &json);
    ta_json_put_string(&json, "algorithm", options->algorithm);
    ta_json_put_string(&json, "objective",
                       ta_objective_name(options->objective));
    ta_json_put_string(&json, "effort", ta_effort_name(options->effort));
    ta_json_put_string(&json, "move", ta_move_name(move));
    ta_json_put_bool(&json, "cut_short", result->cut_short);
    ta_score_json(&json, "before", &result->before);
    ta_score_json(&json, "after", &result->after);
    ta_bound_json(&json, &request->bound);
    ta_saving_json(&json, &result->before, &result->after);
    return ta_json_print(&json, TA_JSON_ONE_LINE, out, err);
}

static int print_answer(const struct request *request, enum ta_move move,
                        const struct ta_placement *placement,
                        const struct ta_map_result *result)
{
    struct ta_buffer text = {0};
    struct ta_error err;

    if (write_answer(request, move, placement, result, &text, &err) == 0)
        return cli_output(&text, request->output);
    ta_buffer_clear(&text);
    return cli_fail(&err);
}

static int print_interim(void *context, const struct interim *interim)
{
    const struct request *request = context;
    const struct ta_map_result *result = &interim->result;

    mapping_unwatch(&request->progress);
    int status =
        print_answer(request, interim->move, &interim->placement, result);

    if (status == CLI_OK && !request->quiet)
        cli_note("%s",
                 interim->moved
                     ? ta_saving_line(&result->before, &result->after).text
                     : "the order is unchanged");
    if (status == CLI_OK)
        cli_note(CUT_SHORT);
    return status;
}

static void tell_gain(const struct ta_map_options *options,
                      const struct problem *problem, const uint32_t *node_of,
                      struct ta_map_result result, double seconds)
{
    const struct ta_problem *view = problem->view;
    const char *drawback =
        ta_drawback_text(ta_saving_drawback(&result.before, &result.after));
    bool unchanged = !memcmp(node_of, view->initial,
                             view->traffic->ranks * sizeof(*node_of));
    struct ta_buffer line = {0};

    ta_buffer_printf(&line, "%.100s: %s, %s", problem->profile_name,
                     unchanged
                         ? "the order is unchanged"
                         : ta_saving_line(&result.before, &result.after).text,
                     ta_units_seconds(seconds).text);
    if (unchanged && view->judge &&
        ta_algorithm_find(options->algorithm, NULL) == &ta_algorithm_auto)
        ta_buffer_printf(&line, "; %s", ta_saving_why_none(&result.after).text);
    if (!unchanged && drawback)
        ta_buffer_printf(&line, "; this order %s", drawback);
    if (ta_map_move(view, options) != options->move)
        ta_buffer_puts(&line, "; whole nodes only, as " TA_FOLLOWS_NODES);
    if (!line.failed)
        cli_note("%s", line.data);
    ta_buffer_clear(&line);
}

static int search(struct request *request, const struct problem *problem,
                  uint32_t *node_of, struct ta_map_result *result,
                  struct ta_error *err)
{
    struct ta_map_options options = request->options;
    struct ta_pmi_limit pmi_limit;

    mapping_watch(&request->progress, &options);
    watchdog_follow(&request->watchdog, problem->view, &options);
    int status = ta_map_pmi_limited(problem->view, &options, request->budget,
                                    node_of, result, &pmi_limit, err);

    watchdog_stop(&request->watchdog);
    mapping_unwatch(&request->progress);
    if (status == 0 && pmi_limit.fitted && !request->quiet)
        cli_note("the best order needs a PMI map of %zu bytes, so this is "
                 "another",
                 pmi_limit.best_bytes);
    return status;
}

static int solve(struct request *request, const struct problem *problem)
{
    struct ta_placement answer = *problem->placement;
    double start_s = ta_clock_now_s();
    struct ta_map_result result;
    struct ta_error err;

    answer.node_of = ta_alloc(answer.ranks, sizeof(*answer.node_of), &err);
    if (!answer.node_of ||
        search(request, problem, answer.node_of, &result, &err)) {
        free(answer.node_of);
        return cli_fail(&err);
    }
    int status =
        print_answer(request, ta_map_move(problem->view, &request->options),
                     &answer, &result);

    if (status == CLI_OK && !request->quiet)
        tell_gain(&request->options, problem, answer.node_of, result,
                  ta_clock_now_s() - start_s);
    if (status == CLI_OK && result.cut_short)
        cli_note(CUT_SHORT);
    free(answer.node_of);
    return status;
}

/* It comes before the search, to be within the time limit. */
static int find_bound(struct request *request, const struct ta_problem *view)
{
    struct ta_bound bound;
    struct ta_error err;

    if (request->format != TA_FORMAT_JSON)
        return CLI_OK;
    if (ta_bound_find(view->traffic, NULL, view->allocation, view->initial,
                      &bound, &err))
        return cli_fail(&err);
    watchdog_write(&request->watchdog, &request->bound, &bound, sizeof(bound));
    return CLI_OK;
}

/* The watchdog starts as soon as there is an order to print. */
static int load(struct request *request, struct problem *problem)
{
    struct watchdog *watchdog = &request->watchdog;
    int status = problem_load_baseline(&request->problem, problem);
    struct ta_error err;

    if (status != CLI_OK)
        return status;
    if (watchdog_start(watchdog, problem->placement, &request->options,
                       print_interim, request, &err))
        return cli_fail(&err);
    status = problem_load_unpriced(&request->problem, problem);
    if (status == CLI_OK && watchdog_score(watchdog, problem->view, &err))
        status = cli_fail(&err);
    if (status == CLI_OK)
        status = find_bound(request, problem->view);
    return status == CLI_OK ? problem_price(problem) : status;
}

static int run(struct request *request)
{
    struct problem problem = {0};
    int status = mapping_options(&request->mapping, &request->options);

    if (status == CLI_OK)
        status = load(request, &problem);
    if (status == CLI_OK)
        status =
            mapping_prepare(&request->mapping, &problem, &request->options);
    if (status == CLI_OK) {
        mapping_keep_safe(&request->mapping, &problem, &request->options);
        status = solve(request, &problem);
    }
    watchdog_stop(&request->watchdog);
    problem_clear(&problem);
    return status;
}

static int choose_budget(const char *pmi, unsigned bytes,
                         struct ta_pmi_budget *budget)
{
    *budget = ta_pmi_budget_of(pmi ? pmi : "");
    if (pmi && !budget->bytes)
        return cli_usage("--pmi takes pmi2 or pmix, not '%.60s'", pmi);
    if (bytes)
        budget->bytes = bytes;
    return CLI_OK;
}

int cmd_map(int argc, char **argv)
{
    struct request request = {.bound = {NAN, NAN}};
    const char *format = NULL;
    const char *pmi = NULL;
    unsigned pmi_bytes = 0;
    bool json = false;
    bool list = false;
    struct ta_error err;
    const struct ta_option options[] = {
        PROBLEM_OPTIONS(&request.problem),
        MAPPING_OPTIONS(&request.mapping),
        {"pmi", "NAME",
         "keep the PMI rank map as short as the plugin must under pmi2 or pmix",
         .text = &pmi},
        {"pmi-bytes", "N",
         "accept only an order whose PMI rank map fits N bytes",
         .count = &pmi_bytes},
        {"format", "NAME",
         "hostfile (default), cray, rankfile, taskmap or json",
         .text = &format},
        {"json", NULL, "the same as --format json", .flag = &json},
        CLI_OUTPUT_OPTION(&request.output),
        {"quiet", NULL, "do not print the predicted gain",
         .flag = &request.quiet, .letter = 'q'},
        {"list-algorithms", NULL, "list them and stop", .flag = &list},
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware map",
        .summary = "Find a better placement of a job's ranks on its nodes. "
                   "Each node keeps its count of ranks.",
        .options = options,
        .notes =
            "Examples:\n"
            "  topoaware map --profile lj512 --machine "
            "topology.conf --nodes 'n[1-16]'\n"
            "  topoaware map --profile lj512 -o hosts    # in a Slurm job\n"
            "  SLURM_HOSTFILE=hosts srun --distribution=arbitrary ./app\n"
            "See topoaware-map(1) for the settings that the job's MPI needs.\n",
    };

    cli_parse(&usage, argc, argv);
    if (list)
        return list_algorithms();
    if (format && ta_placement_format_parse(format, &request.format, &err))
        return cli_usage("%s", err.message);
    if (json && format && request.format != TA_FORMAT_JSON)
        return cli_usage("--json and --format %s contradict each other",
                         format);
    if (json)
        request.format = TA_FORMAT_JSON;
    return choose_budget(pmi, pmi_bytes, &request.budget) ? CLI_USAGE
                                                          : run(&request);
}
