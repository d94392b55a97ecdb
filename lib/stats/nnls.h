/* nnls.h - non-negative least squares for a few columns. */
#ifndef TA_STATS_NNLS_H
#define TA_STATS_NNLS_H

#include <stddef.h>

#define TA_NNLS_MAX_COLUMNS 32

/* Find the x, with no entry below 0, that minimises |Ax - b|. A is stored by
 * rows, and its columns should be of like size. Of columns that depend on each
 * other, the one that helps most, or else the first, gets the weight. */
void ta_nnls_solve(const double *a, const double *b, size_t rows,
                   size_t columns, double *x);

#endif
