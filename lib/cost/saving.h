/* saving.h - what an order is expected to save, in figures and in the words
 * that every command uses. It needs only the C library, for the plugin. */
#ifndef TA_COST_SAVING_H
#define TA_COST_SAVING_H

#include "lib/cost/score.h"

/* A loss is negative. */
struct ta_saving {
    double share; /* of the time in communication */
    /* Both are 0 if the recorded run's length is unknown. The model's time in
     * communication counts as no more than the run really spent in MPI. */
    double seconds;
    double share_of_run;
};

/* In all of these, `before` is the baseline's score. All zeros unless `after`
 * has a forecast. */
struct ta_saving ta_saving_of(const struct ta_score *before,
                              const struct ta_score *after);

/* Tell a forecast how long the recorded run was. */
struct ta_about;
void ta_saving_set_run(struct ta_forecast *forecast,
                       const struct ta_about *recorded);

/* Hop-bytes and the busiest link's seconds, in the baseline and then in the new
 * order. */
struct ta_credit {
    double hop_bytes[2];
    double busiest_s[2];
};

/* Those of the scores, but without the pairs that are a guess if these would
 * add to the gain. */
struct ta_credit ta_saving_credit(const struct ta_score *before,
                                  const struct ta_score *after);

struct ta_words {
    char text[320];
};

/* "communication time -31% (saves 1.2 s, 9% of the recorded run)", with what
 * that guesses; or "" if there is no forecast. */
struct ta_words ta_saving_time(const struct ta_score *before,
                               const struct ta_score *after);

/* That, and then "hop-bytes -37%, busiest link -50%". These two are as
 * credited, and say so if that leaves pairs out. */
struct ta_words ta_saving_line(const struct ta_score *before,
                               const struct ta_score *after);

/* What the forecast holds against an order. */
enum ta_drawback ta_saving_drawback(const struct ta_score *before,
                                    const struct ta_score *after);

/* To follow "the order", as "would overload a node"; NULL for none. */
const char *ta_drawback_text(unsigned drawback);

/* Why a search kept the baseline. */
struct ta_words ta_saving_why_none(const struct ta_score *after);

/* "bandwidths", else "latencies", or NULL if the forecast guesses nothing. */
const char *ta_saving_guesses(const struct ta_forecast *forecast);

/* To follow "whole nodes only, as". */
#define TA_FOLLOWS_NODES "the program's traffic follows its nodes"

#endif
