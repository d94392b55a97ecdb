#include "lib/mapping/auto/judge.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

/* Sums in another order differ by about this much. */
#define ROUNDING 1e-12

static int compare(double a, double b)
{
    return a < b * (1 - ROUNDING) ? -1 : b < a * (1 - ROUNDING);
}

/* Balanced may not trade one busy link for many that are nearly as busy. */
static bool crowds_links(const struct ta_run *run, const struct ta_score *score)
{
    return run->options->objective == TA_OBJECTIVE_BALANCED &&
           compare(score->congestion_norm, run->before.congestion_norm) > 0;
}

/* Negative if a is better than b for the run's objective. */
static int rank(const struct ta_judge *judge, const struct ta_score *a,
                const struct ta_score *b)
{
    int hops = compare(a->hop_bytes, b->hop_bytes);
    int busiest = compare(a->max_congestion, b->max_congestion);

    if (judge->run->options->objective == TA_OBJECTIVE_HOPS)
        return hops ? hops : busiest;
    if (judge->run->options->objective == TA_OBJECTIVE_CONGESTION)
        return busiest ? busiest : hops;
    if (a->hop_bytes > judge->run->before.hop_bytes ||
        a->max_congestion > judge->run->before.max_congestion ||
        crowds_links(judge->run, a))
        return 1;
    if (hops * busiest >= 0)
        return hops + busiest;
    double x = ta_goal_rate(&judge->goal, a->hop_bytes, a->max_congestion);
    double y = ta_goal_rate(&judge->goal, b->hop_bytes, b->max_congestion);

    return (x > y) - (x < y);
}

static struct ta_rating rate(const struct ta_judge *judge,
                             const struct ta_score *score)
{
    const struct ta_score *before = &judge->run->before;
    double spread_s = score->congestion_norm / before->congestion_norm *
                      before->max_congestion;
    double crowding =
        crowds_links(judge->run, score) ? TA_GOAL_CEILING_COST : 0;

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
    int order = rank(judge, &score, &run->after);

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
