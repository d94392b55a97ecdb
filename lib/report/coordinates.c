#include "lib/report/coordinates.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

static int by_coordinates(const void *left, const void *right)
{
    const struct ta_site *a = left;
    const struct ta_site *b = right;

    for (unsigned axis = 0; axis < TA_MAX_AXES; axis++)
        if (a->at[axis] != b->at[axis])
            return a->at[axis] < b->at[axis] ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

struct ta_site *ta_sites_sort(const struct ta_network *network,
                              const uint32_t *positions, uint32_t count,
                              struct ta_error *err)
{
    struct ta_site *sites = ta_alloc(count, sizeof(*sites), err);

    if (!sites)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t position = positions ? positions[i] : i;

        sites[i].index = i;
        if (!network || position == TA_NO_NODE)
            memset(sites[i].at, 0xff, sizeof(sites[i].at));
        else if (network->axes)
            network->ops->locate(network, position, sites[i].at);
    }
    qsort(sites, count, sizeof(*sites), by_coordinates);
    return sites;
}
