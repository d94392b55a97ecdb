/* spmv.h - the traffic of a sparse matrix-vector product, y = A x.
 *
 * The rank that owns row i also owns x[i] and y[i]. It sends x[i], 8 bytes,
 * once to each other rank that has an entry in column i, and all that goes to
 * one rank goes in one message. */
#ifndef TA_PROFILE_SPMV_H
#define TA_PROFILE_SPMV_H

#include "lib/profile/profile.h"

/* matrix_path is a Matrix Market file. partition is a file with the rank of
 * each row, from 0, as gpmetis writes it; or "block" for equal runs of rows.
 * ranks may be 0 with a file, for its highest rank and those below. */
struct ta_profile *ta_spmv_load(const char *matrix_path, const char *partition,
                                uint32_t ranks, struct ta_error *err);

#endif
