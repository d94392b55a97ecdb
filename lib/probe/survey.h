/* survey.h - which pairs of nodes to measure, and what the numbers show. */
#ifndef TA_PROBE_SURVEY_H
#define TA_PROBE_SURVEY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"

#define TA_SURVEY_IDLE UINT32_MAX
#define TA_SURVEY_MAX_LEVELS 4

struct ta_sample {
    uint32_t a;
    uint32_t b;
    double bandwidth; /* bytes a second, above 0 */
    double latency_s; /* one way, above 0 */
};

/* Start as {.nodes = N}. */
struct ta_survey {
    uint32_t nodes;
    size_t count;
    size_t capacity;
    struct ta_sample *samples;
};

int ta_survey_add(struct ta_survey *survey, struct ta_sample sample,
                  struct ta_error *err);
void ta_survey_clear(struct ta_survey *survey);

/* Plan round number `round` of at most `rounds`: partner[n] is the node that
 * n measures with, or TA_SURVEY_IDLE. Returns the number of pairs, which is 0
 * once nothing is left to learn, or -1.
 *
 * Small allocations get every pair. Larger ones get neighbours in the list,
 * and then pairs from groups that have not met yet. */
long ta_survey_plan(const struct ta_survey *survey, unsigned round,
                    unsigned rounds, uint32_t *partner, struct ta_error *err);

/* Nested groups of nodes, innermost first. Groups are numbered by their first
 * node. There is no level for the whole allocation. */
struct ta_levels {
    unsigned count;
    bool by_latency; /* bandwidth showed none, but latency did */
    uint32_t groups[TA_SURVEY_MAX_LEVELS];
    uint32_t *group_of[TA_SURVEY_MAX_LEVELS];
};

/* Find the groups whose pairs are clearly and consistently faster than pairs
 * from different groups. There may be none. */
int ta_levels_infer(const struct ta_survey *survey, struct ta_levels *levels,
                    struct ta_error *err);
/* Accepts one that is all zeros. */
void ta_levels_clear(struct ta_levels *levels);

#endif
