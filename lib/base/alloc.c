#include "lib/base/alloc.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define KEPT_BYTES (4 << 20)

static void no_memory(size_t count, size_t size, struct ta_error *err)
{
    ta_error_set(err, TA_ENOMEM, "no memory for %zu items of %zu bytes", count,
                 size);
}

void *ta_alloc(size_t count, size_t size, struct ta_error *err)
{
    void *items = calloc(count ? count : 1, size ? size : 1);

    if (!items)
        no_memory(count, size, err);
    return items;
}

void *ta_copy(const void *items, size_t count, size_t size,
              struct ta_error *err)
{
    void *copy = ta_alloc(count, size, err);

    if (copy && count)
        memcpy(copy, items, count * size);
    return copy;
}

int ta_grow(void *array_address, size_t *capacity, size_t needed, size_t size,
            struct ta_error *err)
{
    void *items;

    if (needed <= *capacity)
        return 0;
    size_t room = *capacity + *capacity / 2 + 4;

    if (room < needed)
        room = needed;
    memcpy(&items, array_address, sizeof(items));
    items = reallocarray(items, room, size);
    if (!items) {
        no_memory(room, size, err);
        return -1;
    }
    memcpy(array_address, &items, sizeof(items));
    *capacity = room;
    return 0;
}

void ta_alloc_keep_freed(void)
{
#ifdef M_TRIM_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
#endif
}
