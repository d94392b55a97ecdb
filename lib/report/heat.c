/* Heat maps of traffic, between ranks and between nodes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/report/coordinates.h"
#include "lib/report/figures.h"
#include "lib/report/svg.h"
#include "lib/text/units.h"

#define MAX_CELLS 128
#define MAX_MARKED_GROUPS 16
#define MAX_NAMED_NODES 16
#define MAX_NAME_BYTES 6
#define NODES_SIDE 304
#define SMALL_LETTER_WIDTH 6.2
/* Sums in another order differ by less than this part. */
#define ROUNDING 1e-9

/* One hue, ever darker: light traffic recedes, and the order survives colour
 * blindness and grey print. */
static const char *const palette[] = {"#dcebf5", "#b9d8ec", "#8ec0e0",
                                      "#5ea3d0", "#3182bd", "#155fa0",
                                      "#0a407a", "#04214a"};
#define SHADES ((unsigned)TA_COUNT(palette))

struct heat {
    uint32_t items;
    uint32_t per_cell;
    unsigned cells; /* on a side */
    const char
        *names[MAX_NAMED_NODES]; /* of the items, or NULL to number them */
    double bytes[MAX_CELLS * MAX_CELLS];
};

/* Two or four decades, so that the labels are round. */
struct scale {
    double low;
    double high;
    bool clipped; /* some cells are below low */
};

static uint32_t cell_of(const struct heat *heat, uint32_t rank,
                        const uint32_t *node_of, const uint32_t *item_of)
{
    return (node_of ? item_of[node_of[rank]] : rank) / heat->per_cell;
}

static void gather_clique(struct heat *heat, const struct ta_clique *clique,
                          const uint32_t *node_of, const uint32_t *item_of)
{
    double members[MAX_CELLS] = {0};

    for (uint32_t i = 0; i < clique->size; i++)
        members[cell_of(heat, clique->member[i], node_of, item_of)]++;
    for (unsigned a = 0; a < heat->cells; a++)
        for (unsigned b = 0; members[a] > 0 && b < heat->cells; b++)
            heat->bytes[a * heat->cells + b] +=
                members[a] * (members[b] - (a == b)) * clique->bytes;
}

/* Rank r is item r, or item_of[node_of[r]]. */
static void gather(struct heat *heat, const struct ta_traffic *traffic,
                   uint32_t items, const uint32_t *node_of,
                   const uint32_t *item_of)
{
    heat->items = items;
    heat->per_cell = items > MAX_CELLS ? (items - 1) / MAX_CELLS + 1 : 1;
    heat->cells = (items + heat->per_cell - 1) / heat->per_cell;
    for (uint32_t r = 0; r < traffic->ranks; r++) {
        uint32_t row = cell_of(heat, r, node_of, item_of);

        for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++)
            heat->bytes[row * heat->cells +
                        cell_of(heat, traffic->peer[e], node_of, item_of)] +=
                traffic->bytes[e];
    }
    for (size_t c = 0; c < traffic->cliques.count; c++)
        gather_clique(heat, &traffic->cliques.at[c], node_of, item_of);
}

static struct scale scale_of(const struct heat *heats, size_t count)
{
    struct scale scale = {HUGE_VAL, 100, false};

    for (const struct heat *heat = heats; heat < heats + count; heat++) {
        for (unsigned i = 0; i < heat->cells * heat->cells; i++) {
            if (heat->bytes[i] > 0)
                scale.low = fmin(scale.low, heat->bytes[i]);
            scale.high = fmax(scale.high, heat->bytes[i]);
        }
    }

    double top = pow(10, ceil(log10(scale.high)));
    double bottom = top / (scale.low < top / 100 && top >= 1e4 ? 1e4 : 100);

    return (struct scale){bottom, top, scale.low < bottom};
}

/* Where an item's edge lies, from 0 to 1. The last cell may not be full. */
static double edge_of(const struct heat *heat, uint32_t item)
{
    return (double)item / ((double)heat->cells * heat->per_cell);
}

