/* score_json.h - a score under the keys that every command uses. */
#ifndef TA_METRICS_SCORE_JSON_H
#define TA_METRICS_SCORE_JSON_H

#include "lib/base/json.h"
#include "lib/metrics/score.h"

/* Add it as an object. */
void ta_score_json(struct ta_json *json, const char *key,
                   const struct ta_score *score);

#endif
