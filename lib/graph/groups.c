#include "lib/graph/groups.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

int ta_groups_init(struct ta_groups *groups, const uint32_t *group_of,
                   uint32_t members, uint32_t count, struct ta_error *err)
{
    groups->first = ta_alloc((size_t)count + 2, sizeof(uint32_t), err);
    groups->member = ta_alloc(members, sizeof(uint32_t), err);
    if (!groups->first || !groups->member) {
        ta_groups_clear(groups);
        return -1;
    }
    /* first[g + 1] is group g's cursor, and ends as the next group's start. */
    for (uint32_t m = 0; m < members; m++)
        groups->first[group_of[m] + 2]++;
    for (uint32_t g = 0; g < count; g++)
        groups->first[g + 2] += groups->first[g + 1];
    for (uint32_t m = 0; m < members; m++)
        groups->member[groups->first[group_of[m] + 1]++] = m;
    return 0;
}

void ta_groups_clear(struct ta_groups *groups)
{
    free(groups->first);
    free(groups->member);
    *groups = (struct ta_groups){0};
}

int ta_groups_parted(const uint32_t *before, const uint32_t *after,
                     uint32_t members, uint32_t count, struct ta_error *err)
{
    uint32_t *moved_to = ta_alloc(count, sizeof(*moved_to), err);
    int parted = moved_to ? 0 : -1;

    for (uint32_t m = 0; !parted && m < members; m++)
        moved_to[before[m]] = after[m];
    for (uint32_t m = 0; !parted && m < members; m++)
        parted = moved_to[before[m]] != after[m];
    free(moved_to);
    return parted;
}
