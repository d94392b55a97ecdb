/* edges.h - edge lists: a row for each pair of ranks. */
#ifndef TA_PROFILE_FORMATS_EDGES_H
#define TA_PROFILE_FORMATS_EDGES_H

#include "lib/profile/formats/heading.h"

/* Read the given number of rows from the reader's lines. Unless the heading
 * names them, the columns are FROM TO [BYTES [MESSAGES]]. */
int ta_edges_read(struct ta_reader *reader, const struct ta_heading *heading,
                  uint64_t rows, struct ta_error *err);

#endif
