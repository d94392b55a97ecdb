#include "lib/report/report.h"

#include <string.h>

#include "lib/base/alloc.h"
#include "lib/cost/score_json.h"
#include "lib/report/figures.h"
#include "lib/report/svg.h"
#include "lib/report/verdict.h"
#include "lib/text/units.h"

#define RUNS_SHOWN 16

static const struct section {
    const char *name;
    const char *heading;
    ta_figure *draw;
    bool needs_forecast;
} sections[] = {
    {"replay", "Measured time", ta_figure_replay, false},
    {"phases", "Time by phase", ta_figure_phases, true},
    {"load", "Load on the fullest node", ta_figure_load, true},
    {"nodes", "Traffic between nodes", ta_figure_nodes, false},
    {"difference", "What the placement changes", ta_figure_difference, false},
    {"links", "Load on the links", ta_figure_links, false},
    {"methods", "Methods compared", ta_figure_methods, false},
    {"ranks", "Traffic between ranks", ta_figure_ranks, false},
    {"allocation", "The allocation", ta_figure_allocation, false},
};

static const char style[] =
    "body{font:16px/1.5 Helvetica,Arial,sans-serif;color:#222;background:#fff;"
    "max-width:840px;margin:2em auto;padding:0 1em;overflow-wrap:break-word}\n"
    "header{border-left:6px solid #a6adb4;background:#f5f6f7;"
    "padding:.8em 1.2em}\n"
    "header.gain{border-color:" TA_SVG_AFTER "}\n"
    "header.loss,header.mixed{border-color:" TA_SVG_BEFORE "}\n"
    "h1{font-size:1.6em;margin:0}header p{margin:.3em 0 0}\n"
    "h2{font-size:1.15em;margin:2em 0 .6em;break-after:avoid}\n"
    "figure{margin:0;break-inside:avoid}svg{max-width:100%;height:auto}\n"
    "figcaption,.note{font-size:.875em;color:#555}\n"
    "table{border-collapse:collapse;width:100%;font-size:.9em}\n"
    "th,td{padding:.3em .6em;text-align:right;border-bottom:1px solid #e3e6e9}"
    "\nthead th{border-bottom-color:#222}td{white-space:nowrap}\n"
    "th:first-child{text-align:left}tbody th{font-weight:normal}\n"
    "#history *{text-align:left;white-space:normal}.this{font-weight:bold}\n";

static void put_element(struct ta_buffer *out, const char *open,
                        const char *text, const char *close)
{
    ta_buffer_puts(out, open);
    ta_svg_escape(out, text);
    ta_buffer_puts(out, close);
}

static void put_head(const struct ta_report *report, struct ta_buffer *out)
{
    struct ta_report_verdict verdict = ta_report_judge(report);
    uint32_t ranks = report->problem->traffic->ranks;
    uint32_t nodes = report->problem->allocation->nodes;

    put_element(out,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n"
                "<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                "<title>topoaware: ",
                report->profile, "</title>\n");
    ta_buffer_printf(out,
                     "<style>\n%s</style>\n</head>\n<body>\n"
                     "<header class=\"%s\">\n<h1>%s</h1>\n",
                     style, verdict.key, verdict.headline);
    put_element(out, "<p>", verdict.detail, "</p>\n</header>\n");
    put_element(out, "<p class=\"note\">Profile <b>", report->profile, "</b>");
    ta_buffer_printf(out, ": %u rank%s on %u node%s, sending %s in all.", ranks,
                     ranks == 1 ? "" : "s", nodes, nodes == 1 ? "" : "s",
                     ta_units_bytes(report->before->value[TA_METRIC_TV]).text);
    put_element(out, " Network: ", report->machine, ".</p>\n");
    if (report->step)
        put_element(out, "<p>", report->step, "</p>\n");
}

static void put_row(struct ta_buffer *out, const char *title,
                    struct ta_quantity (*unit)(double), double before,
                    double after)
{
    ta_buffer_printf(out,
                     "<tr><th>%s</th><td>%s</td><td>%s</td><td>%s</td></tr>\n",
                     title, unit(before).text, unit(after).text,
                     ta_units_change(before, after).text);
}