static void draw_names(struct ta_buffer *svg, struct ta_rect box,
                       const struct heat *heat, const char *across,
                       const char *down)
{
    double bottom = box.y + box.height;

    for (uint32_t i = 0; i < heat->items; i++) {
        double at = (i + 0.5) * box.width / heat->items;

        ta_svg_text(svg, box.x + at, bottom + 16, TA_SVG_MIDDLE TA_SVG_SMALL,
                    "%s", heat->names[i]);
        if (down)
            ta_svg_text(svg, box.x - 6, box.y + at + 4, TA_SVG_END TA_SVG_SMALL,
                        "%s", heat->names[i]);
    }
    ta_svg_text(svg, box.x + box.width / 2, bottom + 37, TA_SVG_MIDDLE, "%s",
                across);
    if (down)
        ta_svg_upright_text(svg, box.x - 52, box.y + box.height / 2, down);
}

static void draw_heat(struct ta_buffer *svg, struct ta_rect box,
                      const struct heat *heat, struct scale scale,
                      const char *across, const char *down)
{
    unsigned char shades[MAX_CELLS * MAX_CELLS] = {0};
    double end = (double)heat->cells * heat->per_cell - 0.5;

    for (unsigned i = 0; i < heat->cells * heat->cells; i++) {
        if (heat->bytes[i] > 0) {
            double part =
                log(heat->bytes[i] / scale.low) / log(scale.high / scale.low);

            shades[i] =
                (unsigned char)(1 + fmin(SHADES - 1, fmax(0, part * SHADES)));
        }
    }
    ta_svg_cells(svg, box, shades, heat->cells, heat->cells, palette, SHADES);
    ta_svg_frame(svg, box);
    if (heat->names[0]) {
        draw_names(svg, box, heat, across, down);
        return;
    }
    ta_svg_bottom_axis(
        svg, box, &(struct ta_axis){-0.5, end, TA_UNIT_COUNT, across, false});
    if (down)
        ta_svg_left_axis(
            svg, box, &(struct ta_axis){end, -0.5, TA_UNIT_COUNT, down, false});
}

static void draw_scale(struct ta_buffer *svg, struct ta_rect beside,
                       struct scale scale)
{
    double x = beside.x + beside.width + 20;
    double step = beside.height / SHADES;

    for (unsigned i = 0; i <= SHADES; i++) {
        double y = beside.y + beside.height - i * step;
        double bytes =
            scale.low * pow(scale.high / scale.low, (double)i / SHADES);

        if (i < SHADES)
            ta_svg_rect(svg, (struct ta_rect){x, y - step, 14, step},
                        palette[i]);
        if (i % (scale.high > 1000 * scale.low ? 2 : 4) == 0)
            ta_svg_text(svg, x + 19, y + 4, "", "%s%s",
                        i == 0 && scale.clipped ? "≤ " : "",
                        ta_units_bytes(bytes).text);
    }
    ta_svg_upright_text(svg, x + 92, beside.y + beside.height / 2,
                        "Bytes sent (logarithmic)");
}

static void describe_cells(struct ta_buffer *caption, const struct heat *heat,
                           const char *items)
{
    if (heat->per_cell > 1)
        ta_buffer_printf(caption, " A cell sums %u by %u %s.", heat->per_cell,
                         heat->per_cell, items);
    ta_buffer_puts(caption, " White is no traffic.");
}

int ta_figure_ranks(const struct ta_report *report, struct ta_buffer *svg,
                    struct ta_buffer *caption, struct ta_error *err)
{
    const struct ta_traffic *traffic = report->problem->traffic;
    struct heat *heat = ta_alloc(1, sizeof(*heat), err);
    struct ta_rect box = {210, 14, 384, 384};

    if (!heat)
        return -1;
    gather(heat, traffic, traffic->ranks, NULL, NULL);
    ta_svg_open(svg, 448, "Bytes between ranks");
    draw_heat(svg, box, heat, scale_of(heat, 1), "Receiving rank",
              "Sending rank");
    draw_scale(svg, box, scale_of(heat, 1));
    ta_svg_close(svg);
    ta_buffer_puts(caption, "Bytes between ranks, which no placement changes.");
    describe_cells(caption, heat, "ranks");
    free(heat);
    return 0;
}

