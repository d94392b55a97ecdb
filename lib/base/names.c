#include "lib/base/names.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/buffer.h"

struct ta_names {
    struct ta_buffer text; /* the names, each with its NUL */
    size_t *start;         /* of each name in text */
    size_t start_capacity;
    uint32_t count;
    uint32_t *table; /* open addressing: a name's number plus 1, or 0 */
    size_t table_size;
};

static size_t length_of(const struct ta_names *names, uint32_t number)
{
    size_t end =
        number + 1 < names->count ? names->start[number + 1] : names->text.size;

    return end - names->start[number] - 1;
}

/* The place that holds name, or the empty one where it belongs. */
static uint32_t *place_of(const struct ta_names *names, const char *name,
                          size_t size)
{
    uint64_t hash = 0xcbf29ce484222325ULL; /* FNV-1a */

    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)name[i]) * 0x100000001b3ULL;
    for (hash ^= hash >> 29;; hash++) {
        uint32_t *place = &names->table[hash & (names->table_size - 1)];

        if (!*place || (length_of(names, *place - 1) == size &&
                        !memcmp(ta_names_get(names, *place - 1), name, size)))
            return place;
    }
}

static int resize_table(struct ta_names *names, size_t size,
                        struct ta_error *err)
{
    uint32_t *table = ta_alloc(size, sizeof(*table), err);

    if (!table)
        return -1;
    free(names->table);
    names->table = table;
    names->table_size = size;
    for (uint32_t i = 0; i < names->count; i++)
        *place_of(names, ta_names_get(names, i), length_of(names, i)) = i + 1;
    return 0;
}

struct ta_names *ta_names_create(struct ta_error *err)
{
    struct ta_names *names = ta_alloc(1, sizeof(*names), err);

    if (names && resize_table(names, 64, err)) {
        free(names);
        return NULL;
    }
    return names;
}

void ta_names_destroy(struct ta_names *names)
{
    if (!names)
        return;
    ta_buffer_clear(&names->text);
    free(names->start);
    free(names->table);
    free(names);
}

int ta_names_add(struct ta_names *names, const char *name, size_t size,
                 uint32_t *number, struct ta_error *err)
{
    if (names->count >= names->table_size / 2 &&
        resize_table(names, 4 * names->table_size, err))
        return -1;
    uint32_t *place = place_of(names, name, size);

    if (!*place) {
        if (ta_grow(&names->start, &names->start_capacity,
                    (size_t)names->count + 1, sizeof(*names->start), err))
            return -1;
        names->start[names->count] = names->text.size;
        char *copy = ta_buffer_extend(&names->text, size + 1);

        if (!copy)
            return TA_FAIL(err, TA_ENOMEM, "no memory for another name");
        memcpy(copy, name, size);
        copy[size] = '\0';
        *place = ++names->count;
    }
    if (number)
        *number = *place - 1;
    return 0;
}

uint32_t ta_names_find(const struct ta_names *names, const char *name,
                       size_t size)
{
    uint32_t entry = *place_of(names, name, size);

    return entry ? entry - 1 : TA_NO_NAME;
}

uint32_t ta_names_count(const struct ta_names *names)
{
    return names->count;
}

const char *ta_names_get(const struct ta_names *names, uint32_t number)
{
    return names->text.data + names->start[number];
}
