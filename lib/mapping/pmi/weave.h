/* weave.h - deal consecutive ranks to nodes so that the PMI map stays short.
 *
 * A band is a few consecutive nodes. One pass gives each of them a chunk of
 * consecutive ranks, which is one triple of the map. If a pass takes `stride`
 * ranks in all, then ranks that are a stride apart share a node. On a grid,
 * whose strides are its rows and planes, that makes boxes. A further level
 * deals the ranks of each pass in the same way, with a shorter stride. */
#ifndef TA_MAPPING_PMI_WEAVE_H
#define TA_MAPPING_PMI_WEAVE_H

#include <stdbool.h>
#include <stdint.h>

#define TA_WEAVE_MAX_LEVELS 3

/* With no level, it is block order. */
struct ta_weave {
    unsigned levels;
    uint32_t stride[TA_WEAVE_MAX_LEVELS]; /* descending */
    uint32_t chunk[TA_WEAVE_MAX_LEVELS];  /* the same; each below its stride */
    /* Where a chunk does not divide its stride, a band's last node takes the
     * odd ranks, for one more triple a pass. Without a seam, the passes slip.
     */
    bool seam;
    /* Nodes from this one on go without the innermost level; 0 for none. */
    uint32_t first_plain;
};

/* The nodes of one band of the outermost level. */
uint32_t ta_weave_width(const struct ta_weave *weave);

/* Give the nodes from `first` up to `end` their slots[] ranks each, and write
 * those ranks' nodes from node_of on. Returns the end of what it wrote. scratch
 * has room for TA_WEAVE_MAX_LEVELS * end values. */
uint32_t *ta_weave_lay(const struct ta_weave *weave, const uint32_t *slots,
                       uint32_t first, uint32_t end, uint32_t *scratch,
                       uint32_t *node_of);

#endif
