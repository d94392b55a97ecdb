#include "lib/record/table.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

static int enlarge(struct ta_table *table, struct ta_error *err)
{
    struct ta_table larger = {
        .capacity = table->capacity ? 2 * table->capacity : 8,
        .count = table->count,
    };

    larger.slots = ta_alloc(larger.capacity, sizeof(*larger.slots), err);
    if (!larger.slots)
        return -1;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].value)
            *ta_table_slot(&larger, table->slots[i].key) = table->slots[i];
    free(table->slots);
    *table = larger;
    return 0;
}

int ta_table_put(struct ta_table *table, uint64_t key, void *value,
                 struct ta_error *err)
{
    if (2 * table->count >= table->capacity && enlarge(table, err))
        return -1;
    struct ta_slot *slot = ta_table_slot(table, key);

    table->count += !slot->value;
    *slot = (struct ta_slot){key, value};
    return 0;
}

void *ta_table_add(struct ta_table *table, uint64_t key, size_t size,
                   struct ta_error *err)
{
    void *value = ta_alloc(1, size, err);

    if (value && ta_table_put(table, key, value, err)) {
        free(value);
        return NULL;
    }
    return value;
}

void *ta_table_remove(struct ta_table *table, uint64_t key)
{
    void *value = ta_table_find(table, key);

    if (!value)
        return NULL;
    struct ta_slot *slot = ta_table_slot(table, key);
    size_t mask = table->capacity - 1;

    slot->value = NULL;
    table->count--;
    /* The keys that follow may have been placed past this one. */
    for (size_t at = (size_t)(slot - table->slots + 1) & mask;
         table->slots[at].value; at = (at + 1) & mask) {
        struct ta_slot moved = table->slots[at];

        table->slots[at].value = NULL;
        *ta_table_slot(table, moved.key) = moved;
    }
    return value;
}

void ta_table_clear(struct ta_table *table, void (*release)(void *value))
{
    for (size_t i = 0; release && i < table->capacity; i++)
        if (table->slots[i].value)
            release(table->slots[i].value);
    free(table->slots);
    *table = (struct ta_table){0};
}
