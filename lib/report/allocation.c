/* The job's nodes on a plan of the machine: a panel for each plane of a lattice
 * or for each outermost group of any other network. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/report/coordinates.h"
#include "lib/report/figures.h"
#include "lib/report/svg.h"

#define MAX_PANELS 512
#define MAX_CELLS 40000
#define MAX_SIDE 256
#define MAX_HEIGHT 420
#define MARGIN 24
#define GAP 8
#define LABEL_HEIGHT 17

struct spot {
    uint32_t panel;
    uint32_t x;
    uint32_t y;
};

struct layout {
    const struct ta_network *network;
    struct spot *spot_of; /* each position */
    struct spot size;
    struct spot merged; /* how many panels, columns and rows became one */
};

static void lay_out_lattice(struct layout *layout,
                            const struct ta_coordinates *sorted)
{
    const struct ta_network *network = layout->network;

    for (uint32_t i = 0; i < network->nodes; i++) {
        uint32_t panel = 0;

        for (unsigned axis = 2; axis < network->axes; axis++)
            panel = panel * network->extent[axis] + sorted[i].at[axis];
        layout->spot_of[sorted[i].index] =
            (struct spot){panel, sorted[i].at[0], sorted[i].at[1]};
    }
}

/* Near a square, with full rows if that is possible. */
static uint32_t columns_for(uint32_t cells)
{
    uint32_t side = (uint32_t)ceil(sqrt(cells));

    for (uint32_t columns = side; columns <= 2 * side; columns++)
        if (cells % columns == 0)
            return columns;
    return side;
}

static void lay_out_groups(struct layout *layout,
                           const struct ta_coordinates *sorted)
{
    uint32_t nodes = layout->network->nodes;
    struct spot next = {0};
    uint32_t largest = 1;

    for (uint32_t i = 0; i < nodes; i++) {
        if (i && sorted[i].at[0] != sorted[i - 1].at[0])
            next = (struct spot){.panel = next.panel + 1};
        layout->spot_of[sorted[i].index] = next;
        if (++next.x > largest)
            largest = next.x;
    }

    uint32_t columns = columns_for(largest);

    for (uint32_t n = 0; n < nodes; n++) {
        layout->spot_of[n].y = layout->spot_of[n].x / columns;
        layout->spot_of[n].x %= columns;
    }
}

/* Merge panels and cells until the drawing is small enough. */
static void shrink(struct layout *layout)
{
    struct spot last = {0};
    struct spot *merged = &layout->merged;

    for (uint32_t n = 0; n < layout->network->nodes; n++) {
        struct spot spot = layout->spot_of[n];

        last.panel = spot.panel > last.panel ? spot.panel : last.panel;
        last.x = spot.x > last.x ? spot.x : last.x;
        last.y = spot.y > last.y ? spot.y : last.y;
    }
    *merged = (struct spot){last.panel / MAX_PANELS + 1, last.x / MAX_SIDE + 1,
                            last.y / MAX_SIDE + 1};
    for (;; merged->x++, merged->y++) {
        layout->size =
            (struct spot){last.panel / merged->panel + 1,
                          last.x / merged->x + 1, last.y / merged->y + 1};
        if (layout->size.panel * layout->size.x * layout->size.y <= MAX_CELLS)
            return;
    }
}

static size_t cell_of(const struct layout *layout, uint32_t position)
{
    struct spot spot = layout->spot_of[position];

    return ((size_t)(spot.panel / layout->merged.panel) * layout->size.y +
            spot.y / layout->merged.y) *
               layout->size.x +
           spot.x / layout->merged.x;
}

/* 1 where the job has none of a cell's nodes, 2 for some and 3 for all. */
static unsigned char *shade_cells(const struct layout *layout,
                                  const struct ta_allocation *allocation,
                                  struct ta_error *err)
{
    unsigned char *shades = ta_alloc(MAX_CELLS, sizeof(*shades), err);
    uint32_t *others = ta_alloc(MAX_CELLS, sizeof(*others), err);

    if (!shades || !others) {
        free(shades);
        free(others);
        return NULL;
    }
    for (uint32_t n = 0; n < layout->network->nodes; n++) {
        others[cell_of(layout, n)]++;
        shades[cell_of(layout, n)] = 1;
    }
    for (uint32_t n = 0; n < allocation->nodes; n++) {
        if (allocation->position[n] != TA_NO_NODE) {
            size_t cell = cell_of(layout, allocation->position[n]);

            shades[cell] = --others[cell] ? 2 : 3;
        }
    }
    free(others);
    return shades;
}

static void rule_cells(struct ta_buffer *svg, struct ta_rect box,
                       struct spot size)
{
    double cell = box.width / size.x;

