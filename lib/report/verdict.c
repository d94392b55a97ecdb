#include "lib/report/verdict.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "lib/base/alloc.h"
#include "lib/cost/saving.h"
#include "lib/text/units.h"

/* How far scaling its traffic down may shift a placement's ratio of metrics. */
#define REPLAY_ROUNDING 0.05
/* Of the recorded run. Two runs in the same order differ by more. */
#define NEGLIGIBLE_SHARE 0.01

TA_PRINTF(2, 3)
static void say(struct ta_report_verdict *verdict, const char *format, ...)
{
    size_t used = strlen(verdict->detail);
    va_list args;

    va_start(args, format);
    vsnprintf(verdict->detail + used, sizeof(verdict->detail) - used, format,
              args);
    va_end(args);
}

bool ta_report_fitted(const struct ta_report *report, double seconds[2])
{
    const struct ta_time_model *model = report->time_model;

    if (!model)
        return false;
    seconds[0] = ta_time_model_predict(model, report->before->value);
    seconds[1] = ta_time_model_predict(model, report->after->value);
    return seconds[0] > 0 && seconds[1] > 0;
}

static bool is_negligible(const struct ta_report *report)
{
    return report->score_after.forecast.run_s > 0 &&
           ta_saving_of(&report->score_before, &report->score_after)
                   .share_of_run < NEGLIGIBLE_SHARE;
}

static void judge_by_model(const struct ta_report *report,
                           struct ta_report_verdict *verdict)
{
    static const char *const words[][2] = {
        [TA_MERIT_NONE] = {"none", "Nothing to gain: keep the present order"},
        [TA_MERIT_GAIN] = {"gain", "Reordering should help"},
        [TA_MERIT_LOSS] = {"loss",
                           "This placement is worse: keep the present order"},
        [TA_MERIT_TRADE_OFF] = {"mixed",
                                "A trade-off: time it before you use it"}};
    const struct ta_score *before = &report->score_before;
    const struct ta_score *after = &report->score_after;
    unsigned merit = ta_accept(TA_OBJECTIVE_BALANCED, before, after);
    double seconds[2];

    if (ta_report_fitted(report, seconds))
        merit |= ta_merit_of(seconds[0], seconds[1]);
    verdict->key = words[merit][0];
    verdict->headline = words[merit][1];
    if (merit == TA_MERIT_NONE && before->hop_bytes > 0 && !report->thorough)
        verdict->headline = "Nothing to gain from this placement";
    if (merit == TA_MERIT_GAIN && is_negligible(report)) {
        verdict->key = "none";
        verdict->headline =
            after->forecast.guesses_bandwidth
                ? "The saving is negligible, by guessed bandwidths"
                : "The saving is negligible";
    }
}

/* Names prove little: auto's placement depends on the nodes and the options.
 * Ratios are compared, because a replay may be scaled. */
static bool metrics_agree(const struct ta_report *report,
                          const struct ta_timed *timed,
                          const struct ta_timed *baseline)
{
    static const enum ta_metric metrics[] = {TA_METRIC_WH, TA_METRIC_ICV};

    for (size_t i = 0; i < TA_COUNT(metrics); i++) {
        enum ta_metric m = metrics[i];
        double ours = report->after->value[m] * baseline->metrics[m];
        double theirs = timed->metrics[m] * report->before->value[m];

        if (timed->measured[m] && baseline->measured[m] &&
            fabs(ours - theirs) > REPLAY_ROUNDING * fmax(ours, theirs))
            return false;
    }
    return true;
}

/* Why these times say nothing of the report's placements, or NULL. */
static const char *objection_to(const struct ta_report *report,
                                const struct ta_timed *timed,
                                const struct ta_timed *baseline)
{
    if (!strcasecmp(baseline->name, "block") &&
        strcmp(report->baseline, "block") != 0)
        return "but the order given here was not timed";
    if (report->past && !report->past->tried)
        return "but that trial had other nodes or another order";
    if (!metrics_agree(report, timed, baseline))
        return "but their metrics show other placements than these, or "
               "another machine";
    if (timed->outcome == TA_OUTCOME_TOO_FEW)
        return "but the rounds are too few to tell that from noise";
    return NULL;
}

