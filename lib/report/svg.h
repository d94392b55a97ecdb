/* svg.h - the strokes that figures are made of.
 * Styles are attributes, so that a figure survives leaving its page. */
#ifndef TA_REPORT_SVG_H
#define TA_REPORT_SVG_H

#include <stdbool.h>

#include "lib/base/buffer.h"

#define TA_SVG_WIDTH 840

/* Okabe and Ito's orange and blue differ in lightness too, so they stay apart
 * for colour-blind readers and in grey print. */
#define TA_SVG_BEFORE "#e69f00"
#define TA_SVG_AFTER "#0072b2"
#define TA_SVG_OTHER "#a6adb4"
#define TA_SVG_INK "#222222"
#define TA_SVG_FAINT "#e3e6e9"

/* Attributes for ta_svg_text(), to be joined as string literals. */
#define TA_SVG_MIDDLE " text-anchor=\"middle\""
#define TA_SVG_END " text-anchor=\"end\""
#define TA_SVG_SMALL " font-size=\"11\""
#define TA_SVG_BOLD " font-weight=\"bold\""

struct ta_rect {
    double x;
    double y;
    double width;
    double height;
};

/* Append anyone's text to HTML or XML, in content or in a quoted attribute. */
void ta_svg_escape(struct ta_buffer *out, const char *text);

/* A name cut to fit the margin of a figure. It keeps both ends, since like
 * names mostly differ in a last setting or number. */
struct ta_label {
    char text[32];
};
struct ta_label ta_svg_label(const char *name);

void ta_svg_open(struct ta_buffer *out, double height, const char *title);
void ta_svg_close(struct ta_buffer *out);

/* The formatted text is escaped. */
void ta_svg_text(struct ta_buffer *out, double x, double y,
                 const char *attributes, const char *format, ...)
    TA_PRINTF(5, 6);
/* Centred on x, y and reading upwards. */
void ta_svg_upright_text(struct ta_buffer *out, double x, double y,
                         const char *text);
void ta_svg_rect(struct ta_buffer *out, struct ta_rect box, const char *fill);
void ta_svg_frame(struct ta_buffer *out, struct ta_rect box);
/* The line is the box's diagonal. */
void ta_svg_line(struct ta_buffer *out, struct ta_rect box, const char *colour,
                 bool dashed);
/* A colour and its meaning. Returns the x at which the next may start. */
double ta_svg_key(struct ta_buffer *out, double x, double y, const char *colour,
                  const char *meaning);

/* Fill box with columns by rows cells, stored by rows. Shade 0 is left blank,
 * and shade s takes palette[s - 1]. */
void ta_svg_cells(struct ta_buffer *out, struct ta_rect box,
                  const unsigned char *shades, unsigned columns, unsigned rows,
                  const char *const *palette, unsigned colours);

enum ta_unit {
    TA_UNIT_NONE,
    TA_UNIT_COUNT, /* ticks only at whole numbers */
    TA_UNIT_BYTES,
    TA_UNIT_SECONDS,
};

/* A linear scale. A vertical one with low above high runs downwards. */
struct ta_axis {
    double low;
    double high;
    enum ta_unit unit;
    const char *title; /* the unit is added */
    bool grid;
};

/* Widen the range to round numbers. */
void ta_axis_round(struct ta_axis *axis);
/* Where a value lies: 0 at low and 1 at high. */
double ta_axis_part(const struct ta_axis *axis, double value);
void ta_svg_bottom_axis(struct ta_buffer *out, struct ta_rect box,
                        const struct ta_axis *axis);
void ta_svg_left_axis(struct ta_buffer *out, struct ta_rect box,
                      const struct ta_axis *axis);

#endif
