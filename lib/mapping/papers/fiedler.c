/* The Lanczos vectors are not kept: one pass builds the tridiagonal matrix, and
 * a second repeats it to sum the answer. They lose orthogonality only once an
 * eigenvalue has converged, and that does not disturb the smallest. */
#include "lib/mapping/papers/fiedler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/random.h"

#define NOISE 0.2       /* so that the start is orthogonal to no eigenvector */
#define BREAKDOWN 1e-12 /* of the diagonal: the space is exhausted */
#define BISECTIONS 48
#define INVERSE_ITERATIONS 3
#define VERTICES_WORTH_A_CLOCK 256

struct lanczos {
    const struct ta_graph *graph;
    double *previous;
    double *current;
    /* The tridiagonal matrix; beta[i] joins rows i and i + 1. */
    unsigned steps;
    double *alpha;
    double *beta;
    double *pivot;
    double *ritz; /* its eigenvector */
};

/* Returns the length that it had. */
static double normalise(double *vector, size_t count, double mean)
{
    double squares = 0;

    for (size_t i = 0; i < count; i++) {
        vector[i] -= mean;
        squares += vector[i] * vector[i];
    }
    double length = sqrt(squares);
    double scale = length > 0 ? 1 / length : 0;

    for (size_t i = 0; i < count; i++)
        vector[i] *= scale;
    return length;
}

static void start(struct lanczos *lanczos)
{
    uint32_t count = lanczos->graph->vertices;
    struct ta_random random = {0};
    double sum = 0;

    for (uint32_t v = 0; v < count; v++) {
        lanczos->previous[v] = 0;
        lanczos->current[v] =
            (double)v / count + NOISE * ta_random_unit(&random);
        sum += lanczos->current[v];
    }
    normalise(lanczos->current, count, sum / count);
}

/* Removing the mean keeps out the constant vector, whose eigenvalue is 0. */
static void advance(struct lanczos *lanczos, unsigned step)
{
    const struct ta_graph *graph = lanczos->graph;
    double *current = lanczos->current;
    double *next = lanczos->previous;
    double beta = step ? lanczos->beta[step - 1] : 0;
    double alpha = 0;
    double sum = 0;

    for (uint32_t v = 0; v < graph->vertices; v++) {
        double product = -beta * next[v];

        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++)
            product +=
                graph->weight[e] * (current[v] - current[graph->peer[e]]);
        next[v] = product;
        alpha += product * current[v];
    }
    for (uint32_t v = 0; v < graph->vertices; v++) {
        next[v] -= alpha * current[v];
        sum += next[v];
    }
    lanczos->alpha[step] = alpha;
    lanczos->beta[step] =
        normalise(next, graph->vertices, sum / graph->vertices);
    lanczos->previous = current;
    lanczos->current = next;
}

/* Factor the matrix less shift. True if shift is below all its eigenvalues. */
static bool factor(struct lanczos *lanczos, double shift)
{
    for (unsigned i = 0; i < lanczos->steps; i++) {
        double pivot = lanczos->alpha[i] - shift;

        if (i > 0)
            pivot -= lanczos->beta[i - 1] * lanczos->beta[i - 1] /
                     lanczos->pivot[i - 1];
        if (pivot <= 0)
            return false;
        lanczos->pivot[i] = pivot;
    }
    return true;
}

/* The smallest eigenvalue by bisection, and its vector by inverse iteration. */
static double solve_tridiagonal(struct lanczos *lanczos)
{
    const double *beta = lanczos->beta;
    const double *pivot = lanczos->pivot;
    double *ritz = lanczos->ritz;
    unsigned count = lanczos->steps;
    double high = lanczos->alpha[0];
    double low = -high;

    for (unsigned i = 0; i < BISECTIONS; i++)
        *(factor(lanczos, (low + high) / 2) ? &low : &high) = (low + high) / 2;
    for (unsigned i = 0; i < count; i++)
        ritz[i] = i == 0;
    if (!factor(lanczos, low))
        return high;
    for (unsigned round = 0; round < INVERSE_ITERATIONS; round++) {
        for (unsigned i = 1; i < count; i++)
            ritz[i] -= beta[i - 1] / pivot[i - 1] * ritz[i - 1];
        for (unsigned i = count; i-- > 0;)
            ritz[i] = (ritz[i] - (i + 1 < count ? beta[i] * ritz[i + 1] : 0)) /
                      pivot[i];
        normalise(ritz, count, 0);
    }
    return high;
}

static bool is_late(const struct lanczos *lanczos, double deadline_s)
{
    return lanczos->graph->vertices >= VERTICES_WORTH_A_CLOCK &&
           ta_clock_passed(deadline_s);
}

static double converge(struct lanczos *lanczos, struct ta_fiedler_limits limits)
{
    start(lanczos);
    for (unsigned next_check = 8;;) {
        unsigned step = lanczos->steps++;

        advance(lanczos, step);
        bool last = lanczos->steps >= limits.steps ||
                    lanczos->beta[step] <= BREAKDOWN * lanczos->alpha[step] ||
                    is_late(lanczos, limits.deadline_s);

        if (!last && lanczos->steps < next_check)
            continue;
        double value = solve_tridiagonal(lanczos);

        if (last || lanczos->beta[step] * fabs(lanczos->ritz[step]) <=
                        limits.tolerance * value)
            return value;
        next_check += 4 + next_check / 8;
    }
}

int ta_fiedler(const struct ta_graph *graph, struct ta_fiedler_limits limits,
               double *vector, double *eigenvalue, struct ta_error *err)
{
    size_t count = graph->vertices;
    size_t most = limits.steps < 4 * count ? limits.steps : 4 * count;
    double *room = ta_alloc(2 * count + 4 * most, sizeof(*room), err);

    if (!room)
        return -1;
    struct lanczos lanczos = {.graph = graph,
                              .previous = room,
                              .current = room + count,
                              .alpha = room + 2 * count,
                              .beta = room + 2 * count + most,
                              .pivot = room + 2 * count + 2 * most,
                              .ritz = room + 2 * count + 3 * most};

    limits.steps = (unsigned)most;
    *eigenvalue = converge(&lanczos, limits);
    memset(vector, 0, count * sizeof(*vector));
    start(&lanczos);
    for (unsigned step = 0;; step++) {
        for (size_t v = 0; v < count; v++)
            vector[v] += lanczos.ritz[step] * lanczos.current[v];
        if (step + 1 == lanczos.steps || is_late(&lanczos, limits.deadline_s))
            break;
        advance(&lanczos, step);
    }
    normalise(vector, count, 0);
    free(room);
    return 0;
}
