#include "lib/graph/access.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/limits.h"
#include "lib/graph/builder.h"

static int check_order(uint32_t ranks, const uint32_t *order, size_t count,
                       struct ta_error *err)
{
    if (count > TA_MAX_ENTRIES / 2)
        return TA_FAIL(err, TA_ELIMIT, "%zu regions of a file; the limit is %d",
                       count, TA_MAX_ENTRIES / 2);
    for (size_t i = 0; i < count; i++)
        if (order[i] >= ranks)
            return TA_FAIL(err, TA_EINPUT,
                           "region %zu of the file is rank %u's, with only %u "
                           "ranks",
                           i + 1, order[i], ranks);
    return 0;
}

struct ta_traffic *ta_access_from_order(uint32_t ranks, const uint32_t *order,
                                        size_t count, double boundary_bytes,
                                        struct ta_error *err)
{
    if (check_order(ranks, order, count, err))
        return NULL;
    struct ta_flow *flows = ta_alloc(2 * count, sizeof(*flows), err);
    size_t used = 0;

    if (!flows)
        return NULL;
    for (size_t i = 1; i < count; i++) {
        flows[used++] =
            (struct ta_flow){order[i - 1], order[i], boundary_bytes, 1};
        flows[used++] =
            (struct ta_flow){order[i], order[i - 1], boundary_bytes, 1};
    }
    struct ta_traffic *traffic = ta_traffic_from_flows(ranks, flows, used, err);

    free(flows);
    return traffic;
}
