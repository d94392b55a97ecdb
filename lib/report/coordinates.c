#include "lib/report/coordinates.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

static int by_coordinates(const void *left, const void *right)
{
    const struct ta_coordinates *a = left;
    const struct ta_coordinates *b = right;

    for (unsigned axis = 0; axis < TA_MAX_AXES; axis++)
        if (a->at[axis] != b->at[axis])
            return a->at[axis] < b->at[axis] ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

struct ta_coordinates *ta_coordinates_sort(const struct ta_network *network,
                                           const uint32_t *positions,
                                           uint32_t count, struct ta_error *err)
{
    struct ta_coordinates *sorted = ta_alloc(count, sizeof(*sorted), err);

    if (!sorted)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t position = positions ? positions[i] : i;

        sorted[i].index = i;
        if (!network || position == TA_NO_NODE)
            memset(sorted[i].at, 0xff, sizeof(sorted[i].at));
        else if (network->axes)
            network->ops->locate(network, position, sorted[i].at);
    }
    qsort(sorted, count, sizeof(*sorted), by_coordinates);
    return sorted;
}
