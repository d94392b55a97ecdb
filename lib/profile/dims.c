#include "lib/profile/dims.h"

#include <string.h>

#include "lib/graph/grid.h"

struct search {
    unsigned axes;
    uint32_t trial[TA_GRID_MAX_AXES];
    uint32_t best[TA_GRID_MAX_AXES];
    uint32_t spread;
};

/* Try every ascending list of factors of rest from this axis on. Of those
 * with equal spread, the last has the largest small factors. */
static void try_factors(struct search *search, unsigned axis, uint32_t rest)
{
    uint32_t least = axis ? search->trial[axis - 1] : 1;

    if (axis + 1 < search->axes) {
        for (uint32_t factor = least; factor <= rest / factor; factor++) {
            search->trial[axis] = factor;
            if (rest % factor == 0)
                try_factors(search, axis + 1, rest / factor);
        }
        return;
    }
    search->trial[axis] = rest;
    if (rest - search->trial[0] <= search->spread) {
        search->spread = rest - search->trial[0];
        memcpy(search->best, search->trial, sizeof(search->best));
    }
}

/* Deal the prime factors of rest, largest first. The result ascends. */
static void deal_primes(uint32_t *factors, unsigned axes, uint32_t rest)
{
    uint32_t primes[32];
    unsigned count = 0;

    for (uint32_t prime = 2; rest > 1; prime++) {
        if (prime > rest / prime)
            prime = rest;
        for (; rest % prime == 0; rest /= prime)
            primes[count++] = prime;
    }
    for (unsigned a = 0; a < axes; a++)
        factors[a] = 1;
    while (count) {
        uint32_t grown = factors[0] * primes[--count];
        unsigned a = 0;

        for (; a + 1 < axes && factors[a + 1] < grown; a++)
            factors[a] = factors[a + 1];
        factors[a] = grown;
    }
}

int ta_dims_create(uint32_t ranks, unsigned axes, enum ta_split split,
                   uint32_t *extent, struct ta_error *err)
{
    struct search search = {.spread = UINT32_MAX};
    uint64_t fixed = 1;

    for (unsigned a = 0; a < axes; a++) {
        search.axes += !extent[a];
        if (extent[a] && fixed <= UINT32_MAX)
            fixed *= extent[a];
    }
    if (!search.axes && fixed != ranks)
        return TA_FAIL(err, TA_EINPUT, "the grid has %llu ranks, not %u",
                       (unsigned long long)fixed, ranks);
    if (!ranks || ranks % fixed)
        return TA_FAIL(err, TA_EINPUT,
                       "the grid needs a multiple of %llu ranks, not %u",
                       (unsigned long long)fixed, ranks);
    if (!search.axes)
        return 0;
    if (split == TA_SPLIT_OPENMPI)
        deal_primes(search.best, search.axes, (uint32_t)(ranks / fixed));
    else
        try_factors(&search, 0, (uint32_t)(ranks / fixed));
    for (unsigned a = 0, taken = 0; a < axes; a++) {
        if (extent[a])
            continue;
        extent[a] =
            search.best[split == TA_SPLIT_ASCENDING ? taken
                                                    : search.axes - 1 - taken];
        taken++;
    }
    return 0;
}