static void overrule(const struct ta_timed *timed,
                     struct ta_report_verdict *verdict)
{
    verdict->measured = true;
    if (timed->outcome == TA_OUTCOME_FASTER &&
        timed->ratio <= 1 - TA_LEAST_GAIN) {
        verdict->key = "gain";
        verdict->headline = "Reordering is measurably faster";
    } else if (timed->outcome == TA_OUTCOME_SLOWER &&
               timed->ratio >= 1 + TA_LEAST_GAIN) {
        verdict->key = "loss";
        verdict->headline =
            "Reordering is measurably slower: keep the present order";
    } else if (strcmp(verdict->key, "none") != 0) {
        verdict->key = "none";
        verdict->headline = "No gain could be measured";
    }
}

static void judge_by_clock(const struct ta_report *report,
                           struct ta_report_verdict *verdict)
{
    const struct ta_timings *timings = report->timings;
    const struct ta_timed *baseline = timings->placements;
    const struct ta_timed *timed = ta_timings_find(timings, report->method);

    if (!timed || timed == baseline) {
        say(verdict,
            "The times do not set a placement named %.60s against one named "
            "%s. ",
            report->method, report->baseline);
        return;
    }

    const char *remark = objection_to(report, timed, baseline);

    if (!remark) {
        overrule(timed, verdict);
        remark = timed->outcome == TA_OUTCOME_NOISE
                     ? "which is within noise"
                     : "which is more than noise";
    }
    /* Only replay's JSON has a scale. Other times may be whole runs. */
    say(verdict,
        "Over %zu round%s, the median%s was %s with %.60s and %s with %.60s: "
        "%.2f of the time, %s. ",
        timed->rounds, timed->rounds == 1 ? "" : "s",
        timings->scale > 0 ? " for the traffic alone" : "",
        ta_units_seconds(timed->summary.median).text, timed->name,
        ta_units_seconds(baseline->summary.median).text, baseline->name,
        timed->ratio, remark);
}

static void tell_forecast(const struct ta_report *report,
                          struct ta_report_verdict *verdict)
{
    const struct ta_score *before = &report->score_before;
    const struct ta_score *after = &report->score_after;
    const char *drawback = ta_drawback_text(ta_saving_drawback(before, after));

    say(verdict, "Expected of %.60s: %s.", report->method,
        ta_saving_line(before, after).text);
    if (drawback)
        say(verdict, " This order %s.", drawback);
    if (ta_saving_guesses(&after->forecast))
        say(verdict,
            " The real %s may make that more or less: topoaware probe measures "
            "them.",
            ta_saving_guesses(&after->forecast));
}

static void tell_model(const struct ta_report *report,
                       struct ta_report_verdict *verdict)
{
    const double *before = report->before->value;
    const double *after = report->after->value;
    double seconds[2];

    if (before[TA_METRIC_WH] == 0 && after[TA_METRIC_WH] == 0)
        say(verdict, "No traffic leaves a node.");
    else if (report->score_after.forecast.priced)
        tell_forecast(report, verdict);
    else if (before[TA_METRIC_WH] == after[TA_METRIC_WH] &&
             before[TA_METRIC_MC] == after[TA_METRIC_MC])
        say(verdict,
            "By the model, %.60s changes neither hop-bytes nor the time on the "
            "busiest link.",
            report->method);
    else
        say(verdict,
            "By the model, %.60s changes hop-bytes by %s and the time on the "
            "busiest link by %s.",
            report->method,
            ta_units_change(before[TA_METRIC_WH], after[TA_METRIC_WH]).text,
            ta_units_change(before[TA_METRIC_MC], after[TA_METRIC_MC]).text);
    if (ta_report_fitted(report, seconds) && seconds[0] != seconds[1])
        say(verdict, " The time by the machine's fitted model changes by %s.",
            ta_units_change(seconds[0], seconds[1]).text);
}

struct ta_report_verdict ta_report_judge(const struct ta_report *report)
{
    struct ta_report_verdict verdict = {0};

    judge_by_model(report, &verdict);
    if (report->timings)
        judge_by_clock(report, &verdict);
    tell_model(report, &verdict);

    bool gains = !strcmp(verdict.key, "gain");

    if (gains && !verdict.measured)
        say(&verdict, " That is a prediction: topoaware %s measures it.",
            report->step ? "trial" : "replay");
    if (report->mpi_share > 0 && (gains || report->score_after.forecast.priced))
        say(&verdict,
            " The recorded run spent %.0f%% of its time in MPI, and only that "
            "part can shrink.",
            100 * report->mpi_share);
    return verdict;
}
