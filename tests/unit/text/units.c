#include "tests/unit/runner.h"

#include "lib/text/units.h"

#define SHOWS(quantity, expected)                                              \
    do {                                                                       \
        struct ta_quantity shown = quantity;                                   \
        ck_assert_str_eq(shown.text, expected);                                \
    } while (0)

START_TEST(bytes_have_three_digits)
{
    SHOWS(ta_units_bytes(0), "0 B");
    SHOWS(ta_units_bytes(999), "999 B");
    SHOWS(ta_units_bytes(999900), "1 MB");
    SHOWS(ta_units_bytes(1.254e9), "1.25 GB");
    SHOWS(ta_units_bytes(1e300), "1e+282 EB");
}
END_TEST

START_TEST(seconds_are_the_largest_unit)
{
    SHOWS(ta_units_seconds(0), "0 s");
    SHOWS(ta_units_seconds(350e-6), "350 us");
    SHOWS(ta_units_seconds(0.0125), "12.5 ms");
    SHOWS(ta_units_seconds(86400), "86400 s");
}
END_TEST

START_TEST(changes_have_a_sign)
{
    SHOWS(ta_units_change(100, 59), "-41%");
    SHOWS(ta_units_change(1000, 1003), "+0.3%");
    SHOWS(ta_units_change(1000, 3), "-99.7%");
    SHOWS(ta_units_change(1e9, 1), "-99.9%");
    SHOWS(ta_units_change(1000, 0), "-100%");
    SHOWS(ta_units_change(5, 5), "0%");
    SHOWS(ta_units_change(0, 0), "0%");
    SHOWS(ta_units_change(0, 1), "n/a");
}
END_TEST

TEST_CASE(units, bytes_have_three_digits, seconds_are_the_largest_unit,
          changes_have_a_sign)
