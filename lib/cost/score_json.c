#include "lib/cost/score_json.h"

void ta_score_json(struct ta_json *json, const char *key,
                   const struct ta_score *score)
{
    ta_json_open_object(json, key);
    ta_json_put_double(json, "hop_bytes", score->hop_bytes);
    ta_json_put_double(json, "internode_bytes", score->internode_bytes);
    ta_json_put_double(json, "max_congestion", score->max_congestion);
    ta_json_put_double(json, "max_fabric_congestion",
                       score->max_fabric_congestion);
    ta_json_close(json);
}
