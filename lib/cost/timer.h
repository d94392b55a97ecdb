/* timer.h - how long a round of messages takes in one placement.
 *
 * Bytes take as long as the busiest link on their way needs, or as the busiest
 * rank needs to copy what stays in its node. Latency comes on top: the longest
 * of any pair, and a part of each further message's. */
#ifndef TA_COST_TIMER_H
#define TA_COST_TIMER_H

#include "lib/cost/variant.h"
#include "lib/machine/allocation.h"

/* A machine's file is never the whole truth, so each round is timed under each
 * of these. */
enum ta_condition {
    TA_AS_DESCRIBED,
    TA_SLOW_FABRIC,   /* other jobs, or tapering that nobody told us of */
    TA_SLOW_MESSAGES, /* more latency */
    /* The norm of all links counts, not only the busiest, and a torus breaks
     * its ties the other way. */
    TA_CROWDED_LINKS,
    /* Members drift apart, so a collective's rounds share the fabric. */
    TA_MINGLED_ROUNDS,
    TA_CONDITIONS,
};

/* The factor of TA_SLOW_MESSAGES. */
#define TA_SLOWER_MESSAGES 2

/* The time of a role's slowest rank. */
struct ta_seconds {
    double under[TA_CONDITIONS];
    /* Of a node-aware variant: the part of that spent inside the nodes. */
    double inside[TA_CONDITIONS];
};

/* Each thread needs its own. */
struct ta_timer;

struct ta_timer *ta_timer_create(const struct ta_stages *stages,
                                 const struct ta_allocation *allocation,
                                 struct ta_error *err);
/* Accepts NULL. */
void ta_timer_destroy(struct ta_timer *timer);

/* Write the time of a stage's variant for each role. */
int ta_timer_run(struct ta_timer *timer, const struct ta_stage *stage,
                 const struct ta_variant *variant, const uint32_t *node_of,
                 struct ta_seconds *of_role, struct ta_error *err);

/* The pairs and flows that it has looked at so far. */
double ta_timer_work(const struct ta_timer *timer);

/* The part of its latency that a message costs beside others of its rank. */
#define TA_OVERLAPPED_SHARE 0.25

#endif
