/* inputs.h - generated stand-ins for the papers' matrices and allocations. */
#ifndef TA_BENCH_PAPERS_INPUTS_H
#define TA_BENCH_PAPERS_INPUTS_H

#include <stdint.h>

#include "lib/base/error.h"

#define MOST_DIMENSIONS 5

/* Print, as Matrix Market, the traffic of a product of a sparse matrix and a
 * vector. The matrix is a random geometric graph in so many dimensions, and its
 * rows are partitioned among the ranks by recursive bisection. */
int print_mesh(uint32_t ranks, unsigned dimensions, uint64_t seed,
               struct ta_error *err);

/* Print a hostlist of free nodes on a busy 3D torus with two nodes a router,
 * in the order of a Hilbert curve. Node names are n0, n1 and so on. */
int print_allocation(const uint32_t extent[3], uint32_t nodes, uint64_t seed,
                     struct ta_error *err);

#endif
