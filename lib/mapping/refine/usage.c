#include "lib/mapping/refine/usage.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"

/* Where there are two loads, this is their difference, however many ranks have
 * each. */
static double unit_of(const double *load, uint32_t ranks, double mean)
{
    double squares = 0;
    double distances = 0;

    for (uint32_t r = 0; r < ranks; r++) {
        squares += (load[r] - mean) * (load[r] - mean);
        distances += fabs(load[r] - mean);
    }
    return distances > TA_USAGE_ROUNDING * mean * ranks
               ? 2 * squares / distances
               : fmax(mean, 1);
}

int ta_usage_init(struct ta_usage *usage,
                  const struct ta_capacities *capacities,
                  const struct ta_assignment *assignment, struct ta_error *err)
{
    const struct ta_target *target = assignment->target;
    uint32_t ranks = assignment->graph->vertices;
    size_t count = capacities ? capacities->count : 0;

    *usage = (struct ta_usage){.count = (unsigned)count};
    if (!count)
        return 0;
    usage->load = ta_alloc(ranks, count * sizeof(double), err);
    usage->excess = ta_alloc(target->nodes, count * sizeof(double), err);
    usage->price = ta_alloc(target->nodes, count * sizeof(double), err);
    if (!usage->load || !usage->excess || !usage->price)
        return -1;
    for (size_t c = 0; c < count; c++) {
        const struct ta_capacity *capacity = &capacities->at[c];
        double mean = 0;

        for (uint32_t r = 0; r < ranks; r++)
            mean += capacity->load[r] / ranks;
        double unit = unit_of(capacity->load, ranks, mean);

        for (uint32_t n = 0; n < target->nodes; n++)
            usage->excess[n * count + c] =
                (mean * target->slots[n] - capacity->limit) / unit;
        for (uint32_t r = 0; r < ranks; r++) {
            usage->load[r * count + c] = (capacity->load[r] - mean) / unit;
            usage->excess[assignment->node_of[r] * count + c] +=
                usage->load[r * count + c];
        }
    }
    return 0;
}

void ta_usage_clear(struct ta_usage *usage)
{
    free(usage->load);
    free(usage->excess);
    free(usage->price);
    *usage = (struct ta_usage){0};
}
