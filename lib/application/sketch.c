#include "lib/application/sketch.h"

#include <math.h>
#include <string.h>

#define BINS (1 << TA_SKETCH_BIN_BITS)
/* Runs whose weights differ by this factor are of other lengths, so start-up
 * and a final dump have other shares of them. */
#define OTHER_LENGTH 1.5
/* The sum is marked each time that it has grown by this share. The middle lies
 * between two marks, and ends by that share of the whole. */
#define MARK_GROWTH 0.25
#define MIDDLE_MARKS 3
#define MIDDLE_END 0.8
/* Far more than a run can send, and far less than would overflow. */
#define MOST_WEIGHT 1e100

uint32_t ta_sketch_sample_size(uint32_t ranks)
{
    return ranks < 2 * TA_SKETCH_RANKS ? (ranks + 1) / 2 : TA_SKETCH_RANKS;
}

/* One from each of equal stretches, at no regular place in it: every second
 * rank of a grid might be on the same face. */
bool ta_sketch_samples(uint32_t rank, uint32_t ranks)
{
    uint64_t size = ta_sketch_sample_size(ranks);

    for (uint64_t i = 0; i < size; i++) {
        uint32_t first = (uint32_t)(i * ranks / size);
        uint32_t count = (uint32_t)((i + 1) * ranks / size) - first;

        if (rank ==
            first + (i ? ta_random_below(&(struct ta_random){i}, count) : 0))
            return true;
    }
    return false;
}

static double weight_of(const struct ta_sketch_part parts[TA_SKETCH_SORTS])
{
    return parts[TA_SKETCH_MESSAGES].weight + parts[TA_SKETCH_CALLS].weight;
}

static void add_parts(struct ta_sketch_part *sum,
                      const struct ta_sketch_part *more, double factor)
{
    for (unsigned s = 0; s < TA_SKETCH_SORTS; s++) {
        sum[s].weight += factor * more[s].weight;
        for (unsigned b = 0; b < BINS; b++)
            sum[s].bin[b] += factor * more[s].bin[b];
    }
}

void ta_sketcher_mark(struct ta_sketcher *sketcher)
{
    memmove(sketcher->marked[1], sketcher->marked[0],
            sizeof(sketcher->marked) - sizeof(sketcher->sum));
    memcpy(sketcher->marked[0], sketcher->sum, sizeof(sketcher->sum));
    sketcher->left = MARK_GROWTH * weight_of(sketcher->sum);
}

/* The middle is scaled to the whole, so that ranks count in both alike. */
struct ta_sketch ta_sketcher_finish(const struct ta_sketcher *sketcher)
{
    struct ta_sketch sketch = {.known = true};
    double whole = weight_of(sketcher->sum);
    unsigned last = 0;

    while (last + MIDDLE_MARKS + 1 < TA_SKETCH_MARKS &&
           weight_of(sketcher->marked[last]) > MIDDLE_END * whole)
        last++;
    const struct ta_sketch_part *end = sketcher->marked[last];
    const struct ta_sketch_part *start = sketcher->marked[last + MIDDLE_MARKS];
    double between = weight_of(end) - weight_of(start);
    double scale = between > 0 ? whole / between : 0;

    add_parts(sketch.whole, sketcher->sum, 1);
    add_parts(sketch.middle, end, scale);
    add_parts(sketch.middle, start, -scale);
    return sketch;
}

void ta_sketch_add(struct ta_sketch *sum, const struct ta_sketch *more)
{
    sum->known |= more->known;
    add_parts(sum->whole, more->whole, 1);
    add_parts(sum->middle, more->middle, 1);
}

/* That of the two as unit vectors, such that a right angle gives 1. */
static double distance_of_parts(const struct ta_sketch_part *a,
                                const struct ta_sketch_part *b)
{
    double product = 0;
    double square[2] = {0};

    for (unsigned i = 0; i < BINS; i++) {
        product += a->bin[i] * b->bin[i];
        square[0] += a->bin[i] * a->bin[i];
        square[1] += b->bin[i] * b->bin[i];
    }
    if (!(square[0] > 0 && square[1] > 0))
        return square[0] != square[1];
    double cosine = product / sqrt(square[0]) / sqrt(square[1]);

    return sqrt(1 - fmin(1, fmax(0, cosine)));
}

/* A rank has few kinds of call and may have many partners. In one vector, a
 * heavy call would hide them all. */
static double distance_of(const struct ta_sketch_part *a,
                          const struct ta_sketch_part *b)
{
    double weight[2] = {weight_of(a), weight_of(b)};
    double shared = 0;

    if (!(weight[0] > 0 && weight[1] > 0))
        return 1;
    for (unsigned s = 0; s < TA_SKETCH_SORTS; s++)
        shared += fmin(a[s].weight / weight[0], b[s].weight / weight[1]) *
                  (1 - distance_of_parts(&a[s], &b[s]));
    return 1 - shared;
}

double ta_sketch_distance(const struct ta_sketch *a, const struct ta_sketch *b)
{
    double whole = distance_of(a->whole, b->whole);
    double weight[2] = {weight_of(a->whole), weight_of(b->whole)};

    /* The sample may have no part in the traffic. */
    if (weight[0] == 0 && weight[1] == 0)
        return 0;
    if (fmax(weight[0], weight[1]) < OTHER_LENGTH * fmin(weight[0], weight[1]))
        return whole;
    return fmin(whole, distance_of(a->middle, b->middle));
}

static void encode_part(const struct ta_sketch_part *part,
                        struct ta_buffer *out)
{
    ta_wire_put_double(out, part->weight);
    for (unsigned b = 0; b < BINS; b++)
        ta_wire_put_double(out, part->bin[b]);
}

void ta_sketch_encode(const struct ta_sketch *sketch, struct ta_buffer *out)
{
    for (unsigned s = 0; sketch->known && s < TA_SKETCH_SORTS; s++) {
        encode_part(&sketch->whole[s], out);
        encode_part(&sketch->middle[s], out);
    }
}

static void decode_part(struct ta_sketch_part *part, struct ta_wire *in)
{
    part->weight = ta_wire_double(in);
    in->failed |= !(fabs(part->weight) < MOST_WEIGHT);
    for (unsigned b = 0; b < BINS; b++) {
        part->bin[b] = ta_wire_double(in);
        in->failed |= !(fabs(part->bin[b]) < MOST_WEIGHT);
    }
}

void ta_sketch_decode(struct ta_sketch *sketch, struct ta_wire in)
{
    sketch->known = true;
    for (unsigned s = 0; s < TA_SKETCH_SORTS; s++) {
        decode_part(&sketch->whole[s], &in);
        decode_part(&sketch->middle[s], &in);
    }
    if (in.failed)
        *sketch = (struct ta_sketch){0};
}
