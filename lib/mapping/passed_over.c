#include "lib/mapping/passed_over.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/cost/saving.h"
#include "lib/mapping/algorithm.h"

/* A reason is not worth a noticeable wait at launch. */
#define MOST_RANKS 4096
#define MOST_ENTRIES 100000

static bool is_worth_asking(const struct ta_problem *problem,
                            const struct ta_map_options *options,
                            const uint32_t *node_of)
{
    const struct ta_traffic *traffic = problem->traffic;

    return problem->judge && traffic->ranks <= MOST_RANKS &&
           traffic->first[traffic->ranks] <= MOST_ENTRIES &&
           ta_algorithm_find(options->algorithm, NULL) == &ta_algorithm_auto &&
           !ta_clock_passed(options->deadline_s) &&
           !memcmp(node_of, problem->initial,
                   traffic->ranks * sizeof(*node_of));
}

enum ta_drawback ta_map_passed_over(const struct ta_problem *problem,
                                    const struct ta_map_options *options,
                                    const uint32_t *node_of)
{
    if (!is_worth_asking(problem, options, node_of))
        return TA_DRAWBACK_NONE;

    uint32_t *other = ta_alloc(problem->traffic->ranks, sizeof(*other), NULL);
    struct ta_map_options quick = ta_map_defaults();
    struct ta_problem plain = *problem;
    struct ta_map_result result;
    struct ta_error err;

    plain.judge = NULL;
    plain.capacities = NULL;
    quick.effort = TA_EFFORT_FAST;
    quick.move = ta_map_move(problem, options);
    quick.deadline_s = options->deadline_s;

    bool found = other && !ta_map(&plain, &quick, other, &result, &err) &&
                 ta_merit_of(result.before.hop_bytes, result.after.hop_bytes) ==
                     TA_MERIT_GAIN &&
                 !ta_judge_forecast(problem->judge, other, quick.deadline_s,
                                    &result.after.forecast, NULL, &err);

    free(other);
    return found ? ta_saving_drawback(&result.before, &result.after)
                 : TA_DRAWBACK_NONE;
}