static bool mark_groups(struct ta_buffer *svg, struct ta_rect box,
                        const struct heat *heat,
                        const struct ta_coordinates *sorted)
{
    unsigned groups = 1;

    for (uint32_t i = 1; i < heat->items; i++)
        groups += sorted[i].at[0] != sorted[i - 1].at[0];
    if (groups == 1 || groups > MAX_MARKED_GROUPS || groups == heat->items)
        return false;
    for (uint32_t i = 1; i < heat->items; i++) {
        double at = edge_of(heat, i) * box.width;

        if (sorted[i].at[0] == sorted[i - 1].at[0])
            continue;
        ta_svg_line(svg, (struct ta_rect){box.x + at, box.y, 0, box.height},
                    TA_SVG_INK, true);
        ta_svg_line(svg, (struct ta_rect){box.x, box.y + at, box.width, 0},
                    TA_SVG_INK, true);
    }
    return true;
}

struct subtitle {
    char text[128];
};

static struct subtitle describe_side(const struct ta_report *report, bool after)
{
    const double *old = report->before->value;
    const double *new = report->after->value;
    struct subtitle line;

    if (report->score_after.forecast.priced)
        snprintf(line.text, sizeof(line.text), "%s in communication",
                 ta_units_seconds(
                     (after ? &report->score_after : &report->score_before)
                         ->forecast.seconds)
                     .text);
    else if (after && (old[TA_METRIC_WH] != new[TA_METRIC_WH] ||
                       old[TA_METRIC_MC] != new[TA_METRIC_MC]))
        snprintf(line.text, sizeof(line.text), "hop-bytes %s, busiest link %s",
                 ta_units_change(old[TA_METRIC_WH], new[TA_METRIC_WH]).text,
                 ta_units_change(old[TA_METRIC_MC], new[TA_METRIC_MC]).text);
    else
        snprintf(line.text, sizeof(line.text), "hop-bytes %s",
                 ta_units_bytes(old[TA_METRIC_WH]).text);
    return line;
}

/* Only where every name fits under its column. */
static void name_nodes(struct heat *heat, const struct ta_report *report,
                       const struct ta_coordinates *sorted)
{
    if (heat->items > MAX_NAMED_NODES)
        return;
    for (uint32_t n = 0; n < heat->items; n++) {
        size_t size = strlen(report->node_names[n]);

        if (size > MAX_NAME_BYTES ||
            SMALL_LETTER_WIDTH * (double)size * heat->items > NODES_SIDE)
            return;
    }
    for (uint32_t i = 0; i < heat->items; i++)
        heat->names[i] = report->node_names[sorted[i].index];
}

static void draw_nodes(const struct ta_report *report, struct heat *heats,
                       const struct ta_coordinates *sorted,
                       struct ta_buffer *svg, struct ta_buffer *caption)
{
    const struct ta_network *network = report->problem->allocation->network;
    struct scale scale = scale_of(heats, 2);
    struct ta_rect box = {0, 44, NODES_SIDE, NODES_SIDE};
    bool marked = false;

    ta_svg_open(svg, 398, "Bytes between nodes, before and after");
    for (int after = 0; after < 2; after++) {
        box.x = after ? 410 : 74;
        ta_svg_text(
            svg, box.x + box.width / 2, 17, TA_SVG_MIDDLE TA_SVG_BOLD, "%s: %s",
            after ? "After" : "Before",
            ta_svg_label(after ? report->method : report->baseline).text);
        ta_svg_text(svg, box.x + box.width / 2, 35, TA_SVG_MIDDLE, "%s",
                    describe_side(report, after).text);
        draw_heat(svg, box, &heats[after], scale, "Receiving node",
                  after ? NULL : "Sending node");
        if (network && !network->lattice)
            marked = mark_groups(svg, box, &heats[after], sorted);
    }
    draw_scale(svg, box, scale);
    ta_svg_close(svg);
    ta_buffer_puts(caption,
                   "Bytes between nodes, which stand in the network's "
                   "order. Traffic inside a node lies on the diagonal.");
    if (marked)
        ta_buffer_puts(caption,
                       " Dashed lines part the network's outermost groups.");
    if (network && !strcmp(network->kind, "dragonfly"))
        ta_buffer_puts(caption,
                       " On a dragonfly, scattered traffic can be a "
                       "gain: it shares out the few links between groups.");
    describe_cells(caption, heats, "nodes");
}

