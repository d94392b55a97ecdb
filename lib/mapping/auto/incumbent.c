#include "lib/mapping/auto/incumbent.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/cost/accept.h"

static struct ta_rating rate(const struct ta_incumbent *incumbent,
                             const struct ta_score *score)
{
    const struct ta_score *before = &incumbent->run->before;
    double norm_s = score->congestion_norm / before->congestion_norm *
                    before->max_congestion;
    double penalty = ta_objective_is_crowded(incumbent->run->options->objective,
                                             before, score)
                         ? TA_GOAL_CEILING_COST
                         : 0;

    return (struct ta_rating){
        .peak = ta_goal_rate(&incumbent->goal, score->hop_bytes,
                             score->max_congestion) +
                penalty,
        .norm = ta_goal_rate(&incumbent->goal, score->hop_bytes, norm_s)};
}

int ta_incumbent_offer(struct ta_incumbent *incumbent, const uint32_t *node_of,
                       uint64_t serial, struct ta_rating *rating,
                       struct ta_error *err)
{
    struct ta_run *run = incumbent->run;
    const struct ta_problem *problem = run->problem;
    uint32_t ranks = problem->traffic->ranks;
    uint32_t *placement = ta_alloc(ranks, sizeof(*placement), err);
    struct ta_score score;
    bool overloads;

    if (!placement)
        return -1;
    for (uint32_t r = 0; r < ranks; r++)
        placement[r] = incumbent->target->deco.order[node_of[r]];
    /* The search adds loads up in its own order, and rounds otherwise. */
    int status = ta_problem_overloads(problem, placement, &overloads, err);

    if (status || overloads) {
        *rating = (struct ta_rating){INFINITY, INFINITY};
        free(placement);
        return status;
    }
    if (!memcmp(placement, problem->initial, ranks * sizeof(*placement))) {
        score = run->before;
    } else if (ta_score_placement(problem->traffic, problem->allocation,
                                  placement, &score, err)) {
        free(placement);
        return -1;
    }
    *rating = rate(incumbent, &score);
    pthread_mutex_lock(&incumbent->lock);
    if (run->options->candidate)
        run->options->candidate(run->options->context, placement, serial);
    int order = ta_objective_compare(run->options->objective, &run->before,
                                     &score, &run->after);

    if (order < 0 || (order == 0 && serial < incumbent->serial)) {
        incumbent->serial = serial;
        run->after = score;
        memcpy(run->node_of, placement, ranks * sizeof(*placement));
        if (order < 0 && run->options->better)
            run->options->better(run->options->context, run->node_of, &score);
    }
    pthread_mutex_unlock(&incumbent->lock);
    free(placement);
    return 0;
}

void ta_incumbent_advance(struct ta_incumbent *incumbent, double work)
{
    const struct ta_map_options *options = incumbent->run->options;

    pthread_mutex_lock(&incumbent->lock);
    incumbent->work_done += work;
    if (options->progress)
        options->progress(
            options->context,
            fmin(incumbent->work_done / incumbent->work_planned, 1));
    pthread_mutex_unlock(&incumbent->lock);
}
