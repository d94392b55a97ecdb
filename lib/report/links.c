/* Histograms of the bytes on each class of link. */
#include <math.h>

#include "lib/report/figures.h"
#include "lib/report/svg.h"
#include "lib/text/units.h"

#define BINS 20
#define MAX_PANELS 12
#define PANEL_HEIGHT 250

/* The bars of "after" are narrower, and stand in front. */
static void draw_bars(struct ta_buffer *svg, struct ta_rect box,
                      const struct ta_axis *links, const size_t *counts,
                      bool after)
{
    double width = box.width / BINS;

    for (unsigned bin = 0; bin < BINS; bin++) {
        double height =
            fmax(2, box.height * ta_axis_part(links, (double)counts[bin]));
        double inset = width * (after ? 0.24 : 0.04);

        if (counts[bin])
            ta_svg_rect(svg,
                        (struct ta_rect){box.x + width * bin + inset,
                                         box.y + box.height - height,
                                         width - 2 * inset, height},
                        after ? TA_SVG_AFTER : TA_SVG_BEFORE);
    }
}

/* Each side has its own line above the plot. */
static void mark_most(struct ta_buffer *svg, struct ta_rect box,
                      const struct ta_axis *bytes, double most, bool after)
{
    double part = ta_axis_part(bytes, most);
    double x = box.x + box.width * part;
    double y = box.y - (after ? 3 : 17);

    ta_buffer_printf(svg, "<path d=\"M%.1f %.1fl-5 -9h10z\" fill=\"%s\"/>\n", x,
                     y, after ? TA_SVG_AFTER : TA_SVG_BEFORE);
    ta_svg_text(svg, x + (part > 0.5 ? -9 : 9), y,
                part > 0.5 ? TA_SVG_END TA_SVG_SMALL : TA_SVG_SMALL, "most: %s",
                ta_units_bytes(most).text);
}

static void draw_panel(struct ta_buffer *svg, struct ta_rect box,
                       const struct ta_class_load *const load[2])
{
    struct ta_axis bytes = {0, fmax(load[0]->max_bytes, load[1]->max_bytes),
                            TA_UNIT_BYTES, "Load on a link", false};
    struct ta_axis links = {0, 0, TA_UNIT_COUNT, "Links", true};
    size_t counts[2][BINS];

    bytes.high *= 1.02;
    ta_axis_round(&bytes);
    for (int side = 0; side < 2; side++) {
        ta_class_load_histogram(load[side], bytes.high, counts[side], BINS);
        for (unsigned bin = 0; bin < BINS; bin++)
            links.high = fmax(links.high, (double)counts[side][bin]);
    }
    ta_axis_round(&links);
    ta_svg_text(svg, box.x + box.width / 2, box.y - 34,
                TA_SVG_MIDDLE TA_SVG_BOLD, "Links of class %s",
                ta_svg_label(load[!load[0]->links]->name).text);
    ta_svg_left_axis(svg, box, &links);
    for (int side = 0; side < 2; side++) {
        draw_bars(svg, box, &links, counts[side], side);
        if (load[side]->links)
            mark_most(svg, box, &bytes, load[side]->max_bytes, side);
    }
    ta_svg_bottom_axis(svg, box, &bytes);
}

int ta_figure_links(const struct ta_report *report, struct ta_buffer *svg,
                    struct ta_buffer *caption, struct ta_error *err)
{
    const struct ta_metrics *before = report->before;
    const struct ta_metrics *after = report->after;
    const struct ta_class_load *loads[MAX_PANELS][2];
    struct ta_class_load idle = {.name = "unknown"};
    unsigned panels = 0;

    (void)err;
    for (unsigned c = 0;
         (c < before->classes || c < after->classes) && panels < MAX_PANELS;
         c++) {
        loads[panels][0] = c < before->classes ? &before->class_load[c] : &idle;
        loads[panels][1] = c < after->classes ? &after->class_load[c] : &idle;
        panels += loads[panels][0]->links || loads[panels][1]->links;
    }
    if (panels == 0) {
        ta_buffer_puts(caption, "No traffic crosses a link.");
        return 0;
    }

    unsigned across = panels == 3 || panels > 4 ? 3 : panels == 1 ? 1 : 2;
    unsigned rows = (panels + across - 1) / across;
    double width = (double)TA_SVG_WIDTH / across;

    ta_svg_open(svg, 28 + rows * PANEL_HEIGHT, "The load on links");
    ta_svg_key(svg,
               ta_svg_key(svg, 66, 17, TA_SVG_BEFORE,
                          ta_svg_label(report->baseline).text),
               17, TA_SVG_AFTER, ta_svg_label(report->method).text);
    for (unsigned i = 0; i < panels; i++) {
        unsigned row = i / across;

        draw_panel(svg,
                   (struct ta_rect){width * (i % across) + 66,
                                    78 + row * PANEL_HEIGHT, width - 86, 150},
                   loads[i]);
    }
    ta_svg_close(svg);
    ta_buffer_puts(caption,
                   "How many links carry how much, for each class of link. "
                   "Each direction counts as a link, idle links are left out, "
                   "and a triangle marks the most loaded. Class node joins a "
                   "node to its switch.");
    return 0;
}