/* Leave in the first heat what only it has, and likewise in the second. */
static bool subtract(struct heat *heats)
{
    bool differ = false;

    for (unsigned i = 0; i < heats->cells * heats->cells; i++) {
        double change = heats[1].bytes[i] - heats[0].bytes[i];

        if (fabs(change) <= ROUNDING * heats[0].bytes[i])
            change = 0;
        heats[0].bytes[i] = fmax(0, -change);
        heats[1].bytes[i] = fmax(0, change);
        differ |= change != 0;
    }
    return differ;
}

static void draw_difference(const struct ta_report *report, struct heat *heats,
                            const struct ta_coordinates *sorted,
                            struct ta_buffer *svg, struct ta_buffer *caption)
{
    const struct ta_problem *problem = report->problem;
    const struct ta_network *network = problem->allocation->network;
    struct ta_rect box = {0, 28, NODES_SIDE, NODES_SIDE};
    uint32_t moved = 0;

    for (uint32_t r = 0; r < problem->traffic->ranks; r++)
        moved += report->node_of[r] != problem->initial[r];
    ta_buffer_printf(caption, "%u of %u ranks change their node.", moved,
                     problem->traffic->ranks);
    if (!subtract(heats))
        return;

    struct scale scale = scale_of(heats, 2);

    ta_svg_open(svg, 382, "The change in bytes between nodes");
    for (int more = 0; more < 2; more++) {
        box.x = more ? 410 : 74;
        ta_svg_text(svg, box.x + box.width / 2, 17, TA_SVG_MIDDLE TA_SVG_BOLD,
                    "%s", more ? "Traffic added" : "Traffic taken away");
        draw_heat(svg, box, &heats[more], scale, "Receiving node",
                  more ? NULL : "Sending node");
        if (network && !network->lattice)
            mark_groups(svg, box, &heats[more], sorted);
    }
    draw_scale(svg, box, scale);
    ta_svg_close(svg);
    ta_buffer_puts(caption,
                   " On the left are the bytes that each pair of nodes no "
                   "longer sends, and on the right those that are new. What "
                   "comes to the diagonal stays inside a node.");
}

/* heats has the bytes between the sorted nodes, before and after. */
typedef void nodes_drawing(const struct ta_report *report, struct heat *heats,
                           const struct ta_coordinates *sorted,
                           struct ta_buffer *svg, struct ta_buffer *caption);

static int draw_both(const struct ta_report *report, nodes_drawing *draw,
                     struct ta_buffer *svg, struct ta_buffer *caption,
                     struct ta_error *err)
{
    const struct ta_problem *problem = report->problem;
    uint32_t nodes = problem->allocation->nodes;
    struct ta_coordinates *sorted =
        ta_coordinates_sort(problem->allocation->network,
                            problem->allocation->position, nodes, err);
    uint32_t *item_of = ta_alloc(nodes, sizeof(*item_of), err);
    struct heat *heats = ta_alloc(2, sizeof(*heats), err);
    int status = sorted && item_of && heats ? 0 : -1;

    if (!status) {
        for (uint32_t i = 0; i < nodes; i++)
            item_of[sorted[i].index] = i;
        gather(&heats[0], problem->traffic, nodes, problem->initial, item_of);
        gather(&heats[1], problem->traffic, nodes, report->node_of, item_of);
        name_nodes(&heats[0], report, sorted);
        name_nodes(&heats[1], report, sorted);
        draw(report, heats, sorted, svg, caption);
    }
    free(sorted);
    free(item_of);
    free(heats);
    return status;
}

int ta_figure_nodes(const struct ta_report *report, struct ta_buffer *svg,
                    struct ta_buffer *caption, struct ta_error *err)
{
    return draw_both(report, draw_nodes, svg, caption, err);
}

int ta_figure_difference(const struct ta_report *report, struct ta_buffer *svg,
                         struct ta_buffer *caption, struct ta_error *err)
{
    return draw_both(report, draw_difference, svg, caption, err);
}
