/* adjacency.h - which ranks are neighbours in the files that they share. */
#ifndef TA_RECORD_ADJACENCY_H
#define TA_RECORD_ADJACENCY_H

#include "lib/graph/builder.h"
#include "lib/record/tally.h"

/* The most pieces of files that are put in order, which bounds the time. */
#define TA_MAX_FILE_PIECES 33554432

/* Start from all zeros. */
struct ta_adjacency {
    struct ta_table files;
    bool dropped;
};

void ta_adjacency_clear(struct ta_adjacency *adjacency);

/* Take note of one rank's accesses. */
int ta_adjacency_add(struct ta_adjacency *adjacency, uint32_t rank,
                     const struct ta_tally *tally, struct ta_error *err);

/* Put each file's accesses in order of offset, and add the boundaries between
 * ranks to builder and sizes. A boundary is one message each way, of half the
 * mean size of a rank's region. This uses the accesses up. */
int ta_adjacency_finish(struct ta_adjacency *adjacency, uint32_t ranks,
                        struct ta_builder *builder,
                        uint64_t sizes[TA_SIZE_BINS],
                        struct ta_warnings *warnings, struct ta_error *err);

#endif
