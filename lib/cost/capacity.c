#include "lib/cost/capacity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/limits.h"
#include "lib/base/sort.h"

/* Sums of equal loads differ by less than this part, in any order. */
#define ROUNDING 1e-9

/* Ranks that differ by no more than this do the same. The spread between most
 * ranks counts as noise too, up to a point. */
static const struct noise {
    const char *name;
    double least;
    double part_of_median;
    double most_spread;
    double part_of_sum; /* what is left of it in a node's sum */
} noises[TA_RESOURCES] = {
    [TA_RESOURCE_MEMORY] = {"memory", 4e6, 0.02, 8e6, 0.01},
    [TA_RESOURCE_COMPUTE] = {"compute", 2e5, 0.10, 5e6, 0.02},
    [TA_RESOURCE_FILES] = {"files", 6e4, 0.02, 0, 0.01},
};

/* The most that any node has, or -1. */
static double fullest(const double *load, uint32_t ranks,
                      const uint32_t *node_of, uint32_t nodes,
                      struct ta_error *err)
{
    double *sum = ta_alloc(nodes, sizeof(*sum), err);
    double most = sum ? 0 : -1;

    for (uint32_t r = 0; sum && r < ranks; r++)
        most = fmax(most, sum[node_of[r]] += load[r]);
    free(sum);
    return most;
}

/* The load of the largest node, if it had the heaviest ranks; or -1. */
static double most_possible(const double *load, uint32_t ranks,
                            const uint32_t *node_of, uint32_t nodes,
                            struct ta_error *err)
{
    double *sorted = ta_copy(load, ranks, sizeof(*load), err);
    uint32_t *count = ta_alloc(nodes, sizeof(*count), err);
    double most = sorted && count ? 0 : -1;
    uint32_t slots = 0;

    for (uint32_t r = 0; sorted && count && r < ranks; r++)
        slots += ++count[node_of[r]] > slots;
    if (slots)
        ta_sort_doubles(sorted, ranks);
    for (uint32_t i = 1; sorted && i <= slots; i++)
        most += sorted[ranks - i];
    free(sorted);
    free(count);
    return most;
}

static int add(struct ta_capacities *capacities, const char *name, double *load,
               double slack, uint32_t ranks, const uint32_t *baseline,
               uint32_t nodes, struct ta_error *err)
{
    double limit = load ? fullest(load, ranks, baseline, nodes, err) : -1;
    double most = load ? most_possible(load, ranks, baseline, nodes, err) : -1;

    if (limit >= 0 && most > limit * (1 + slack) &&
        capacities->count < TA_MAX_CAPACITIES)
        capacities->at[capacities->count++] =
            (struct ta_capacity){name, load, limit * (1 + slack)};
    else
        free(load);
    return limit < 0 || most < 0 ? -1 : 0;
}

int ta_capacities_add(struct ta_capacities *capacities, const char *name,
                      double *load, uint32_t ranks, const uint32_t *baseline,
                      uint32_t nodes, struct ta_error *err)
{
    return add(capacities, name, load, ROUNDING, ranks, baseline, nodes, err);
}

static double median_of(double *values, uint32_t count)
{
    ta_sort_doubles(values, count);
    return values[count / 2];
}

double *ta_capacity_without_noise(const uint64_t *use,
                                  enum ta_resource resource, uint32_t ranks,
                                  struct ta_error *err)
{
    const struct noise *noise = &noises[resource];
    double *load = ta_alloc(ranks, sizeof(*load), err);

    if (!load)
        return NULL;
    for (uint32_t r = 0; r < ranks; r++)
        load[r] = (double)use[r];
    double median = median_of(load, ranks);

    for (uint32_t r = 0; r < ranks; r++)
        load[r] = fabs((double)use[r] - median);
    double spread = fmin(5 * median_of(load, ranks), noise->most_spread);
    double band =
        fmax(fmax(noise->least, spread), noise->part_of_median * median);

    for (uint32_t r = 0; r < ranks; r++)
        load[r] =
            fabs((double)use[r] - median) > band ? (double)use[r] : median;
    return load;
}

int ta_capacities_from_loads(struct ta_capacities *capacities,
                             const struct ta_rank_loads *loads, uint32_t ranks,
                             const uint32_t *baseline, uint32_t nodes,
                             struct ta_error *err)
{
    for (enum ta_resource k = 0; k < TA_RESOURCES; k++)
        if (loads->use[k] &&
            add(capacities, noises[k].name,
                ta_capacity_without_noise(loads->use[k], k, ranks, err),
                noises[k].part_of_sum, ranks, baseline, nodes, err))
            return -1;
    for (unsigned role = 0; loads->role && role < TA_MAX_ROLES; role++) {
        double *load = ta_alloc(ranks, sizeof(*load), err);

        for (uint32_t r = 0; load && r < ranks; r++)
            load[r] = loads->role[r] == role;
        if (ta_capacities_add(capacities, "role", load, ranks, baseline, nodes,
                              err))
            return -1;
    }
    return 0;
}

void ta_capacities_take(struct ta_capacities *capacities,
                        struct ta_capacities *more, uint32_t ranks)
{
    while (more->count && capacities->count < TA_MAX_CAPACITIES) {
        struct ta_capacity last = more->at[--more->count];
        bool known = false;

        for (unsigned c = 0; c < capacities->count && !known; c++)
            known = capacities->at[c].limit == last.limit &&
                    !memcmp(capacities->at[c].load, last.load,
                            ranks * sizeof(*last.load));
        if (known)
            free(last.load);
        else
            capacities->at[capacities->count++] = last;
    }
}

int ta_capacities_check(const struct ta_capacities *capacities, uint32_t ranks,
                        const uint32_t *node_of, uint32_t nodes,
                        const struct ta_capacity **exceeded,
                        struct ta_error *err)
{
    *exceeded = NULL;
    for (unsigned c = 0; c < capacities->count && !*exceeded; c++) {
        double most =
            fullest(capacities->at[c].load, ranks, node_of, nodes, err);

        if (most < 0)
            return -1;
        if (most > capacities->at[c].limit)
            *exceeded = &capacities->at[c];
    }
    return 0;
}

void ta_capacities_clear(struct ta_capacities *capacities)
{
    for (unsigned c = 0; c < capacities->count; c++)
        free(capacities->at[c].load);
    capacities->count = 0;
}
