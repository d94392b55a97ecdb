/* pins.h - put pinned ranks back on their nodes. */
#ifndef TA_MAPPING_PINS_H
#define TA_MAPPING_PINS_H

#include <stdint.h>

#include "lib/mapping/map.h"

/* Exchange each pinned rank that has strayed with a rank on its own node.
 * The counts of node_of must be right, and stay so. */
int ta_pins_restore(const struct ta_problem *problem, uint32_t *node_of,
                    struct ta_error *err);

#endif
