/* watchdog.h - hold map to its time limit, whatever it is doing.
 *
 * The search stops by itself. But a read may stall, and one pass over a large
 * profile takes seconds. So soon after the limit, a thread has the best order
 * so far printed, and ends the process. */
#ifndef TA_TOOL_WATCHDOG_H
#define TA_TOOL_WATCHDOG_H

#include <pthread.h>

#include "lib/mapping/map.h"

/* Scores that are not known yet are NAN. */
struct interim {
    struct ta_placement placement;
    struct ta_map_result result;
    enum ta_move move;
    bool moved;
};

/* Start from all zeros. It does nothing unless it is started. */
struct watchdog {
    int (*print)(void *context, const struct interim *interim);
    void *context;
    struct interim interim;
    struct ta_map_options watched; /* as they were */
    double fire_s;
    bool started;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stopped;
};

/* For options with a deadline. print returns the exit status. The baseline
 * must last until watchdog_stop(). */
int watchdog_start(struct watchdog *watchdog,
                   const struct ta_placement *baseline,
                   const struct ta_map_options *options,
                   int (*print)(void *context, const struct interim *interim),
                   void *context, struct ta_error *err);

/* memcpy(), to something that print reads. */
void watchdog_write(struct watchdog *watchdog, void *to, const void *from,
                    size_t size);

/* Score the baseline, for the interim result. */
int watchdog_score(struct watchdog *watchdog, const struct ta_problem *problem,
                   struct ta_error *err);

/* Make a search with these options report to the watchdog. */
void watchdog_follow(struct watchdog *watchdog,
                     const struct ta_problem *problem,
                     struct ta_map_options *options);

/* Call it before any output. It does not return if the thread is printing. */
void watchdog_stop(struct watchdog *watchdog);

#endif
