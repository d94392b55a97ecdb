#include "lib/history/trials.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

int ta_trial_timings(const struct ta_journal_entry *trial,
                     struct ta_timings *timings, struct ta_error *err)
{
    struct ta_numbers times = trial->times_ms;

    if (times.count < 2 || times.count % 2)
        return TA_FAIL(err, TA_EINPUT, "the trial has no whole rounds");
    snprintf(timings->profile, sizeof(timings->profile), "%s",
             trial->profile ? trial->profile : "");
    timings->ranks = trial->ranks;
    timings->nodes = trial->nodes;
    timings->level = TA_TRIAL_LEVEL;
    if (!ta_timings_add(timings, "block", err) ||
        !ta_timings_add(timings, TA_TRIAL_ORDER, err))
        return -1;
    for (unsigned run = 0; run < times.count; run++)
        if (ta_timed_add_round(&timings->placements[ta_trial_reorders(run)],
                               fmax(1, times.at[run]) / 1000, err))
            return -1;
    return ta_timings_judge(timings, err);
}

void ta_trial_conclude(const struct ta_timings *timings,
                       struct ta_journal_entry *trial)
{
    const struct ta_timed *block = &timings->placements[0];
    const struct ta_timed *timed = &timings->placements[1];

    trial->rounds = (uint32_t)timed->rounds;
    trial->ratio = trial->ratio_low = trial->ratio_high = timed->ratio;
    for (size_t round = 0; round < timed->rounds; round++) {
        double ratio = timed->seconds[round] / block->seconds[round];

        trial->ratio_low = fmin(trial->ratio_low, ratio);
        trial->ratio_high = fmax(trial->ratio_high, ratio);
    }
    trial->verdict = timed->outcome == TA_OUTCOME_FASTER   ? TA_TRIAL_GAIN
                     : timed->outcome == TA_OUTCOME_SLOWER ? TA_TRIAL_LOSS
                     : timed->outcome == TA_OUTCOME_NOISE  ? TA_TRIAL_NOISE
                                                           : TA_NO_TRIAL;
}

uint64_t ta_trial_placement(const struct ta_step_record *record)
{
    struct ta_numbers order = record->answer.node_of;
    const char *nodes = record->request.nodes;
    struct ta_hash parts[] = {
        ta_hash_of(nodes, strlen(nodes)),
        ta_hash_of(order.count ? (const void *)order.at : "",
                   order.count * sizeof(*order.at))};
    struct ta_hash whole = ta_hash_of(parts, sizeof(parts));
    struct ta_wire in = ta_wire_over(whole.bytes, TA_HASH_BYTES);

    return ta_wire_u64(&in);
}
