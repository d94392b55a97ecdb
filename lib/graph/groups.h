/* groups.h - the members of each group, from the group of each member. */
#ifndef TA_GRAPH_GROUPS_H
#define TA_GRAPH_GROUPS_H

#include <stdint.h>

#include "lib/base/error.h"

/* Group g is member[first[g]] up to member[first[g + 1]], ascending. */
struct ta_groups {
    uint32_t *first;
    uint32_t *member;
};

int ta_groups_init(struct ta_groups *groups, const uint32_t *group_of,
                   uint32_t members, uint32_t count, struct ta_error *err);

/* Accepts one that is all zeros. */
void ta_groups_clear(struct ta_groups *groups);

/* 1 if two members share a group in `before`, whose groups are below count, and
 * not in `after`; else 0, or -1 on failure. */
int ta_groups_parted(const uint32_t *before, const uint32_t *after,
                     uint32_t members, uint32_t count, struct ta_error *err);

#endif
