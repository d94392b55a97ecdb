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
