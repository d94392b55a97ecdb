#include "lib/cost/score_json.h"

#include <math.h>

#include "lib/cost/saving.h"

void ta_score_json(struct ta_json *json, const char *key,
                   const struct ta_score *score)
{
    ta_json_open_object(json, key);
    ta_json_put_double(json, "hop_bytes", score->hop_bytes);
    ta_json_put_double(json, "internode_bytes", score->internode_bytes);
    ta_json_put_double(json, "max_congestion", score->max_congestion);
    ta_json_put_double(json, "max_fabric_congestion",
                       score->max_fabric_congestion);
    if (score->split_groups)
        ta_json_put_double(json, "split_groups", score->split_groups);
    ta_json_close(json);
}

void ta_saving_json(struct ta_json *json, const struct ta_score *before,
                    const struct ta_score *after)
{
    const struct ta_forecast *forecast = &after->forecast;
    struct ta_saving saving = ta_saving_of(before, after);
    bool timed = forecast->run_s > 0;

    if (!forecast->priced)
        return;
    ta_json_open_object(json, "saving");
    ta_json_put_double(json, "before_seconds", before->forecast.seconds);
    ta_json_put_double(json, "after_seconds", forecast->seconds);
    ta_json_put_double(json, "share", saving.share);
    ta_json_put_double(json, "seconds", timed ? saving.seconds : NAN);
    ta_json_put_double(json, "share_of_run", timed ? saving.share_of_run : NAN);
    ta_json_put_double(json, "long_run_share", 1 - forecast->long_run_ratio);
    ta_json_put_double(json, "worst_share", 1 - forecast->worst_ratio);
    ta_json_put_bool(json, "overloads", forecast->overloads);
    ta_json_put_bool(json, "guessed_bandwidths", forecast->guesses_bandwidth);
    ta_json_put_bool(json, "guessed_latencies", forecast->guesses_latency);
    ta_json_put_string(json, "drawback",
                       ta_drawback_text(ta_saving_drawback(before, after)));
    ta_json_put_string(json, "text", ta_saving_line(before, after).text);
    ta_json_close(json);
}
