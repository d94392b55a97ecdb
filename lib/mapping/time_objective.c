/* A model is a sum of byte and message metrics, each of which some other
 * objective lowers. So take auto's answers for those, on the bytes and on the
 * model's own blend of bytes and messages, and climb on from the best. */
#include "lib/mapping/time_objective.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/cost/metrics.h"
#include "lib/graph/builder.h"
#include "lib/machine/time_model.h"

/* The climb's effort, in entries and links looked at. */
#define NORMAL_WORK 2e7
#define TRIALS_A_RANK 100

struct search {
    struct ta_run *run;
    struct ta_time_model model; /* without what no placement changes */
    uint32_t *trial;
    double best_s;
    double best[TA_METRICS];
};

/* Keep the trial if it is faster, fits, and overloads no node. */
static int consider(struct search *search, struct ta_error *err)
{
    const struct ta_problem *problem = search->run->problem;
    /* The first trial is the baseline. */
    int fits = isinf(search->best_s)
                   ? 1
                   : ta_run_fits(search->run, search->trial, err);
    bool overloads;

    if (fits < 0 ||
        ta_problem_overloads(problem, search->trial, &overloads, err))
        return -1;
    if (overloads || !fits)
        return 0;
    struct ta_metrics *metrics = ta_metrics_create(
        problem->traffic, problem->allocation, search->trial, err);

    if (!metrics)
        return -1;

    double seconds = ta_time_model_predict(&search->model, metrics->value);

    /* The margin keeps the order of additions from passing as a gain. */
    if (seconds < search->best_s * (1 - 1e-9)) {
        search->best_s = seconds;
        memcpy(search->best, metrics->value, sizeof(search->best));
        memcpy(search->run->node_of, search->trial,
               problem->traffic->ranks * sizeof(*search->trial));
    }
    ta_metrics_destroy(metrics);
    return 0;
}

/* Score the best, and pass it on if it is faster than earlier_s. */
static int announce(struct search *search, double earlier_s,
                    struct ta_error *err)
{
    struct ta_run *run = search->run;

    if (search->best_s >= earlier_s)
        return 0;
    if (ta_score_placement(run->problem->traffic, run->problem->allocation,
                           run->node_of, &run->after, err))
        return -1;
    if (run->options->better)
        run->options->better(run->options->context, run->node_of, &run->after);
    return 0;
}

static int try_objectives(struct search *search,
                          const struct ta_traffic *traffic,
                          struct ta_error *err)
{
    static const enum ta_objective objectives[] = {
        TA_OBJECTIVE_BALANCED, TA_OBJECTIVE_CONGESTION, TA_OBJECTIVE_HOPS};
    struct ta_run *run = search->run;
    struct ta_problem problem = *run->problem;
    struct ta_map_options options = *run->options;

    problem.traffic = traffic;
    options.algorithm = "auto";
    options.better = NULL;
    options.progress = NULL;
    for (size_t i = 0; i < TA_COUNT(objectives) && !ta_run_expired(run); i++) {
        struct ta_map_result result;
        double earlier_s = search->best_s;

        options.objective = objectives[i];
        if (ta_map(&problem, &options, search->trial, &result, err) ||
            consider(search, err) || announce(search, earlier_s, err))
            return -1;
        run->cut_short |= result.cut_short;
    }
    return 0;
}

/* Weigh each pair by what its bytes and its messages cost in the best
 * placement so far. */
static int try_blend(struct search *search, struct ta_error *err)
{
    struct ta_traffic blend = *search->run->problem->traffic;
    size_t entries = blend.first[blend.ranks];
    double message_s = 0;

    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        if (!strcmp(ta_metric_info(m)->unit, "messages"))
            message_s += search->model.weight[m] * search->best[m];
    if (message_s <= 0.01 * search->best_s)
        return 0;

    double share = message_s / search->best_s;
    double mean_bytes = fmax(search->best[TA_METRIC_ICV], 1) /
                        fmax(search->best[TA_METRIC_ICM], 1);
    uint64_t *bytes = ta_alloc(entries, sizeof(*bytes), err);

    if (!bytes)
        return -1;
    for (size_t e = 0; e < entries; e++)
        bytes[e] = ta_builder_weigh(blend.bytes[e], fmax(0, 1 - share)) +
                   ta_builder_weigh(ta_traffic_messages(&blend, e),
                                    share * mean_bytes);
    blend.bytes = bytes;

    int status = try_objectives(search, &blend, err);

    free(bytes);
    return status;
}

static bool is_pinned(const struct ta_problem *problem, uint32_t rank)
{
    return problem->pinned && problem->pinned[rank];
}

static bool swap_nodes(struct search *search, uint32_t a, uint32_t b)
{
    const struct ta_problem *problem = search->run->problem;

    if (a == b || search->run->slots[a] != search->run->slots[b])
        return false;
    for (uint32_t r = 0; r < problem->traffic->ranks; r++) {
        if (search->trial[r] != a && search->trial[r] != b)
            continue;
        if (is_pinned(problem, r))
            return false;
        search->trial[r] = a + b - search->trial[r];
    }
    return true;
}

/* Make the trial one exchange away from the best. False if none was made. */
static bool propose(struct search *search, struct ta_random *random)
{
    const struct ta_run *run = search->run;
    uint32_t ranks = run->problem->traffic->ranks;
    uint32_t r = ta_random_below(random, ranks);
    uint32_t s = ta_random_below(random, ranks);

    memcpy(search->trial, run->node_of, ranks * sizeof(*search->trial));
    if (run->options->move == TA_MOVE_NODES || ta_random_below(random, 2))
        return swap_nodes(search, run->node_of[r], run->node_of[s]);
    search->trial[r] = run->node_of[s];
    search->trial[s] = run->node_of[r];
    return run->node_of[r] != run->node_of[s] && !is_pinned(run->problem, r) &&
           !is_pinned(run->problem, s);
}

static int climb(struct search *search, struct ta_error *err)
{
    static const double effort[] = {
        [TA_EFFORT_FAST] = 0.1, [TA_EFFORT_NORMAL] = 1, [TA_EFFORT_BEST] = 10};
    struct ta_run *run = search->run;
    const struct ta_traffic *traffic = run->problem->traffic;
    double trial_work = (double)ta_traffic_pairs(traffic) + traffic->ranks +
                        run->problem->allocation->links;
    size_t trials = (size_t)(effort[run->options->effort] *
                             fmin(NORMAL_WORK / trial_work,
                                  (double)TRIALS_A_RANK * traffic->ranks));
    struct ta_random random = ta_random_stream(run->options->seed, 0);
    double earlier_s = search->best_s;

    for (size_t i = 0; i < trials && search->best_s > 0 && !ta_run_expired(run);
         i++)
        if (propose(search, &random) && consider(search, err))
            return -1;
    return announce(search, earlier_s, err);
}

int ta_time_objective_run(struct ta_run *run, struct ta_error *err)
{
    const struct ta_problem *problem = run->problem;
    struct search search = {.run = run, .best_s = HUGE_VAL};

    if (!run->options->time_model)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "the objective time needs a machine file with a "
                       "time_model; make one with topoaware replay and "
                       "topoaware fit");
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        if (!ta_metric_info(m)->fixed)
            search.model.weight[m] = run->options->time_model->weight[m];
    search.trial = ta_copy(problem->initial, problem->traffic->ranks,
                           sizeof(*search.trial), err);
    run->after = run->before;
    run->scored = true;

    int status = !search.trial || consider(&search, err) ||
                 try_objectives(&search, problem->traffic, err) ||
                 try_blend(&search, err) || climb(&search, err);

    free(search.trial);
    return -status;
}
