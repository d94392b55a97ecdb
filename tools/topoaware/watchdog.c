#include "tools/topoaware/watchdog.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "tools/common/cli.h"

/* For a search that has stopped to score what it has. */
#define GRACE_S 0.25
#define LONGEST_WAIT_S 1e9

static void *watch(void *context)
{
    struct watchdog *watchdog = context;
    double fire_s = fmin(watchdog->fire_s, LONGEST_WAIT_S);
    struct timespec until = {(time_t)fire_s,
                             (long)(1e9 * (fire_s - floor(fire_s)))};
    int status = 0;

    pthread_mutex_lock(&watchdog->lock);
    while (watchdog->print && status != ETIMEDOUT)
        status =
            pthread_cond_timedwait(&watchdog->stopped, &watchdog->lock, &until);
    if (watchdog->print)
        _exit(
            cli_finish(watchdog->print(watchdog->context, &watchdog->interim)));
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

int watchdog_start(struct watchdog *watchdog,
                   const struct ta_placement *baseline,
                   const struct ta_map_options *options,
                   int (*print)(void *context, const struct interim *interim),
                   void *context, struct ta_error *err)
{
    const struct ta_score unknown = {.hop_bytes = NAN,
                                     .internode_bytes = NAN,
                                     .max_congestion = NAN,
                                     .max_fabric_congestion = NAN};
    pthread_condattr_t monotonic;

    if (options->deadline_s == TA_NO_DEADLINE)
        return 0;
    uint32_t *node_of =
        ta_copy(baseline->node_of, baseline->ranks, sizeof(*node_of), err);

    if (!node_of)
        return -1;
    *watchdog = (struct watchdog){
        .print = print,
        .context = context,
        .interim = {*baseline, {unknown, unknown, true}, options->move, false},
        .fire_s = fmax(options->deadline_s, ta_clock_now_s()) + GRACE_S,
        .lock = PTHREAD_MUTEX_INITIALIZER};
    watchdog->interim.placement.node_of = node_of;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&watchdog->stopped, &monotonic);
    pthread_condattr_destroy(&monotonic);
    watchdog->started =
        !pthread_create(&watchdog->thread, NULL, watch, watchdog);
    if (watchdog->started)
        return 0;
    pthread_cond_destroy(&watchdog->stopped);
    free(node_of);
    return TA_FAIL(err, TA_ESYSTEM, "cannot start a thread for the time limit");
}

void watchdog_write(struct watchdog *watchdog, void *to, const void *from,
                    size_t size)
{
    if (watchdog->started)
        pthread_mutex_lock(&watchdog->lock);
    memcpy(to, from, size);
    if (watchdog->started)
        pthread_mutex_unlock(&watchdog->lock);
}

int watchdog_score(struct watchdog *watchdog, const struct ta_problem *problem,
                   struct ta_error *err)
{
    struct ta_score score;

    if (!watchdog->started)
        return 0;
    if (ta_problem_score(problem, problem->initial, &score, err))
        return -1;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->interim.result.before = watchdog->interim.result.after = score;
    pthread_mutex_unlock(&watchdog->lock);
    return 0;
}

static void keep_better(void *context, const uint32_t *node_of,
                        const struct ta_score *score)
{
    struct watchdog *watchdog = context;
    struct ta_placement *placement = &watchdog->interim.placement;

    pthread_mutex_lock(&watchdog->lock);
    memcpy(placement->node_of, node_of, placement->ranks * sizeof(*node_of));
    watchdog->interim.result.after = *score;
    watchdog->interim.moved = true;
    pthread_mutex_unlock(&watchdog->lock);
}

static void pass_progress(void *context, double fraction_done)
{
    struct watchdog *watchdog = context;

    pthread_mutex_lock(&watchdog->lock);
    watchdog->watched.progress(watchdog->watched.context, fraction_done);
    pthread_mutex_unlock(&watchdog->lock);
}

void watchdog_follow(struct watchdog *watchdog,
                     const struct ta_problem *problem,
                     struct ta_map_options *options)
{
    struct ta_map_result *result = &watchdog->interim.result;

    if (!watchdog->started)
        return;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->watched = *options;
    watchdog->interim.move = ta_map_move(problem, options);
    if (problem->judge)
        result->before.forecast = result->after.forecast =
            problem->judge->forecast;
    pthread_mutex_unlock(&watchdog->lock);
    options->better = keep_better;
    options->progress = options->progress ? pass_progress : NULL;
    options->context = watchdog;
}

void watchdog_stop(struct watchdog *watchdog)
{
    if (!watchdog->started)
        return;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->print = NULL;
    pthread_cond_signal(&watchdog->stopped);
    pthread_mutex_unlock(&watchdog->lock);
    pthread_join(watchdog->thread, NULL);
    pthread_cond_destroy(&watchdog->stopped);
    free(watchdog->interim.placement.node_of);
    watchdog->started = false;
}
