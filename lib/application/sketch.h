/* sketch.h - a run's traffic in a few numbers, enough to tell whether another
 * run had the same. It is a count sketch of what a sample of the ranks sent:
 * Charikar, Chen and Farach-Colton, "Finding frequent items in data streams"
 * (2002). Distances between such sketches are near those of the traffic,
 * however many partners the ranks have. */
#ifndef TA_APPLICATION_SKETCH_H
#define TA_APPLICATION_SKETCH_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/random.h"
#include "lib/base/wire.h"

/* Stored sketches rest on all of this page's constants and hashes. */
#define TA_SKETCH_BIN_BITS 6
#define TA_SKETCH_RANKS 16
#define TA_SKETCH_MARKS 6

enum ta_sketch_sort {
    TA_SKETCH_MESSAGES,
    TA_SKETCH_CALLS,
    TA_SKETCH_SORTS,
};

struct ta_sketch_part {
    double weight;
    double bin[1 << TA_SKETCH_BIN_BITS];
};

/* All zeros if there is none. */
struct ta_sketch {
    bool known;
    struct ta_sketch_part whole[TA_SKETCH_SORTS];
    /* From about two fifths of the weight to four: no start-up, and no dump. */
    struct ta_sketch_part middle[TA_SKETCH_SORTS];
};

/* How many of a job's ranks are in the sample, and whether one is. */
uint32_t ta_sketch_sample_size(uint32_t ranks);
bool ta_sketch_samples(uint32_t rank, uint32_t ranks);

/* One rank's, as it runs. Start from all zeros. */
struct ta_sketcher {
    double left; /* the weight until the next mark */
    struct ta_sketch_part sum[TA_SKETCH_SORTS];
    struct ta_sketch_part marked[TA_SKETCH_MARKS]
                                [TA_SKETCH_SORTS]; /* the latest first */
};

void ta_sketcher_mark(struct ta_sketcher *sketcher);

/* item names the rank and its partner or call, alike in every run. */
static inline void ta_sketcher_add(struct ta_sketcher *sketcher,
                                   enum ta_sketch_sort sort, uint64_t item,
                                   double weight)
{
    uint64_t hash = ta_random_next(&(struct ta_random){item});
    struct ta_sketch_part *part = &sketcher->sum[sort];

    part->weight += weight;
    part->bin[hash >> (64 - TA_SKETCH_BIN_BITS)] += hash & 1 ? weight : -weight;
    sketcher->left -= weight;
    if (sketcher->left <= 0)
        ta_sketcher_mark(sketcher);
}

struct ta_sketch ta_sketcher_finish(const struct ta_sketcher *sketcher);

/* Add another rank's. */
void ta_sketch_add(struct ta_sketch *sum, const struct ta_sketch *more);

/* From 0 for the same traffic, in any amount, to 1 if none is shared. */
double ta_sketch_distance(const struct ta_sketch *a, const struct ta_sketch *b);

/* Up to this distance, one run's profile serves the other. */
#define TA_SKETCH_TOLERANCE 0.2

/* One that is not known takes no bytes, and bad bytes give such a one. */
void ta_sketch_encode(const struct ta_sketch *sketch, struct ta_buffer *out);
void ta_sketch_decode(struct ta_sketch *sketch, struct ta_wire in);

#endif
