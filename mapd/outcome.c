#include "mapd/outcome.h"

#include "lib/cost/saving.h"
#include "lib/text/units.h"
#include "mapd/log.h"

static double gain(const double change[2])
{
    return change[0] > 0 ? 1 - change[1] / change[0] : 0;
}

static void count(const struct outcome *outcome, struct ta_status *totals)
{
    const struct ta_answer *answer = outcome->answer;

    totals->requests++;
    if (!answer) {
        totals->cancelled++;
    } else if (answer->cause) {
        totals->refusals[answer->cause < TA_CAUSES ? answer->cause
                                                   : TA_CAUSE_WORKER]++;
    } else {
        struct ta_credit credit =
            ta_saving_credit(&answer->before, &answer->after);

        totals->answers++;
        totals->answer_hits += answer->cached;
        totals->shared += outcome->shared;
        totals->cut_short += answer->cut_short;
        /* A step with no profile has no traffic to gain on. */
        totals->predictions += answer->before.hop_bytes > 0;
        totals->hop_bytes_gain += gain(credit.hop_bytes);
        totals->congestion_gain += gain(credit.busiest_s);
    }
}

static void put_result(const struct outcome *outcome, struct ta_buffer *line)
{
    const struct ta_answer *answer = outcome->answer;

    if (!answer) {
        ta_buffer_puts(line, " result=cancelled");
    } else if (answer->cause) {
        ta_buffer_printf(line, " result=refused cause=%s",
                         ta_cause_name(answer->cause));
        log_put_text(line, "why", answer->refusal);
    } else {
        ta_buffer_printf(
            line, " result=%s hop_bytes=%s busiest_link=%s%s%s",
            answer->cached    ? "cached"
            : outcome->shared ? "shared"
                              : "mapped",
            ta_units_change(answer->before.hop_bytes, answer->after.hop_bytes)
                .text,
            ta_units_change(answer->before.max_congestion,
                            answer->after.max_congestion)
                .text,
            answer->cut_short ? " cut_short=yes" : "",
            answer->advisory ? " advisory=yes" : "");
        if (answer->after.forecast.priced)
            ta_buffer_printf(line, " communication_time=%s",
                             ta_units_change(answer->before.forecast.seconds,
                                             answer->after.forecast.seconds)
                                 .text);
    }
}

void outcome_note(const struct outcome *outcome, struct user *user,
                  struct ta_status *totals)
{
    const struct request *request = outcome->request;
    struct ta_buffer line = {0};

    count(outcome, totals);
    if (!users_may_log(user))
        return;
    ta_buffer_printf(&line, "uid=%u", user->uid);
    if (request->ranks) {
        ta_buffer_printf(&line, " step=%u.%u ranks=%u nodes=%u", request->job,
                         request->step, request->ranks, request->nodes);
        log_put_text(&line, "profile", request->profile);
    }
    put_result(outcome, &line);
    ta_buffer_printf(&line, " seconds=%.3f", outcome->took_s);
    if (!line.failed)
        log_line("%s", line.data);
    ta_buffer_clear(&line);
}
