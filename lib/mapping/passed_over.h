/* passed_over.h - why auto kept the baseline, for the user's line. */
#ifndef TA_MAPPING_PASSED_OVER_H
#define TA_MAPPING_PASSED_OVER_H

#include "lib/mapping/map.h"

/* What speaks against the order that a quick search for few hop-bytes finds,
 * with no regard to time or load. It is none unless node_of, auto's answer
 * under these options, is the baseline; and where the search would take long,
 * finds nothing or fails. */
enum ta_drawback ta_map_passed_over(const struct ta_problem *problem,
                                    const struct ta_map_options *options,
                                    const uint32_t *node_of);

#endif
