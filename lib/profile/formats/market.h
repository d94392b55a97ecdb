/* market.h - Matrix Market files, entry by entry. */
#ifndef TA_PROFILE_FORMATS_MARKET_H
#define TA_PROFILE_FORMATS_MARKET_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/profile/formats/format.h"

struct ta_market {
    bool array;
    unsigned values; /* in an entry: 0 for pattern, 2 for complex */
    bool symmetric;  /* one triangle stands for both */
    bool skew;
    uint64_t rows;
    uint64_t entries; /* that the file holds */

    /* The caller sets these before ta_market_entries(). */
    bool structure_only; /* amounts are 1, or 0 for a zero in an array */
    /* Rows and columns count from 0. It gets both triangles. */
    int (*visit)(void *context, uint32_t row, uint32_t column, uint64_t amount,
                 struct ta_error *err);
    void *context;
};

/* Read up to the line of sizes, which must be those of a square matrix. */
int ta_market_header(struct ta_reader *reader, struct ta_market *market,
                     struct ta_error *err);

int ta_market_entries(struct ta_reader *reader, const struct ta_market *market,
                      struct ta_error *err);

/* Append "coordinate integer general". values is the matrix's bytes or its
 * messages, and those that are 0 are left out. */
int ta_market_write(const struct ta_traffic *matrix, const uint64_t *values,
                    struct ta_buffer *out, struct ta_error *err);

#endif
