/* score_json.h - a score under the keys that every command uses. */
#ifndef TA_COST_SCORE_JSON_H
#define TA_COST_SCORE_JSON_H

#include "lib/cost/score.h"
#include "lib/text/json.h"

/* Add it as an object. */
void ta_score_json(struct ta_json *json, const char *key,
                   const struct ta_score *score);

#endif
