#include "lib/report/svg.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define TICKS 5

/* The length of the character at text, or 0 if XML may not hold it. */
static size_t character_bytes(const unsigned char *text)
{
    static const unsigned least[] = {0, ' ', 0x80, 0x800, 0x10000};
    size_t size = *text < 0x80   ? 1
                  : *text < 0xc0 ? 0
                  : *text < 0xe0 ? 2
                  : *text < 0xf0 ? 3
                  : *text < 0xf8 ? 4
                                 : 0;
    unsigned code = size == 1 ? *text : *text & (0x7fU >> size);

    for (size_t i = 1; i < size; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    if (code < least[size] || code > 0x10ffff || code >> 11 == 0xd800 >> 11 ||
        code == 0xfffe || code == 0xffff)
        return 0;
    return size;
}

void ta_svg_escape(struct ta_buffer *out, const char *text)
{
    while (*text) {
        size_t size = character_bytes((const unsigned char *)text);

        if (size == 0)
            ta_buffer_puts(out, "?");
        else if (strchr("<>&\"'", *text))
            ta_buffer_printf(out, "&#%d;", *text);
        else
            ta_buffer_add(out, text, size);
        text += size ? size : 1;
    }
}

struct ta_label ta_svg_label(const char *name)
{
    struct ta_label label;
    size_t size = strlen(name);

    if (size <= 20) {
        snprintf(label.text, sizeof(label.text), "%s", name);
        return label;
    }

    int head = 9;
    const char *tail = name + size - 7;

    while (head > 0 && (name[head] & 0xc0) == 0x80)
        head--;
    while ((*tail & 0xc0) == 0x80)
        tail++;
    snprintf(label.text, sizeof(label.text), "%.*s…%.7s", head, name, tail);
    return label;
}

void ta_svg_open(struct ta_buffer *out, double height, const char *title)
{
    ta_buffer_printf(out,
                     "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" "
                     "width=\"%d\" height=\"%.0f\" viewBox=\"0 0 %d %.0f\" "
                     "font-family=\"Helvetica, Arial, sans-serif\" "
                     "font-size=\"13\" fill=\"" TA_SVG_INK "\">\n<title>",
                     TA_SVG_WIDTH, height, TA_SVG_WIDTH, height);
    ta_svg_escape(out, title);
    ta_buffer_puts(out, "</title>\n");
    ta_svg_rect(out, (struct ta_rect){0, 0, TA_SVG_WIDTH, height}, "#ffffff");
}

void ta_svg_close(struct ta_buffer *out)
{
    ta_buffer_puts(out, "</svg>\n");
}

void ta_svg_text(struct ta_buffer *out, double x, double y,
                 const char *attributes, const char *format, ...)
{
    char text[256];
    va_list args;

    va_start(args, format);
    vsnprintf(text, sizeof(text), format, args);
    va_end(args);
    ta_buffer_printf(out, "<text x=\"%.1f\" y=\"%.1f\"%s>", x, y, attributes);
    ta_svg_escape(out, text);
    ta_buffer_puts(out, "</text>\n");
}

void ta_svg_upright_text(struct ta_buffer *out, double x, double y,
                         const char *text)
{
    ta_svg_text(out, -y, x, TA_SVG_MIDDLE " transform=\"rotate(-90)\"", "%s",
                text);
}

static void start_rect(struct ta_buffer *out, struct ta_rect box)
{
    ta_buffer_printf(
        out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" ",
        box.x, box.y, box.width, box.height);
}

void ta_svg_rect(struct ta_buffer *out, struct ta_rect box, const char *fill)
{
    start_rect(out, box);
    ta_buffer_printf(out, "fill=\"%s\"/>\n", fill);
}

void ta_svg_frame(struct ta_buffer *out, struct ta_rect box)
{
    start_rect(out, box);
    ta_buffer_puts(out, "fill=\"none\" stroke=\"" TA_SVG_INK "\"/>\n");
}

void ta_svg_line(struct ta_buffer *out, struct ta_rect box, const char *colour,
                 bool dashed)
{
    ta_buffer_printf(out,
                     "<path d=\"M%.1f %.1fl%.1f %.1f\" stroke=\"%s\"%s/>\n",
                     box.x, box.y, box.width, box.height, colour,
                     dashed ? " stroke-dasharray=\"4 3\"" : "");
}

double ta_svg_key(struct ta_buffer *out, double x, double y, const char *colour,
                  const char *meaning)
{
    ta_svg_rect(out, (struct ta_rect){x, y - 11, 12, 12}, colour);
    ta_svg_text(out, x + 18, y, "", "%s", meaning);
    return x + 40 + 6.5 * (double)strlen(meaning);
}

/* One path for each colour, with a rectangle for each run of cells in a row. */
static void draw_shade(struct ta_buffer *out, const unsigned char *shades,
                       unsigned columns, unsigned rows, unsigned shade,
                       const char *colour)
{
    if (!memchr(shades, (int)shade, (size_t)columns * rows))
        return;
    ta_buffer_printf(out, "<path fill=\"%s\" d=\"", colour);
    for (unsigned y = 0; y < rows; y++) {
        for (unsigned x = 0; x < columns; x++) {
            unsigned run = 0;

            while (x + run < columns && shades[y * columns + x + run] == shade)
                run++;
            if (run)
                ta_buffer_printf(out, "M%u %uh%uv1h-%uz", x, y, run, run);
            x += run;
        }
    }
    ta_buffer_puts(out, "\"/>\n");
}

void ta_svg_cells(struct ta_buffer *out, struct ta_rect box,
                  const unsigned char *shades, unsigned columns, unsigned rows,
                  const char *const *palette, unsigned colours)
{
    ta_buffer_printf(out,
                     "<g transform=\"translate(%.1f %.1f) scale(%.5f %.5f)\" "
                     "shape-rendering=\"crispEdges\">\n",
                     box.x, box.y, box.width / columns, box.height / rows);
    for (unsigned shade = 1; shade <= colours; shade++)
        draw_shade(out, shades, columns, rows, shade, palette[shade - 1]);
    ta_buffer_puts(out, "</g>\n");
}

/* 1, 2 or 5 times a power of ten. */
static double tick_step(const struct ta_axis *axis)
{
    double rough = fabs(axis->high - axis->low) / TICKS;
    double power = pow(10, floor(log10(rough)));
    double step = power * (rough <= power * 1.01   ? 1
                           : rough <= power * 2.01 ? 2
                           : rough <= power * 5.01 ? 5
                                                   : 10);

    return axis->unit == TA_UNIT_COUNT ? fmax(1, step) : step;
}

void ta_axis_round(struct ta_axis *axis)
{
    if (axis->high - axis->low <= 1e-6 * axis->high) {
        axis->low *= 0.99;
        axis->high = axis->high > 0 ? axis->high * 1.01 : 1;
    }

    double step = tick_step(axis);

    axis->low = floor(axis->low / step) * step;
    axis->high = ceil(axis->high / step - 1e-9) * step;
}

double ta_axis_part(const struct ta_axis *axis, double value)
{
    return (value - axis->low) / (axis->high - axis->low);
}

/* Write the title with a unit that keeps the ticks short, and return the
 * unit's size. */
static double choose_unit(const struct ta_axis *axis, char *title, size_t size)
{
    static const char *const bytes[] = {"B", "kB", "MB", "GB", "TB", "PB"};
    static const char *const seconds[] = {"ns", "µs", "ms", "s"};
    double thousands = floor(log10(fmax(axis->low, axis->high) / 2) / 3);
    int power = 0;

    if (axis->unit == TA_UNIT_BYTES) {
        power = (int)fmin(5, fmax(0, thousands));
        snprintf(title, size, "%s (%s)", axis->title, bytes[power]);
    } else if (axis->unit == TA_UNIT_SECONDS) {
        power = (int)fmin(0, fmax(-3, thousands));
        snprintf(title, size, "%s (%s)", axis->title, seconds[power + 3]);
    } else {
        snprintf(title, size, "%s", axis->title);
    }
    return pow(1000, power);
}

static void draw_tick(struct ta_buffer *out, struct ta_rect box, bool left,
                      double part, bool grid, double label)
{
    double x = left ? box.x : box.x + part * box.width;
    double y = box.y + box.height * (left ? 1 - part : 1);

    if (grid)
        ta_svg_line(out,
                    left ? (struct ta_rect){x, y, box.width, 0}
                         : (struct ta_rect){x, y, 0, -box.height},
                    TA_SVG_FAINT, false);
    ta_svg_line(out, (struct ta_rect){x, y, left ? -4 : 0, left ? 0 : 4},
                TA_SVG_INK, false);
    ta_svg_text(out, left ? x - 7 : x, left ? y + 4 : y + 18,
                left ? TA_SVG_END : TA_SVG_MIDDLE, "%.8g", label);
}

static void draw_axis(struct ta_buffer *out, struct ta_rect box,
                      const struct ta_axis *axis, bool left)
{
    char title[128];
    double unit = choose_unit(axis, title, sizeof(title));
    double step = tick_step(axis);
    double first = fabs(ceil(fmin(axis->low, axis->high) / step - 1e-6));
    double last = floor(fmax(axis->low, axis->high) / step + 1e-6);
    double bottom = box.y + box.height;
    int digits = snprintf(NULL, 0, "%.8g", last * step / unit);

    for (int i = 0; i <= 2 * TICKS && first + i <= last; i++)
        draw_tick(out, box, left, ta_axis_part(axis, (first + i) * step),
                  axis->grid, (first + i) * step / unit);
    ta_svg_line(out,
                (struct ta_rect){box.x, bottom, left ? 0 : box.width,
                                 left ? -box.height : 0},
                TA_SVG_INK, false);
    if (left)
        ta_svg_upright_text(out, box.x - 16 - 7.3 * digits,
                            box.y + box.height / 2, title);
    else
        ta_svg_text(out, box.x + box.width / 2, bottom + 37, TA_SVG_MIDDLE,
                    "%s", title);
}

void ta_svg_bottom_axis(struct ta_buffer *out, struct ta_rect box,
                        const struct ta_axis *axis)
{
    draw_axis(out, box, axis, false);
}

void ta_svg_left_axis(struct ta_buffer *out, struct ta_rect box,
                      const struct ta_axis *axis)
{
    draw_axis(out, box, axis, true);
}
