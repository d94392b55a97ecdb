/* pins.h - put pinned ranks back on their nodes. */
#ifndef TA_MAPPING_PINS_H
#define TA_MAPPING_PINS_H

#include "lib/mapping/algorithm.h"

/* Move each pinned rank of run->node_of back to its initial node, either alone
 * or with all the ranks of its node, whichever the objective prefers. The
 * counts must be right, and stay so. Writes the score to run->after. */
int ta_pins_restore(struct ta_run *run, struct ta_error *err);

#endif
