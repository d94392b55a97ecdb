/* score_json.h - a score under the keys that every command uses. */
#ifndef TA_COST_SCORE_JSON_H
#define TA_COST_SCORE_JSON_H

#include "lib/cost/score.h"
#include "lib/text/json.h"

/* Add it as an object. */
void ta_score_json(struct ta_json *json, const char *key,
                   const struct ta_score *score);

/* Add "saving" to the open object, if `after` has a forecast. */
void ta_saving_json(struct ta_json *json, const struct ta_score *before,
                    const struct ta_score *after);

#endif
