/* wrap.h - lay a grid's axes along those of a torus or mesh. */
#ifndef TA_MAPPING_INITIAL_WRAP_H
#define TA_MAPPING_INITIAL_WRAP_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/grid.h"
#include "lib/mapping/target/target.h"

/* If the target is a full box of equal nodes on a lattice, and the lengths of
 * its sides can be shared out so that they divide the grid's, write the
 * placement in which neighbouring tiles are on neighbouring routers. Returns
 * 1 if it did, 0 if it does not apply, and -1 on failure. */
int ta_wrap(const struct ta_grid *grid, const struct ta_target *target,
            uint32_t *node_of, struct ta_error *err);

#endif
