/* units.h - quantities as people read them, to three digits. */
#ifndef TA_TEXT_UNITS_H
#define TA_TEXT_UNITS_H

/* Returned by value, so that ta_units_bytes(n).text can be an argument. */
struct ta_quantity {
    char text[32];
};

/* "512 B", "1.25 GB". Units are decimal, as bandwidths are. */
struct ta_quantity ta_units_bytes(double bytes);

/* "350 us", "12.5 ms", "2 s". */
struct ta_quantity ta_units_seconds(double seconds);

/* From before to after: "-41%", "+0.3%", "0%", or "n/a" from zero. */
struct ta_quantity ta_units_change(double before, double after);

#endif
