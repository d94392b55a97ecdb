/* loads.h - a recording's loads, in the form that the nodes get. */
#ifndef TA_BINDING_LOADS_H
#define TA_BINDING_LOADS_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/binding/spread.h"
#include "lib/profile/phases.h"

/* Set *loads to each rank's two (spread.h), for the caller to free; or to NULL
 * if ranks differ by no more than noise. Block order fills the nodes in turn,
 * with as many ranks as node_of gives them. */
int ta_binding_loads(const struct ta_rank_loads *recorded, uint32_t ranks,
                     const uint32_t *node_of, uint32_t nodes, uint32_t **loads,
                     struct ta_error *err);

#endif
