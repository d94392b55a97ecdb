#include "lib/mapping/auto/incumbent.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/mapping/objective.h"

static struct ta_rating rate(const struct ta_judge *judge,
                             const struct ta_score *score)
{
    const struct ta_score *before = &judge->run->before;
    double spread_s = score->congestion_norm / before->congestion_norm *
                      before->max_congestion;
    double crowding =
        ta_objective_is_crowded(judge->run->options->objective, before, score)
            ? TA_GOAL_CEILING_COST
            : 0;

    return (struct ta_rating){
        .peak = ta_goal_rate(&judge->goal, score->hop_bytes,
                             score->max_congestion) +
                crowding,
        .spread = ta_goal_rate(&judge->goal, score->hop_bytes, spread_s)};
}

int ta_judge_offer(struct ta_judge *judge, const uint32_t *node_of,
                   uint64_t ticket, struct ta_rating *rating,
                   struct ta_error *err)
{
    struct ta_run *run = judge->run;
    const struct ta_problem *problem = run->problem;
    uint32_t ranks = problem->traffic->ranks;
    uint32_t *placement = ta_alloc(ranks, sizeof(*placement), err);
    struct ta_score score;

    if (!placement)
        return -1;
    for (uint32_t r = 0; r < ranks; r++)
        placement[r] = judge->site->halving.order[node_of[r]];
    if (!memcmp(placement, problem->initial, ranks * sizeof(*placement))) {
        score = run->before;
    } else if (ta_score_placement(problem->traffic, problem->allocation,
                                  placement, &score, err)) {
        free(placement);
        return -1;
    }
    *rating = rate(judge, &score);
    pthread_mutex_lock(&judge->lock);
    int order = ta_objective_compare(run->options->objective, &run->before,
                                     &score, &run->after);

    if (order < 0 || (order == 0 && ticket < judge->best_ticket)) {
        judge->best_ticket = ticket;
        run->after = score;
        memcpy(run->node_of, placement, ranks * sizeof(*placement));
        if (order < 0 && run->options->better)
            run->options->better(run->options->context, run->node_of, &score);
    }
    pthread_mutex_unlock(&judge->lock);
    free(placement);
    return 0;
}

void ta_judge_advance(struct ta_judge *judge, double work)
{
    const struct ta_map_options *options = judge->run->options;

    pthread_mutex_lock(&judge->lock);
    judge->work_done += work;
    if (options->progress)
        options->progress(options->context,
                          fmin(judge->work_done / judge->work_planned, 1));
    pthread_mutex_unlock(&judge->lock);
}
