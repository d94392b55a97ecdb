/* coordinates.h - nodes in the order in which the network holds them. */
#ifndef TA_REPORT_COORDINATES_H
#define TA_REPORT_COORDINATES_H

#include <stdint.h>

#include "lib/machine/machine.h"

struct ta_coordinates {
    uint32_t at[TA_MAX_AXES]; /* all UINT32_MAX for a node that it lacks */
    uint32_t index;           /* into positions */
};

/* The coordinates of count positions, in ascending order; free() them. NULL
 * positions means 0, 1, 2 and so on. network may be NULL. */
struct ta_coordinates *ta_coordinates_sort(const struct ta_network *network,
                                           const uint32_t *positions,
                                           uint32_t count,
                                           struct ta_error *err);

#endif
