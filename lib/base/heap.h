/* heap.h - a priority queue of small numbers whose keys can change. */
#ifndef TA_BASE_HEAP_H
#define TA_BASE_HEAP_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "lib/base/alloc.h"

/* The largest key is on top. Both arrays have room for every item. */
struct ta_heap {
    struct ta_heap_entry {
        float key;
        uint32_t item;
    } * entry;
    uint32_t *place; /* one more than each item's index, or 0 if absent */
    uint32_t count;
};

/* An empty heap for the items below count. Clear it even after a failure. */
static inline int ta_heap_init(struct ta_heap *heap, uint32_t count,
                               struct ta_error *err)
{
    heap->entry = ta_alloc(count, sizeof(*heap->entry), err);
    heap->place = ta_alloc(count, sizeof(*heap->place), err);
    heap->count = 0;
    return heap->entry && heap->place ? 0 : -1;
}

static inline void ta_heap_clear(struct ta_heap *heap)
{
    free(heap->entry);
    free(heap->place);
}

static inline void ta_heap_settle(struct ta_heap *heap, uint32_t at,
                                  struct ta_heap_entry moving)
{
    struct ta_heap_entry *entry = heap->entry;

    for (; at > 0 && entry[(at - 1) / 2].key < moving.key; at = (at - 1) / 2) {
        entry[at] = entry[(at - 1) / 2];
        heap->place[entry[at].item] = at + 1;
    }
    for (uint32_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child +=
            child + 1 < heap->count && entry[child + 1].key > entry[child].key;
        if (entry[child].key <= moving.key)
            break;
        entry[at] = entry[child];
        heap->place[entry[at].item] = at + 1;
    }
    entry[at] = moving;
    heap->place[moving.item] = at + 1;
}

/* Add the item, or change its key. */
static inline void ta_heap_set(struct ta_heap *heap, uint32_t item, float key)
{
    uint32_t at = heap->place[item] ? heap->place[item] - 1 : heap->count++;

    ta_heap_settle(heap, at, (struct ta_heap_entry){key, item});
}

/* The heap must not be empty. */
static inline uint32_t ta_heap_pop(struct ta_heap *heap)
{
    uint32_t item = heap->entry[0].item;

    heap->place[item] = 0;
    if (--heap->count)
        ta_heap_settle(heap, 0, heap->entry[heap->count]);
    return item;
}

static inline void ta_heap_empty(struct ta_heap *heap)
{
    while (heap->count)
        heap->place[heap->entry[--heap->count].item] = 0;
}

#endif
