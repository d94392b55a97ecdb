/* table.h - a hash table from 64-bit keys to pointers. */
#ifndef TA_RECORD_TABLE_H
#define TA_RECORD_TABLE_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"

/* Start from all zeros. To visit all, take the slots that have a value. */
struct ta_table {
    struct ta_slot {
        uint64_t key;
        void *value;
    } * slots;
    size_t capacity; /* 0, or a power of two */
    size_t count;
};

/* Where the search for key starts. */
static inline size_t ta_table_home(const struct ta_table *table, uint64_t key)
{
    return (size_t)((key * 0x9e3779b97f4a7c15ULL) >> 32) &
           (table->capacity - 1);
}

/* The slot that holds key, or the empty one that would. capacity is not 0. */
static inline struct ta_slot *ta_table_slot(const struct ta_table *table,
                                            uint64_t key)
{
    size_t at = ta_table_home(table, key);

    while (table->slots[at].value && table->slots[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return &table->slots[at];
}

/* NULL if key is not there. */
static inline void *ta_table_find(const struct ta_table *table, uint64_t key)
{
    return table->capacity ? ta_table_slot(table, key)->value : NULL;
}

/* value is not NULL. It takes the place of any that key had. */
int ta_table_put(struct ta_table *table, uint64_t key, void *value,
                 struct ta_error *err);

/* Put `size` zeroed bytes under a key that is not there, and return them.
 * The caller frees them when it removes the key. */
void *ta_table_add(struct ta_table *table, uint64_t key, size_t size,
                   struct ta_error *err);

/* Returns the value that key had, or NULL. */
void *ta_table_remove(struct ta_table *table, uint64_t key);

/* Empty the table, passing each value to release unless that is NULL. */
void ta_table_clear(struct ta_table *table, void (*release)(void *value));

#endif