static void put_table(const struct ta_report *report, struct ta_buffer *out)
{
    static const struct {
        const char *title;
        enum ta_metric metric;
        struct ta_quantity (*unit)(double);
    } rows[] = {
        {"Hop-bytes: bytes times the links they cross", TA_METRIC_WH,
         ta_units_bytes},
        {"Bytes between nodes", TA_METRIC_ICV, ta_units_bytes},
        {"Time on the busiest link", TA_METRIC_MC, ta_units_seconds},
        {"Time on the busiest link between switches", TA_METRIC_FMC,
         ta_units_seconds},
    };
    const double *before = report->before->value;
    const double *after = report->after->value;
    double seconds[2];

    put_element(out, "<table>\n<thead><tr><th>By the model</th><th>Before: ",
                ta_svg_label(report->baseline).text, "</th>");
    put_element(out, "<th>After: ", ta_svg_label(report->method).text,
                "</th><th>Change</th></tr></thead>\n<tbody>\n");
    if (report->score_after.forecast.priced)
        put_row(out, "Expected time in communication", ta_units_seconds,
                report->score_before.forecast.seconds,
                report->score_after.forecast.seconds);
    for (size_t i = 0; i < TA_COUNT(rows); i++)
        put_row(out, rows[i].title, rows[i].unit, before[rows[i].metric],
                after[rows[i].metric]);
    if (ta_report_fitted(report, seconds))
        put_row(out, "Time by the machine's fitted model", ta_units_seconds,
                seconds[0], seconds[1]);
    ta_buffer_puts(out, "</tbody>\n</table>\n");
}

static void put_bound(struct ta_buffer *out, const char *title,
                      struct ta_quantity (*unit)(double), double after,
                      double bound)
{
    if (after == 0 || bound == 0)
        return;
    if (ta_bound_is_met(after, bound))
        ta_buffer_printf(out, "<p>No order can lower %s further.</p>\n", title);
    else
        ta_buffer_printf(out,
                         "<p>No order can bring %s below %s, a further %s. "
                         "The best may be well above that.</p>\n",
                         title, unit(bound).text,
                         ta_units_change(after, bound).text);
}

static void put_caveats(const struct ta_report *report, struct ta_buffer *out)
{
    const struct ta_warnings *assumed = report->assumptions;

    ta_buffer_puts(out, "<p class=\"note\">Time on a link is its bytes over "
                        "its bandwidth. It is not a run time.");
    if (report->score_after.forecast.guesses_pairs)
        ta_buffer_puts(out,
                       " Bytes and times on links, here and in the figures, "
                       "count the pairs of collectives, which are a guess.");
    if (!report->problem->allocation->network)
        ta_buffer_puts(out, " With no topology, the bandwidth is a guess.");
    for (size_t i = 0; assumed && i < assumed->count; i++)
        put_element(out, i ? "; " : " Assumed about the machine: ",
                    assumed->lines[i], i + 1 < assumed->count ? "" : ".");
    ta_buffer_puts(out, "</p>\n");
}

static void put_run(struct ta_buffer *out, const struct ta_journal_entry *entry,
                    bool marked)
{
    struct ta_run_row row = ta_runs_row(entry);

    ta_buffer_puts(out, marked ? "<tr class=\"this\">" : "<tr>");
    for (unsigned c = 0; c < row.cells; c++) {
        put_element(out, entry ? "<td>" : "<th>", row.cell[c], "");
        if (c + 1 == TA_RUN_CELLS && *row.remark)
            put_element(out, ": ", row.remark, "");
        ta_buffer_puts(out, entry ? "</td>" : "</th>");
    }
    if (row.cells < TA_RUN_CELLS) {
        ta_buffer_printf(out, "<td colspan=\"%u\">", TA_RUN_CELLS - row.cells);
        put_element(out, "", row.remark, "</td>");
    }
    ta_buffer_puts(out, "</tr>\n");
}

/* The latest entries, and the step's own however old they are. */
static void put_history(const struct ta_past *past, struct ta_buffer *out)
{
    const struct ta_journal *journal = &past->journal;

    ta_buffer_puts(out, "<h2>History</h2>\n<table id=\"history\">\n<thead>");
    put_run(out, NULL, false);
    ta_buffer_puts(out, "</thead>\n<tbody>\n");
    for (size_t i = 0; i < journal->count; i++) {
        const struct ta_journal_entry *entry = &journal->entry[i];

        if (entry == past->run || entry == past->trial ||
            i + RUNS_SHOWN >= journal->count)
            put_run(out, entry, entry == past->run);
    }
    ta_buffer_puts(out, "</tbody>\n</table>\n<p class=\"note\">" TA_RUNS_CAVEAT
                        "</p>\n");
}

