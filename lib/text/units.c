#include "lib/text/units.h"

#include <stdbool.h>
#include <stdio.h>

#include "lib/base/alloc.h"

/* What three digits would round to 1000. */
#define NEXT_UNIT 999.5

static struct ta_quantity scale(double value, const char *const *units,
                                size_t count)
{
    struct ta_quantity quantity;
    size_t unit = 0;

    for (; unit + 1 < count && value >= NEXT_UNIT; unit++)
        value /= 1000;
    if (value >= NEXT_UNIT && value < 1e15)
        snprintf(quantity.text, sizeof(quantity.text), "%.0f %s", value,
                 units[unit]);
    else
        snprintf(quantity.text, sizeof(quantity.text), "%.3g %s", value,
                 units[unit]);
    return quantity;
}

struct ta_quantity ta_units_bytes(double bytes)
{
    static const char *const units[] = {"B",  "kB", "MB", "GB",
                                        "TB", "PB", "EB"};

    return scale(bytes, units, TA_COUNT(units));
}

struct ta_quantity ta_units_seconds(double seconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};

    if (seconds == 0)
        return (struct ta_quantity){"0 s"};
    return scale(seconds * 1e9, units, TA_COUNT(units));
}

struct ta_quantity ta_units_change(double before, double after)
{
    struct ta_quantity quantity = {"0%"};

    if (before == 0)
        return after == 0 ? quantity : (struct ta_quantity){"n/a"};
    double percent = 100 * (after - before) / before;
    double size = percent < 0 ? -percent : percent;

    /* "-100%" says that nothing is left. */
    bool nearly_all = after > 0 && percent <= -99.5;

    if (nearly_all && percent < -99.9)
        percent = -99.9;
    if (size >= 0.05)
        snprintf(quantity.text, sizeof(quantity.text), "%+.*f%%",
                 size < 0.95 || nearly_all, percent);
    return quantity;
}
