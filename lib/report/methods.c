/* Bars that set the methods' placements against the initial one. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "lib/report/figures.h"
#include "lib/report/svg.h"
#include "lib/text/units.h"

#define ROW 22
/* Longer bars are cut, or one bad method would flatten the good ones. */
#define LONGEST 2.0

/* Negative where the initial placement has nothing to divide by. */
static double ratio_of(const struct ta_report *report,
                       const struct ta_method *method, enum ta_metric metric)
{
    double before = report->before->value[metric];
    double after = method->metrics->value[metric];

    return before > 0 ? after / before : after > 0 ? -1 : 1;
}

static void draw_bar(struct ta_buffer *svg, struct ta_rect row,
                     const struct ta_axis *axis, double ratio, bool chosen)
{
    bool cut = ratio < 0 || ratio > axis->high;
    double width = row.width * (cut ? 1 : ta_axis_part(axis, ratio));

    ta_svg_rect(svg, (struct ta_rect){row.x, row.y + 4, width, ROW - 8},
                chosen ? TA_SVG_AFTER : TA_SVG_OTHER);
    if (cut)
        ta_buffer_printf(svg,
                         "<path d=\"M%.1f %.1fl5 -16h4l-5 16z\" "
                         "fill=\"#ffffff\"/>\n",
                         row.x + width - 18, row.y + ROW - 3);
    if (ratio >= 0)
        ta_svg_text(svg, row.x + row.width + 36, row.y + 15, TA_SVG_END, "%.*f",
                    ratio < 9.995 ? 2 : 0, ratio);
}

static void draw_panel(const struct ta_report *report, struct ta_buffer *svg,
                       struct ta_rect box, enum ta_metric metric,
                       const char *title)
{
    char ratio[64];
    struct ta_axis axis = {0, 1, TA_UNIT_NONE, ratio, true};
    struct ta_rect row = box;

    snprintf(ratio, sizeof(ratio), "Ratio to %s",
             ta_svg_label(report->baseline).text);
    for (size_t i = 0; i < report->method_count; i++)
        if (report->methods[i].metrics)
            axis.high = fmax(
                axis.high,
                fmin(LONGEST, ratio_of(report, &report->methods[i], metric)));
    ta_axis_round(&axis);
    ta_svg_text(svg, box.x + box.width / 2, 17, TA_SVG_MIDDLE TA_SVG_BOLD, "%s",
                title);
    ta_svg_bottom_axis(svg, box, &axis);
    for (size_t i = 0; i < report->method_count; i++) {
        const struct ta_method *method = &report->methods[i];

        if (!method->metrics)
            continue;
        draw_bar(svg, row, &axis, ratio_of(report, method, metric),
                 !strcmp(method->name, report->method));
        row.y += ROW;
    }
    ta_svg_line(svg,
                (struct ta_rect){box.x + box.width * ta_axis_part(&axis, 1),
                                 box.y, 0, box.height},
                TA_SVG_INK, true);
}

int ta_figure_methods(const struct ta_report *report, struct ta_buffer *svg,
                      struct ta_buffer *caption, struct ta_error *err)
{
    struct ta_rect box = {140, 26, 240, 0};
    double y = box.y + 15;

    (void)err;
    for (size_t i = 0; i < report->method_count; i++)
        box.height += report->methods[i].metrics ? ROW : 0;
    ta_svg_open(svg, box.y + box.height + 48, "The methods compared");
    draw_panel(report, svg, box, TA_METRIC_WH, "Hop-bytes");
    box.x = 450;
    draw_panel(report, svg, box, TA_METRIC_MC, "Time on the busiest link");
    ta_svg_text(svg, 826, 17, TA_SVG_END TA_SVG_BOLD, "Found in");
    ta_buffer_puts(caption, "Each method's placement against the first row, "
                            "by the model. Shorter is better.");
    for (size_t i = 0; i < report->method_count; i++) {
        const struct ta_method *method = &report->methods[i];

        if (!method->metrics) {
            ta_buffer_printf(caption, " Not shown: %s.",
                             method->why_not.message);
            continue;
        }
        ta_svg_text(svg, 130, y, TA_SVG_END, "%s",
                    ta_svg_label(method->name).text);
        if (method->seconds > 0)
            ta_svg_text(svg, 826, y, TA_SVG_END, "%s",
                        ta_units_seconds(method->seconds).text);
        if (method->cut_short)
            ta_buffer_printf(caption, " The time limit cut %s short.",
                             method->name);
        y += ROW;
    }
    ta_svg_close(svg);
    return 0;
}
