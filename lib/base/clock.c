#include "lib/base/clock.h"

#include <limits.h>
#include <time.h>

double ta_clock_now_s(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool ta_clock_passed(double deadline_s)
{
    return deadline_s != TA_NO_DEADLINE && ta_clock_now_s() >= deadline_s;
}

int ta_clock_left_ms(double deadline_s)
{
    if (deadline_s == TA_NO_DEADLINE)
        return -1;
    double left_ms = 1e3 * (deadline_s - ta_clock_now_s());

    /* Rounding down would make the last millisecond a busy loop. */
    return left_ms <= 0             ? 0
           : left_ms >= INT_MAX - 1 ? INT_MAX
                                    : (int)left_ms + 1;
}