    ta_buffer_puts(svg, "<path stroke=\"#ffffff\" d=\"");
    for (uint32_t x = 1; x < size.x; x++)
        ta_buffer_printf(svg, "M%.1f %.1fv%.1f", box.x + x * cell, box.y,
                         box.height);
    for (uint32_t y = 1; y < size.y; y++)
        ta_buffer_printf(svg, "M%.1f %.1fh%.1f", box.x, box.y + y * cell,
                         box.width);
    ta_buffer_puts(svg, "\"/>\n");
}

static void label_panel(struct ta_buffer *svg, struct ta_rect box,
                        const struct layout *layout, uint32_t panel)
{
    const char *word = !layout->network->lattice    ? "group "
                       : layout->network->axes == 3 ? "z = "
                                                    : "plane ";

    if (layout->size.panel > 1 && box.width >= 18)
        ta_svg_text(svg, box.x, box.y - 4, TA_SVG_SMALL, "%s%u",
                    box.width >= 48 ? word : "", panel * layout->merged.panel);
}

static void draw_plan(struct ta_buffer *svg, const struct layout *layout,
                      const unsigned char *shades)
{
    static const char *const palette[] = {TA_SVG_FAINT, "#56b4e9", "#004e7c"};
    struct spot size = layout->size;
    double cell = 32;
    unsigned across;
    double height;

    for (;; cell *= 0.97) {
        across = (unsigned)((TA_SVG_WIDTH - 2 * MARGIN + GAP) /
                            (cell * size.x + GAP));
        height = ceil(size.panel / fmax(1, across)) *
                 (cell * size.y + LABEL_HEIGHT + GAP / 2.0);
        if (across && (height <= MAX_HEIGHT || cell < 1))
            break;
    }
    ta_svg_open(svg, height + 36, "The job's nodes on the machine");

    double x = ta_svg_key(svg, MARGIN, 17, palette[2], "this job");

    if (memchr(shades, 2, MAX_CELLS))
        x = ta_svg_key(svg, x, 17, palette[1], "partly this job");
    if (memchr(shades, 1, MAX_CELLS))
        ta_svg_key(svg, x, 17, palette[0], "the rest of the machine");
    for (uint32_t panel = 0; panel < size.panel; panel++) {
        unsigned row = panel / across;
        struct ta_rect box = {
            MARGIN + (cell * size.x + GAP) * (panel % across),
            28 + LABEL_HEIGHT +
                row * (cell * size.y + LABEL_HEIGHT + GAP / 2.0),
            cell * size.x, cell * size.y};

        ta_svg_cells(svg, box, shades + (size_t)panel * size.x * size.y, size.x,
                     size.y, palette, TA_COUNT(palette));
        if (cell >= 6)
            rule_cells(svg, box, size);
        label_panel(svg, box, layout, panel);
    }
    ta_svg_close(svg);
}

static void describe(struct ta_buffer *caption, const struct layout *layout,
                     const struct ta_allocation *allocation)
{
    const struct ta_network *network = layout->network;
    uint32_t missing = 0;

    for (uint32_t n = 0; n < allocation->nodes; n++)
        missing += allocation->position[n] == TA_NO_NODE;
    ta_buffer_printf(caption, "The job holds %u of the machine's %u nodes. ",
                     allocation->nodes - missing, network->nodes);
    ta_buffer_puts(
        caption, network->lattice
                     ? "A panel is a plane, with x across and y down, and a "
                       "cell is a router."
                     : "A panel is an outermost group of switches, and a cell "
                       "is a node, in the order of their switches.");
    if (layout->merged.x * layout->merged.y > 1)
        ta_buffer_printf(caption,
                         " To fit the page, cells are merged %u by %u.",
                         layout->merged.x, layout->merged.y);
    if (layout->merged.panel > 1)
        ta_buffer_printf(caption, " Panels are merged %u to one.",
                         layout->merged.panel);
    if (missing)
        ta_buffer_printf(caption, " The machine lacks %u of the job's nodes.",
                         missing);
}

int ta_figure_allocation(const struct ta_report *report, struct ta_buffer *svg,
                         struct ta_buffer *caption, struct ta_error *err)
{
    const struct ta_allocation *allocation = report->problem->allocation;
    const struct ta_network *network = allocation->network;

    if (!network) {
        ta_buffer_puts(caption, "No topology is known, so all nodes count as "
                                "being under one switch.");
        return 0;
    }

    struct ta_coordinates *sorted =
        ta_coordinates_sort(network, NULL, network->nodes, err);
    struct layout layout = {
        .network = network,
        .spot_of = ta_alloc(network->nodes, sizeof(*layout.spot_of), err)};
    unsigned char *shades = NULL;

    if (sorted && layout.spot_of) {
        (network->lattice ? lay_out_lattice : lay_out_groups)(&layout, sorted);
        shrink(&layout);
        shades = shade_cells(&layout, allocation, err);
    }

    int status = shades ? 0 : -1;

    if (shades) {
        draw_plan(svg, &layout, shades);
        describe(caption, &layout, allocation);
    }
    free(shades);
    free(layout.spot_of);
    free(sorted);
    return status;
}
