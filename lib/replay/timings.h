/* timings.h - measured times of placements, and their JSON and CSV. */
#ifndef TA_REPLAY_TIMINGS_H
#define TA_REPLAY_TIMINGS_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/limits.h"
#include "lib/cost/metrics.h"
#include "lib/stats/stats.h"
#include "lib/text/json.h"

#define TA_TIMINGS_FORMAT "topoaware-replay"
#define TA_TIMINGS_VERSION 1
/* A difference counts when noise would give it less often than this. */
#define TA_TIMINGS_LEVEL 0.05

enum ta_outcome {
    TA_OUTCOME_BASELINE,
    TA_OUTCOME_FASTER,
    TA_OUTCOME_SLOWER,
    TA_OUTCOME_NOISE,
    TA_OUTCOME_TOO_FEW, /* rounds, for any difference to pass the test */
};

struct ta_timed {
    char name[128];
    size_t rounds;
    size_t capacity;
    double *seconds;
    double metrics[TA_METRICS];
    bool measured[TA_METRICS]; /* which of them are known */

    /* From ta_timings_judge(), against the first placement. */
    struct ta_summary summary;
    double ratio;   /* of the medians */
    double p_value; /* allowing for the number of placements */
    enum ta_outcome outcome;
};

/* Start from all zeros. What a file does not say stays so. */
struct ta_timings {
    char profile[256];
    uint64_t ranks;
    uint64_t nodes;
    double scale;
    double level; /* TA_TIMINGS_LEVEL unless it is set lower */
    size_t count;
    size_t capacity;
    struct ta_timed *placements;
};

/* The result is valid until the next placement is added. */
struct ta_timed *ta_timings_add(struct ta_timings *timings, const char *name,
                                struct ta_error *err);
int ta_timed_add_round(struct ta_timed *timed, double seconds,
                       struct ta_error *err);
void ta_timings_clear(struct ta_timings *timings);

/* The first placement of this name, in any letter case, or NULL. */
const struct ta_timed *ta_timings_find(const struct ta_timings *timings,
                                       const char *name);
/* Make that placement the first, and so the baseline. False if there is none.
 */
bool ta_timings_lead(struct ta_timings *timings, const char *name);

/* Every placement needs a round. The writers need this done. */
int ta_timings_judge(struct ta_timings *timings, struct ta_error *err);

/* "baseline", "faster", "slower", "within noise" or "too few rounds". */
const char *ta_outcome_name(enum ta_outcome outcome);

/* A line for each placement, for people. */
void ta_timings_table(const struct ta_timings *timings, struct ta_buffer *out);
/* It leaves the object open. */
void ta_timings_json(const struct ta_timings *timings, struct ta_json *json);
/* A row for each round of each placement. */
void ta_timings_csv(const struct ta_timings *timings, struct ta_buffer *out);

/* Read our JSON, or any CSV with a column "seconds", into empty timings. On
 * success there is a placement, and each has a round. Parsing leaves bytes
 * changed; name is for messages. */
int ta_timings_parse(struct ta_buffer *bytes, const char *name,
                     struct ta_timings *timings, struct ta_error *err);
int ta_timings_load(const char *path, struct ta_timings *timings,
                    struct ta_error *err);

#endif
