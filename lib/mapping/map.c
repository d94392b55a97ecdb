#include "lib/mapping/map.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/mapping/algorithm.h"
#include "lib/mapping/candidates.h"
#include "lib/mapping/pins.h"
#include "lib/mapping/pmi/search.h"
#include "lib/mapping/settings.h"
#include "lib/mapping/whole_nodes.h"

static const char *const efforts[] = {"normal", "fast", "best"};
static const char *const moves[] = {"ranks", "nodes"};

static int index_of(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!strcasecmp(name, names[i]))
            return (int)i;
    return -1;
}

int ta_effort_parse(const char *name, enum ta_effort *effort,
                    struct ta_error *err)
{
    int index = index_of(name, efforts, TA_COUNT(efforts));

    if (index < 0)
        return TA_FAIL(
            err, TA_EINPUT,
            "no effort is named '%.60s'; choose fast, normal or best", name);
    *effort = (enum ta_effort)index;
    return 0;
}

int ta_move_parse(const char *name, enum ta_move *move, struct ta_error *err)
{
    int index = index_of(name, moves, TA_COUNT(moves));

    if (index < 0)
        return TA_FAIL(err, TA_EINPUT,
                       "cannot move '%.60s'; choose ranks or nodes", name);
    *move = (enum ta_move)index;
    return 0;
}

const char *ta_effort_name(enum ta_effort effort)
{
    return efforts[effort];
}

const char *ta_move_name(enum ta_move move)
{
    return moves[move];
}

struct ta_map_options ta_map_defaults(void)
{
    return (struct ta_map_options){
        .algorithm = "auto", .threads = 1, .deadline_s = TA_NO_DEADLINE};
}

/* Each node's count of ranks, all above 0. */
static uint32_t *count_ranks(const struct ta_problem *problem,
                             const uint32_t *node_of, struct ta_error *err)
{
    uint32_t nodes = problem->allocation->nodes;
    uint32_t *counts = ta_alloc(nodes, sizeof(*counts), err);

    if (!counts)
        return NULL;
    for (uint32_t r = 0; r < problem->traffic->ranks; r++) {
        if (node_of[r] >= nodes) {
            ta_error_set(err, TA_EINPUT, "rank %u is on node %u of only %u", r,
                         node_of[r], nodes);
            goto fail;
        }
        counts[node_of[r]]++;
    }
    for (uint32_t n = 0; n < nodes; n++) {
        if (counts[n] == 0) {
            ta_error_set(err, TA_EINPUT, "node %u has no ranks", n);
            goto fail;
        }
    }
    return counts;
fail:
    free(counts);
    return NULL;
}

/* No algorithm is trusted to have kept the counts. */
static int check_counts(const struct ta_run *run, struct ta_error *err)
{
    uint32_t *counts = count_ranks(run->problem, run->node_of, err);
    int status = counts ? 0 : -1;

    if (counts &&
        memcmp(counts, run->slots,
               run->problem->allocation->nodes * sizeof(*counts)) != 0)
        status = TA_FAIL(err, TA_ESYSTEM, "it changed a node's count of ranks");
    if (status)
        ta_error_prefix(err, "algorithm %s", run->options->algorithm);
    free(counts);
    return status;
}

enum ta_move ta_map_move(const struct ta_problem *problem,
                         const struct ta_map_options *options)
{
    bool is_auto =
        ta_algorithm_find(options->algorithm, NULL) == &ta_algorithm_auto;

    return is_auto && ta_problem_follows_nodes(problem) ? TA_MOVE_NODES
                                                        : options->move;
}

static int run_plain(const struct ta_algorithm *algorithm, struct ta_run *run,
                     struct ta_error *err)
{
    const struct ta_map_options *options = run->options;

    /* auto has moves of its own for whole nodes. */
    if (algorithm != &ta_algorithm_auto)
        return options->move == TA_MOVE_NODES ? ta_whole_nodes_run(run, err)
                                              : algorithm->run(run, err);
    /* The objective time searches by way of the other objectives. */
    return options->within.bytes && options->objective != TA_OBJECTIVE_TIME
               ? ta_pmi_search_run(run, err)
               : algorithm->run(run, err);
}

/* An algorithm sees only the traffic, and its answer is priced afterwards. */
static int run_algorithm(const struct ta_algorithm *algorithm,
                         struct ta_run *run, struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    bool is_auto = algorithm == &ta_algorithm_auto;
    struct ta_problem plain = *problem;

    if (is_auto && problem->judge &&
        run->options->objective == TA_OBJECTIVE_BALANCED)
        return ta_settings_read(run->options, NULL, 0, err)
                   ? -1
                   : ta_candidates_run(run, err);
    plain.judge = NULL;
    run->problem = &plain;
    bool failed = run_plain(algorithm, run, err) || check_counts(run, err) ||
                  (!run->scored && ta_pins_restore(run, err));

    run->problem = problem;
    if (failed || !problem->judge)
        return -failed;
    return ta_judge_forecast(problem->judge, run->node_of, TA_NO_DEADLINE,
                             &run->after.forecast, NULL, err);
}

int ta_map(const struct ta_problem *problem,
           const struct ta_map_options *options, uint32_t *node_of,
           struct ta_map_result *result, struct ta_error *err)
{
    const struct ta_traffic *traffic = problem->traffic;
    const struct ta_algorithm *algorithm =
        ta_algorithm_find(options->algorithm, err);
    uint32_t *slots =
        algorithm ? count_ranks(problem, problem->initial, err) : NULL;
    struct ta_map_options own = *options;
    struct ta_run run = {.problem = problem,
                         .options = &own,
                         .slots = slots,
                         .node_of = node_of};
    int status = -1;

    own.move = ta_map_move(problem, options);
    if (!slots || ta_problem_score(problem, problem->initial, &run.before, err))
        goto out;
    memcpy(node_of, problem->initial, traffic->ranks * sizeof(*node_of));
    if (run_algorithm(algorithm, &run, err) ||
        (own.move == TA_MOVE_NODES && ta_whole_nodes_check(&run, err)))
        goto out;
    *result = (struct ta_map_result){run.before, run.after, run.cut_short};
    status = 0;
out:
    free(slots);
    return status;
}

bool ta_run_expired(struct ta_run *run)
{
    if (ta_clock_passed(run->options->deadline_s))
        run->cut_short = true;
    return run->cut_short;
}

void ta_run_offer(struct ta_run *run, const uint32_t *node_of,
                  const struct ta_score *score)
{
    const struct ta_map_options *options = run->options;

    if (ta_objective_compare(options->objective, &run->before, score,
                             &run->after) >= 0)
        return;
    run->after = *score;
    memcpy(run->node_of, node_of,
           run->problem->traffic->ranks * sizeof(*node_of));
    if (options->better)
        options->better(options->context, run->node_of, score);
}

int ta_run_fits(const struct ta_run *run, const uint32_t *node_of,
                struct ta_error *err)
{
    struct ta_pmi_budget budget = run->options->within;
    size_t bytes = 0;

    if (budget.bytes &&
        ta_pmi_map_measure(budget, node_of, run->problem->traffic->ranks,
                           run->problem->allocation->nodes, &bytes, err))
        return -1;
    return bytes <= budget.bytes;
}
