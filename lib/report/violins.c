/* Violin plots of replay times. */
#include <math.h>

#include "lib/report/figures.h"
#include "lib/report/svg.h"
#include "lib/text/units.h"

#define MAX_VIOLINS 16
#define POINTS 48
#define ROW 52

/* A Gaussian kernel's width, by Silverman's rule. It is kept wide enough to
 * see when the rounds agree closely. */
static double kernel_width(const struct ta_timed *timed,
                           const struct ta_axis *axis)
{
    double deviation = (timed->summary.q3 - timed->summary.q1) / 1.34;

    return fmax(0.9 * deviation * pow((double)timed->rounds, -0.2),
                (axis->high - axis->low) / 200);
}

static double x_of(struct ta_rect row, const struct ta_axis *axis, double value)
{
    return row.x + row.width * ta_axis_part(axis, value);
}

static void draw_density(struct ta_buffer *svg, struct ta_rect row,
                         const struct ta_axis *axis,
                         const struct ta_timed *timed, const char *colour)
{
    double kernel = kernel_width(timed, axis);
    /* Long tails would show times that no round took. */
    double margin = (axis->high - axis->low) / 150;
    double low = fmax(axis->low, timed->summary.min - margin);
    double high = fmin(axis->high, timed->summary.max + margin);
    double step = (high - low) / (POINTS - 1);
    double density[POINTS] = {0};
    double peak = 0;

    kernel = fmax(kernel, step);
    for (int i = 0; i < POINTS; i++) {
        for (size_t r = 0; r < timed->rounds; r++)
            density[i] +=
                exp(-pow((low + i * step - timed->seconds[r]) / kernel, 2) / 2);
        peak = fmax(peak, density[i]);
    }
    ta_buffer_printf(svg,
                     "<path fill=\"%s\" fill-opacity=\"0.55\" stroke=\"%s\" "
                     "d=\"",
                     colour, colour);
    for (int corner = 0; corner < 2 * POINTS; corner++) {
        int i = corner < POINTS ? corner : 2 * POINTS - 1 - corner;
        double half = density[i] / peak * (ROW / 2.0 - 4);

        ta_buffer_printf(svg, "%c%.1f %.1f", corner ? 'L' : 'M',
                         x_of(row, axis, low + i * step),
                         row.y + (corner < POINTS ? -half : half));
    }
    ta_buffer_puts(svg, "z\"/>\n");
}

/* row.y is the violin's middle. */
static void draw_violin(struct ta_buffer *svg, struct ta_rect row,
                        const struct ta_axis *axis,
                        const struct ta_timed *timed, const char *colour)
{
    struct ta_summary s = timed->summary;
    double min = x_of(row, axis, s.min);
    double q1 = x_of(row, axis, s.q1);
    double right = row.x + row.width + 20;

    draw_density(svg, row, axis, timed, colour);
    ta_svg_line(svg,
                (struct ta_rect){min, row.y, x_of(row, axis, s.max) - min, 0},
                TA_SVG_INK, false);
    ta_svg_rect(svg,
                (struct ta_rect){q1, row.y - 3, x_of(row, axis, s.q3) - q1, 6},
                TA_SVG_INK);
    ta_buffer_printf(svg,
                     "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"#ffffff\" "
                     "stroke=\"" TA_SVG_INK "\"/>\n",
                     x_of(row, axis, s.median), row.y);
    ta_svg_text(svg, row.x - 10, row.y + 4, TA_SVG_END, "%s",
                ta_svg_label(timed->name).text);
    ta_svg_text(svg, right, row.y - 4, "", "%s, n = %zu",
                ta_units_seconds(s.median).text, timed->rounds);
    if (timed->outcome != TA_OUTCOME_BASELINE)
        ta_svg_text(svg, right, row.y + 13, "", "ratio %.2f, %s", timed->ratio,
                    ta_outcome_name(timed->outcome));
}

int ta_figure_replay(const struct ta_report *report, struct ta_buffer *svg,
                     struct ta_buffer *caption, struct ta_error *err)
{
    const struct ta_timings *timings = report->timings;

    (void)err;
    if (!timings) {
        ta_buffer_puts(
            caption,
            report->step
                ? "Nothing was timed. topoaware trial runs the program in both "
                  "orders."
                : "Nothing was timed. Run topoaware replay --json under "
                  "srun, and give its output to --replay.");
        return 0;
    }

    const struct ta_timed *chosen = ta_timings_find(timings, report->method);
    size_t count = timings->count < MAX_VIOLINS ? timings->count : MAX_VIOLINS;
    struct ta_rect box = {140, 8, 510, (double)count * ROW};
    struct ta_axis axis = {HUGE_VAL, 0, TA_UNIT_SECONDS,
                           "Measured time of a round", true};

    for (size_t i = 0; i < count; i++) {
        axis.low = fmin(axis.low, 0.98 * timings->placements[i].summary.min);
        axis.high = fmax(axis.high, 1.02 * timings->placements[i].summary.max);
    }
    if (axis.low < axis.high / 2)
        axis.low = 0;
    ta_axis_round(&axis);
    ta_svg_open(svg, box.y + box.height + 48, "Measured times");
    ta_svg_bottom_axis(svg, box, &axis);
    for (size_t i = 0; i < count; i++) {
        const struct ta_timed *timed = &timings->placements[i];

        draw_violin(svg,
                    (struct ta_rect){box.x, box.y + ((double)i + 0.5) * ROW,
                                     box.width, 0},
                    &axis, timed,
                    i == 0            ? TA_SVG_BEFORE
                    : timed == chosen ? TA_SVG_AFTER
                                      : TA_SVG_OTHER);
    }
    ta_svg_close(svg);
    ta_buffer_printf(
        caption,
        "Measured times of n rounds: the outline is their density, the dot "
        "their median, the bar their quartiles and the line their range. "
        "Faster and slower mean p < %g against the first row, by the "
        "Mann-Whitney test with Holm's correction.",
        timings->level);
    if (timings->scale > 0 && timings->scale != 1)
        ta_buffer_printf(caption,
                         " A round sent %.3g%% of the profile's traffic.",
                         100 * timings->scale);
    if (count < timings->count)
        ta_buffer_printf(caption, " These are the first %zu of %zu placements.",
                         count, timings->count);
    return 0;
}
