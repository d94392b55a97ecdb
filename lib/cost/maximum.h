/* maximum.h - a running maximum for inner loops, where fmax() is a call. */
#ifndef TA_COST_MAXIMUM_H
#define TA_COST_MAXIMUM_H

static inline void ta_keep_max(double *most, double value)
{
    if (value > *most)
        *most = value;
}

#endif
