#include "lib/record/groups.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/wire.h"
#include "lib/record/dump.h"

/* A list of members of this size takes the room of one more group. */
#define BYTES_PER_ROOM 1024

void ta_group_destroy(void *group)
{
    ta_buffer_clear(&((struct ta_group *)group)->runs);
    free(group);
}

void ta_group_set_clear(struct ta_group_set *groups)
{
    ta_table_clear(&groups->table, ta_group_destroy);
    *groups = (struct ta_group_set){0};
}

static size_t room_of(const struct ta_group *group)
{
    return 1 + group->runs.size / BYTES_PER_ROOM;
}

/* A run is a first rank, a count and a stride, which may wrap around. */
static void encode_runs(const uint32_t *member, uint32_t size,
                        struct ta_buffer *out)
{
    for (uint32_t i = 0, count; i < size; i += count) {
        uint32_t stride = i + 1 < size ? member[i + 1] - member[i] : 0;

        for (count = 1; i + count < size &&
                        member[i + count] - member[i + count - 1] == stride;)
            count++;
        ta_wire_put_varint(out, member[i]);
        ta_wire_put_varint(out, count);
        ta_wire_put_varint(out, stride);
    }
}

struct ta_group *ta_group_set_hold(struct ta_group_set *groups,
                                   const struct ta_group_view *view,
                                   struct ta_error *err)
{
    uint64_t parts[] = {ta_dump_hash(view->sample, sizeof(view->sample)),
                        view->size, view->follows_nodes};
    uint64_t key = ta_dump_hash(parts, sizeof(parts));
    uint64_t identity =
        view->member
            ? key + ta_dump_hash(view->member, view->size * sizeof(uint32_t))
            : key;
    struct ta_group *group = ta_table_find(&groups->table, identity);

    if (!group) {
        group = ta_table_add(&groups->table, identity, sizeof(*group), err);
        if (!group)
            return NULL;
        *group = (struct ta_group){.key = key,
                                   .id = groups->next_id++,
                                   .size = view->size,
                                   .follows_nodes = view->follows_nodes};
        if (view->member)
            encode_runs(view->member, view->size, &group->runs);
        if (view->member && ta_buffer_check(&group->runs, err))
            return NULL;
        groups->added += room_of(group);
    }
    group->holders++;
    return group;
}

uint32_t ta_group_fold_root(struct ta_group *group, uint32_t root)
{
    for (uint32_t i = 0; i < group->roots; i++)
        if (group->root[i] == root)
            return root;
    if (group->roots == TA_MAX_GROUP_ROOTS)
        return group->root[root % TA_MAX_GROUP_ROOTS];
    group->root[group->roots++] = root;
    return root;
}

static int heaviest_first(const void *a, const void *b)
{
    const struct ta_group *x = ((const struct ta_slot *)a)->value;
    const struct ta_group *y = ((const struct ta_slot *)b)->value;

    if (x->weight != y->weight)
        return x->weight > y->weight ? -1 : 1;
    return (x->id > y->id) - (x->id < y->id);
}

int ta_group_set_trim(struct ta_group_set *groups, struct ta_table *dropped,
                      struct ta_error *err)
{
    struct ta_table *table = &groups->table;
    size_t count = 0;
    size_t room = 0;

    if (groups->added < TA_MAX_IDLE_GROUPS / 2)
        return 0;
    struct ta_slot *idle = ta_alloc(table->count, sizeof(*idle), err);
    int status = idle ? 0 : -1;

    for (size_t i = 0; idle && i < table->capacity; i++) {
        const struct ta_group *group = table->slots[i].value;

        if (group && !group->holders)
            idle[count++] = table->slots[i];
    }
    if (idle)
        qsort(idle, count, sizeof(*idle), heaviest_first);
    for (size_t i = 0; !status && i < count; i++) {
        struct ta_group *group = idle[i].value;

        room += room_of(group);
        if (room <= TA_MAX_IDLE_GROUPS)
            continue;
        status = ta_table_put(dropped, group->id, group, err);
        if (!status)
            ta_table_remove(table, idle[i].key);
        groups->dropped_calls += group->runs.size ? group->calls : 0;
    }
    groups->added = 0;
    free(idle);
    return status;
}

void ta_group_set_encode(const struct ta_group_set *groups,
                         struct ta_buffer *out)
{
    ta_wire_put_varint(out, groups->dropped_calls);
    for (size_t i = 0; i < groups->table.capacity; i++) {
        const struct ta_group *group = groups->table.slots[i].value;

        if (!group)
            continue;
        ta_wire_put_varint(out, group->id);
        ta_wire_put_u64(out, group->key);
        ta_wire_put_varint(out, group->size);
        ta_wire_put_varint(out, group->follows_nodes);
        ta_wire_put_varint(out, group->uses);
        ta_wire_put_varint(out, group->exact_bytes);
        ta_wire_put_varint(out, group->runs.size);
        ta_buffer_add(out, group->runs.data, group->runs.size);
    }
}
