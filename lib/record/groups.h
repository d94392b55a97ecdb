/* groups.h - the groups of ranks behind one rank's communicators. Those with
 * the same members in the same order are one group, and only its first member,
 * the leader, keeps their list. */
#ifndef TA_RECORD_GROUPS_H
#define TA_RECORD_GROUPS_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/profile/collective.h"
#include "lib/record/table.h"

/* Groups that are kept after their last communicator is freed. */
#define TA_MAX_IDLE_GROUPS 1024
#define TA_MAX_GROUP_ROOTS 16
#define TA_GROUP_SAMPLE 16

/* Kinds of call, beside a bit for each enum ta_operation. */
enum {
    TA_USE_MESSAGES = 1 << 16,
    TA_USE_WINDOW = 1 << 17,
    TA_USE_NEIGHBOURS = 1 << 18,
};

struct ta_group {
    uint64_t key; /* the same on all members */
    uint32_t id;  /* on this rank */
    uint32_t size;
    bool follows_nodes;
    struct ta_buffer runs; /* the encoded members; empty but on the leader */
    uint32_t holders;      /* communicators, windows and requests */
    uint32_t uses;
    uint64_t exact_bytes; /* that this rank sent on it */
    uint64_t calls;
    double weight; /* of both */
    uint32_t root[TA_MAX_GROUP_ROOTS];
    uint32_t roots;
    uint64_t epoch;            /* the last in which it had a call */
    uint32_t epoch_operations; /* a bit for each that it had then */
};

/* Start from all zeros. */
struct ta_group_set {
    struct ta_table table;
    uint32_t next_id;
    size_t added; /* the room taken since the last ta_group_set_trim() */
    uint64_t dropped_calls;
};

void ta_group_set_clear(struct ta_group_set *groups);

/* The member at which the ith of TA_GROUP_SAMPLE samples is taken. */
static inline uint32_t ta_group_sample_at(uint32_t size, uint32_t i)
{
    return (uint32_t)((uint64_t)(size - 1) * i / (TA_GROUP_SAMPLE - 1));
}

/* What a member knows of its group, in ranks of the world. */
struct ta_group_view {
    uint32_t size;
    bool follows_nodes;
    uint32_t sample[TA_GROUP_SAMPLE];
    const uint32_t *member; /* all of them on the leader, and else NULL */
};

/* Find the group or add it, and become one of its holders. */
struct ta_group *ta_group_set_hold(struct ta_group_set *groups,
                                   const struct ta_group_view *view,
                                   struct ta_error *err);

/* These two accept NULL. */
static inline struct ta_group *ta_group_share(struct ta_group *group)
{
    if (group)
        group->holders++;
    return group;
}

static inline void ta_group_release(struct ta_group *group)
{
    if (group)
        group->holders--;
}

/* root itself if it is among the group's first few, and else one of those. */
uint32_t ta_group_fold_root(struct ta_group *group, uint32_t root);

/* If it is time, move the lightest groups that nobody holds into dropped, by
 * id. Release them with ta_group_destroy(). */
int ta_group_set_trim(struct ta_group_set *groups, struct ta_table *dropped,
                      struct ta_error *err);
void ta_group_destroy(void *group);

/* roster.h reads this. */
void ta_group_set_encode(const struct ta_group_set *groups,
                         struct ta_buffer *out);

#endif
