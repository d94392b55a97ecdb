/* clock.h - monotonic time and deadlines, in seconds. */
#ifndef TA_BASE_CLOCK_H
#define TA_BASE_CLOCK_H

#include <math.h>
#include <stdbool.h>

#define TA_NO_DEADLINE HUGE_VAL

double ta_clock_now_s(void);

/* deadline_s is a value of ta_clock_now_s(), or TA_NO_DEADLINE. */
bool ta_clock_passed(double deadline_s);

/* A timeout for poll(): 0 once the deadline has passed, -1 for none. */
int ta_clock_left_ms(double deadline_s);

#endif
