#include "lib/binding/loads.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/limits.h"
#include "lib/cost/capacity.h"
#include "lib/graph/groups.h"

_Static_assert(TA_LOAD_LEVELS == TA_RESOURCES && TA_LOAD_ROLES == TA_MAX_ROLES,
               "a load holds every resource and role");

static int add_levels(const uint64_t *use, enum ta_resource resource,
                      uint32_t ranks, uint32_t *own, struct ta_error *err)
{
    double *load = ta_capacity_without_noise(use, resource, ranks, err);
    double least = INFINITY;
    double most = 0;

    if (!load)
        return -1;
    for (uint32_t r = 0; r < ranks; r++) {
        least = fmin(least, load[r]);
        most = fmax(most, load[r]);
    }
    for (uint32_t r = 0; least < most && r < ranks; r++)
        own[r] |= (uint32_t)lround(load[r] / most * TA_LOAD_TOP_LEVEL)
                  << resource * TA_LOAD_LEVEL_BITS;
    free(load);
    return 0;
}

static uint32_t *pair_up(const uint32_t *own, uint32_t ranks,
                         const uint32_t *node_of, uint32_t nodes,
                         struct ta_error *err)
{
    struct ta_groups groups = {0};
    uint32_t *loads = ta_groups_init(&groups, node_of, ranks, nodes, err)
                          ? NULL
                          : ta_alloc(ranks, TA_LOADS_EACH * sizeof(*own), err);

    for (uint32_t in_block = 0; loads && in_block < ranks; in_block++) {
        size_t rank = groups.member[in_block];

        loads[rank * TA_LOADS_EACH + TA_LOAD_OWN] = own[rank];
        loads[rank * TA_LOADS_EACH + TA_LOAD_IN_BLOCK] = own[in_block];
    }
    ta_groups_clear(&groups);
    return loads;
}

int ta_binding_loads(const struct ta_rank_loads *recorded, uint32_t ranks,
                     const uint32_t *node_of, uint32_t nodes, uint32_t **loads,
                     struct ta_error *err)
{
    uint32_t *own = ta_alloc(ranks, sizeof(*own), err);
    int status = own ? 0 : -1;
    bool even = true;

    *loads = NULL;
    for (enum ta_resource k = 0; !status && k < TA_RESOURCES; k++)
        if (recorded->use[k])
            status = add_levels(recorded->use[k], k, ranks, own, err);
    for (uint32_t r = 0; !status && r < ranks; r++) {
        if (recorded->role)
            own[r] |= (uint32_t)recorded->role[r]
                      << TA_LOAD_LEVELS * TA_LOAD_LEVEL_BITS;
        even = even && own[r] == own[0];
    }
    if (!even && !(*loads = pair_up(own, ranks, node_of, nodes, err)))
        status = -1;
    free(own);
    return status;
}
