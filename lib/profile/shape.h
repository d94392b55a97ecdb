/* shape.h - say which stencil pattern a matrix follows, if any. */
#ifndef TA_PROFILE_SHAPE_H
#define TA_PROFILE_SHAPE_H

#include <stdbool.h>

#include "lib/graph/traffic.h"
#include "lib/profile/pattern.h"

struct ta_shape {
    bool is_grid;
    /* Ranks run through the grid axis by axis. If not, pattern has the grid's
     * extents but not its numbering, so it cannot stand for the traffic. */
    bool in_order;
    double explained; /* the part of the bytes between neighbours */
    struct ta_pattern pattern;
    /* The extents are what one of the splits gives for this rank count, and
     * `scaled` is the pattern with them left open. */
    bool scales;
    struct ta_pattern scaled;
};

int ta_shape_find(const struct ta_traffic *traffic, struct ta_shape *shape,
                  struct ta_error *err);

#endif
