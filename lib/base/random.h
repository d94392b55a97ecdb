/* random.h - a small seeded generator (SplitMix64), the same everywhere. */
#ifndef TA_BASE_RANDOM_H
#define TA_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

struct ta_random {
    uint64_t state; /* any seed */
};

static inline uint64_t ta_random_next(struct ta_random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15ULL;

    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
    return z ^ (z >> 31);
}

/* A generator of its own for each stream of one seed. */
static inline struct ta_random ta_random_stream(uint64_t seed, uint64_t stream)
{
    struct ta_random mixer = {seed ^ (stream * 0xd1342543de82ef95ULL)};

    return (struct ta_random){ta_random_next(&mixer)};
}

/* From 0 to bound - 1. */
static inline uint32_t ta_random_below(struct ta_random *random, uint32_t bound)
{
    return (uint32_t)(((ta_random_next(random) >> 32) * bound) >> 32);
}

/* From 0 up to, but not including, 1. */
static inline double ta_random_unit(struct ta_random *random)
{
    return (double)(ta_random_next(random) >> 11) * 0x1p-53;
}

static inline void ta_random_shuffle(struct ta_random *random, uint32_t *items,
                                     uint32_t count)
{
    for (; count > 1; count--) {
        uint32_t other = ta_random_below(random, count);
        uint32_t item = items[other];

        items[other] = items[count - 1];
        items[count - 1] = item;
    }
}

#endif
