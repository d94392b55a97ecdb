/* Lawson and Hanson's active set method, on the normal equations. */
#include "lib/stats/nnls.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define MAX TA_NNLS_MAX_COLUMNS
#define TOLERANCE 1e-10

struct system {
    size_t size;
    double gram[MAX][MAX]; /* A'A */
    double right[MAX];     /* A'b */
    double least_slope;    /* below this, a column helps only by rounding */
    bool free[MAX];        /* the columns that may be above 0 */
    bool barred[MAX];      /* those that depend on the free ones */
};

/* Least squares over the free columns, by elimination. False if they depend
 * on each other. */
static bool solve_free(const struct system *system, double *z)
{
    double m[MAX][MAX + 1];
    size_t column[MAX];
    size_t n = 0;

    for (size_t j = 0; j < system->size; j++) {
        z[j] = 0;
        if (system->free[j])
            column[n++] = j;
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            m[i][j] = system->gram[column[i]][column[j]];
        m[i][n] = system->right[column[i]];
    }
    for (size_t k = 0; k < n; k++) {
        if (m[k][k] <= TOLERANCE * system->gram[column[k]][column[k]])
            return false;
        for (size_t i = 0; i < n; i++) {
            double factor = i == k ? 0 : m[i][k] / m[k][k];

            for (size_t j = k; j <= n; j++)
                m[i][j] -= factor * m[k][j];
        }
    }
    for (size_t i = 0; i < n; i++)
        z[column[i]] = m[i][n] / m[i][i];
    return true;
}

/* The bound column along which the error falls fastest, or size for none. */
static size_t steepest(const struct system *system, const double *x)
{
    size_t best = system->size;
    double best_slope = system->least_slope;

    for (size_t j = 0; j < system->size; j++) {
        double slope = system->right[j];

        for (size_t k = 0; k < system->size; k++)
            slope -= system->gram[j][k] * x[k];
        if (!system->free[j] && !system->barred[j] &&
            slope > best_slope * (1 + TOLERANCE)) {
            best = j;
            best_slope = slope;
        }
    }
    return best;
}

/* Move x towards z until an entry reaches 0, and bind that one. True if x
 * got all the way. */
static bool advance(struct system *system, double *x, const double *z)
{
    size_t blocker = system->size;
    double step = 1;

    for (size_t j = 0; j < system->size; j++) {
        if (system->free[j] && z[j] < 0 && x[j] / (x[j] - z[j]) <= step) {
            step = x[j] / (x[j] - z[j]);
            blocker = j;
        }
    }
    for (size_t j = 0; j < system->size; j++)
        x[j] = fmax(0, x[j] + step * (z[j] - x[j]));
    if (blocker == system->size)
        return true;
    x[blocker] = 0;
    system->free[blocker] = false;
    memset(system->barred, 0, sizeof(system->barred));
    return false;
}

void ta_nnls_solve(const double *a, const double *b, size_t rows,
                   size_t columns, double *x)
{
    struct system system = {.size = columns};
    double z[MAX];

    for (size_t j = 0; j < columns; j++) {
        x[j] = 0;
        for (size_t i = 0; i < rows; i++) {
            system.right[j] += a[i * columns + j] * b[i];
            for (size_t k = 0; k < columns; k++)
                system.gram[j][k] += a[i * columns + j] * a[i * columns + k];
        }
        system.least_slope =
            fmax(system.least_slope, TOLERANCE * fabs(system.right[j]));
    }
    /* Exact arithmetic cannot cycle; the bound is for rounding. */
    for (size_t turn = 0; turn < 30 * columns; turn++) {
        size_t next = steepest(&system, x);

        if (next == columns)
            break;
        system.free[next] = true;
        if (!solve_free(&system, z) || z[next] <= 0) {
            system.free[next] = false;
            system.barred[next] = true;
            continue;
        }
        while (!advance(&system, x, z) && solve_free(&system, z))
            ;
    }
}
