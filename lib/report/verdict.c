#include "lib/report/verdict.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/base/units.h"

/* A change smaller than this is not worth a new order. */
#define LEAST_CHANGE 0.02
/* With fewer rounds, no difference can pass the test. */
#define LEAST_ROUNDS 4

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

static const struct ta_timed *find_timed(const struct ta_report *report)
{
    for (size_t i = 1; report->timings && i < report->timings->count; i++)
        if (!strcmp(report->timings->placements[i].name, report->method))
            return &report->timings->placements[i];
    return NULL;
}

static void judge_by_model(const struct ta_report *report,
                           struct ta_report_verdict *verdict)
{
    static const enum ta_metric metrics[] = {TA_METRIC_WH, TA_METRIC_MC};
    static const char *const keys[2][2] = {{"none", "loss"}, {"gain", "mixed"}};
    static const char *const headlines[2][2] = {
        {"Nothing to gain: keep the present order",
         "This placement is worse: keep the present order"},
        {"Reordering should help", "A trade-off: time it before you use it"}};
    bool gains = false;
    bool loses = false;

    for (size_t i = 0; i < 2; i++) {
        double before = report->before->value[metrics[i]];
        double after = report->after->value[metrics[i]];

        gains |= before > 0 && after <= before * (1 - LEAST_CHANGE);
        loses |= after > before * (1 + LEAST_CHANGE);
    }
    verdict->key = keys[gains][loses];
    verdict->headline = headlines[gains][loses];
    /* Only auto's search is wide enough to speak for other placements. */
    if (!gains && !loses && report->before->value[TA_METRIC_WH] > 0 &&
        strcmp(report->method, "auto") != 0)
        verdict->headline = "Nothing to gain from this placement";
}

static void judge_by_clock(const struct ta_timed *timed,
                           const struct ta_timed *baseline,
                           struct ta_report_verdict *verdict)
{
    verdict->measured = true;
    if (timed->outcome == TA_OUTCOME_FASTER &&
        timed->ratio <= 1 - LEAST_CHANGE) {
        verdict->key = "gain";
        verdict->headline = "Reordering is measurably faster";
    } else if (timed->outcome == TA_OUTCOME_SLOWER &&
               timed->ratio >= 1 + LEAST_CHANGE) {
        verdict->key = "loss";
        verdict->headline =
            "Reordering is measurably slower: keep the present order";
    } else if (strcmp(verdict->key, "none") != 0) {
        verdict->key = "none";
        verdict->headline = "No gain could be measured";
    }
    say(verdict,
        "Over %zu rounds, the traffic alone took a median of %s with %.60s and "
        "%s with %.60s: "
        "%.2f of the time, %s. ",
        timed->rounds, ta_units_seconds(timed->summary.median).text,
        timed->name, ta_units_seconds(baseline->summary.median).text,
        baseline->name, timed->ratio,
        timed->outcome == TA_OUTCOME_NOISE ? "which is within noise"
                                           : "which is more than noise");
}

struct ta_report_verdict ta_report_judge(const struct ta_report *report)
{
    struct ta_report_verdict verdict = {0};
    const struct ta_timed *timed = find_timed(report);
    const double *before = report->before->value;
    const double *after = report->after->value;

    judge_by_model(report, &verdict);
    if (timed && timed->rounds >= LEAST_ROUNDS)
        judge_by_clock(timed, report->timings->placements, &verdict);
    if (before[TA_METRIC_WH] == 0 && after[TA_METRIC_WH] == 0)
        say(&verdict, "No traffic leaves a node.");
    else if (before[TA_METRIC_WH] == after[TA_METRIC_WH] &&
             before[TA_METRIC_MC] == after[TA_METRIC_MC])
        say(&verdict,
            "By the model, %.60s changes neither hop-bytes nor the time on the "
            "busiest link.",
            report->method);
    else
        say(&verdict,
            "By the model, %.60s changes hop-bytes by %s and the time on the "
            "busiest link by %s.",
            report->method,
            ta_units_change(before[TA_METRIC_WH], after[TA_METRIC_WH]).text,
            ta_units_change(before[TA_METRIC_MC], after[TA_METRIC_MC]).text);
    if (strcmp(verdict.key, "gain") != 0)
        return verdict;
    if (!verdict.measured)
        say(&verdict, " That is a prediction: topoaware replay measures it.");
    if (report->mpi_share > 0)
        say(&verdict,
            " The recorded run spent %.0f%% of its time in MPI, and only that "
            "part can shrink.",
            100 * report->mpi_share);
    return verdict;
}
