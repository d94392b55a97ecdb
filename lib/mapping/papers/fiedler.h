/* fiedler.h - the eigenvector of a graph's Laplacian for its second smallest
 * eigenvalue, by the Lanczos method. Memory is a few vectors. */
#ifndef TA_MAPPING_PAPERS_FIEDLER_H
#define TA_MAPPING_PAPERS_FIEDLER_H

#include "lib/base/error.h"
#include "lib/graph/graph.h"

/* It stops at the first of these that it meets. */
struct ta_fiedler_limits {
    double tolerance; /* the residual's length over the eigenvalue */
    unsigned steps;
    double deadline_s;
};

/* The graph is connected and has two vertices or more. vector gets length 1.
 * The search starts near the vertices' own order, which therefore decides the
 * sign, and the choice where an eigenvalue repeats. */
int ta_fiedler(const struct ta_graph *graph, struct ta_fiedler_limits limits,
               double *vector, double *eigenvalue, struct ta_error *err);

#endif