static int put_section(const struct ta_report *report,
                       const struct section *section, struct ta_buffer *out,
                       struct ta_error *err)
{
    struct ta_buffer caption = {0};

    ta_buffer_printf(out, "<h2>%s</h2>\n<figure id=\"%s\">\n", section->heading,
                     section->name);

    int status = section->draw(report, out, &caption, err) ||
                 ta_buffer_check(&caption, err);

    if (!status)
        put_element(out, "<figcaption>", caption.data,
                    "</figcaption>\n</figure>\n");
    ta_buffer_clear(&caption);
    return -status;
}

int ta_report_html(const struct ta_report *report, struct ta_buffer *out,
                   struct ta_error *err)
{
    put_head(report, out);
    put_table(report, out);
    put_bound(out, "hop-bytes", ta_units_bytes, report->score_after.hop_bytes,
              report->bound.hop_bytes);
    put_bound(out, "the time on the busiest link", ta_units_seconds,
              report->score_after.max_congestion, report->bound.max_congestion);
    put_caveats(report, out);
    if (report->past && report->past->journal.count)
        put_history(report->past, out);
    for (size_t i = 0; i < TA_COUNT(sections); i++)
        if ((report->problem->judge || !sections[i].needs_forecast) &&
            put_section(report, &sections[i], out, err))
            return -1;
    ta_buffer_puts(out, "<p class=\"note\">To save a figure as SVG, run "
                        "topoaware report again with --figure and one of:");
    for (size_t i = 0; i < TA_COUNT(sections); i++)
        ta_buffer_printf(out, "%s %s", i ? "," : "", sections[i].name);
    ta_buffer_puts(out, ".</p>\n</body>\n</html>\n");
    return ta_buffer_check(out, err);
}

int ta_report_figure(const struct ta_report *report, const char *name,
                     struct ta_buffer *out, struct ta_error *err)
{
    const struct section *section = NULL;
    struct ta_buffer caption = {0};

    for (size_t i = 0; i < TA_COUNT(sections); i++)
        if (!strcmp(name, sections[i].name))
            section = &sections[i];
    if (!section)
        return TA_FAIL(
            err, TA_EINPUT,
            "no figure is named '%.60s'; choose replay, phases, load, "
            "nodes, difference, links, methods, ranks or allocation",
            name);
    if (!report)
        return 0;

    size_t size = out->size;
    int status = section->draw(report, out, &caption, err) ||
                 ta_buffer_check(&caption, err) || ta_buffer_check(out, err);

    if (!status && out->size == size) {
        ta_error_set(err, TA_EINPUT, "figure %s is empty. %s", name,
                     caption.data);
        status = 1;
    }
    ta_buffer_clear(&caption);
    return -status;
}

static void put_metrics(struct ta_json *json, const char *key,
                        const struct ta_metrics *metrics)
{
    ta_json_open_object(json, key);
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        ta_json_put_double(json, ta_metric_info(m)->key, metrics->value[m]);
    ta_json_close(json);
}

void ta_report_json(const struct ta_report *report, struct ta_json *json)
{
    struct ta_report_verdict verdict = ta_report_judge(report);

    ta_json_open_object(json, NULL);
    ta_json_put_u64(json, "version", 1);
    ta_json_put_string(json, "verdict", verdict.key);
    ta_json_put_bool(json, "measured", verdict.measured);
    ta_json_put_string(json, "headline", verdict.headline);
    ta_json_put_string(json, "detail", verdict.detail);
    ta_json_put_string(json, "algorithm", report->method);
    if (report->past) {
        ta_runs_json(json, "run", report->past->folder, report->past->run);
        ta_runs_json(json, "trial", report->past->folder, report->past->trial);
    }
    put_metrics(json, "before", report->before);
    put_metrics(json, "after", report->after);
    ta_bound_json(json, &report->bound);
    ta_saving_json(json, &report->score_before, &report->score_after);
}
