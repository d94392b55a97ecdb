/* dims.h - split a rank count into a grid, as MPI_Dims_create does. */
#ifndef TA_PROFILE_DIMS_H
#define TA_PROFILE_DIMS_H

#include <stdint.h>

#include "lib/base/error.h"

/* The standard asks only for extents "as close as possible", and libraries
 * differ: for 72 ranks in two dimensions, 9x8 or 12x6. */
enum ta_split {
    TA_SPLIT_BALANCED,  /* the least spread, largest first, as in MPICH */
    TA_SPLIT_OPENMPI,   /* each prime factor to the shortest axis so far */
    TA_SPLIT_ASCENDING, /* the least spread, smallest first */
};

/* Fill the extents that are 0, so that the product of all is ranks.
 * axes is at most TA_GRID_MAX_AXES. */
int ta_dims_create(uint32_t ranks, unsigned axes, enum ta_split split,
                   uint32_t *extent, struct ta_error *err);

#endif
