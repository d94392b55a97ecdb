#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#include "lib/base/random.h"
#include "tests/bench/papers/inputs.h"

#define CURVE_BITS 5
#define CURVE_LENGTH (1U << 3 * CURVE_BITS)
/* Runs of free and of busy nodes are log-uniform up to these lengths, which
 * leaves about a third of the machine free. */
#define LONGEST_FREE 32
#define LONGEST_BUSY 96

/* The point at `index` on a Hilbert curve, by Skilling's method (2004). */
static void find_point(uint32_t index, uint32_t at[3])
{
    uint32_t gray = index ^ index >> 1;

    at[0] = at[1] = at[2] = 0;
    for (unsigned bit = 0; bit < 3 * CURVE_BITS; bit++)
        at[2 - bit % 3] |= (gray >> bit & 1) << bit / 3;
    for (uint32_t level = 2; level < 1U << CURVE_BITS; level *= 2) {
        for (unsigned a = 3; a-- > 0;) {
            uint32_t differing = (at[0] ^ at[a]) & (level - 1);

            if (at[a] & level) {
                at[0] ^= level - 1;
            } else {
                at[0] ^= differing;
                at[a] ^= differing;
            }
        }
    }
}

static bool is_inside(const uint32_t at[3], const uint32_t extent[3])
{
    return at[0] < extent[0] && at[1] < extent[1] && at[2] < extent[2];
}

/* Any router is as likely as another, however much of the curve is outside. */
static uint32_t draw_start(struct ta_random *random, const uint32_t extent[3])
{
    for (;;) {
        uint32_t index = ta_random_below(random, CURVE_LENGTH);
        uint32_t at[3];

        find_point(index, at);
        if (is_inside(at, extent))
            return index;
    }
}

int print_allocation(const uint32_t extent[3], uint32_t nodes, uint64_t seed,
                     struct ta_error *err)
{
    struct ta_random random = {seed};
    uint32_t start = draw_start(&random, extent);
    uint32_t left = 0;
    bool is_free = false;

    for (uint32_t step = 0; step < 2 * CURVE_LENGTH && nodes > 0; step++) {
        uint32_t at[3];

        find_point((start + step / 2) % CURVE_LENGTH, at);
        if (!is_inside(at, extent))
            continue;
        if (left == 0) {
            is_free = !is_free;
            left = (uint32_t)pow(is_free ? LONGEST_FREE : LONGEST_BUSY,
                                 ta_random_unit(&random));
        }
        left--;
        if (is_free)
            printf("n%u%c",
                   2 * ((at[0] * extent[1] + at[1]) * extent[2] + at[2]) +
                       step % 2,
                   --nodes ? ',' : '\n');
    }
    return nodes ? TA_FAIL(err, TA_EINPUT, "the machine has too few free nodes")
                 : 0;
}
