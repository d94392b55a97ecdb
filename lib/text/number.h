/* number.h - a number that a user gave, checked against its range. */
#ifndef TA_TEXT_NUMBER_H
#define TA_TEXT_NUMBER_H

#include <stdint.h>

#include "lib/base/error.h"

/* what names the number in the message, and a
 * max of 0 means no bound. */
int ta_number_whole(const char *what, const char *text, uint64_t min,
                    uint64_t max, uint64_t *value, struct ta_error *err);
int ta_number_real(const char *what, const char *text, double min, double max,
                   double *value, struct ta_error *err);

#endif
