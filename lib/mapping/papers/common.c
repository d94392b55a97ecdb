#include "lib/mapping/papers/common.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

uint32_t *ta_indices_create(uint32_t count, struct ta_error *err)
{
    uint32_t *items = ta_alloc(count, sizeof(*items), err);

    for (uint32_t i = 0; items && i < count; i++)
        items[i] = i;
    return items;
}

void ta_run_fill(struct ta_run *run, const uint32_t *ranks,
                 const uint32_t *nodes)
{
    uint32_t next = 0;

    for (uint32_t i = 0; i < run->problem->allocation->nodes; i++) {
        uint32_t node = nodes ? nodes[i] : i;

        for (uint32_t end = next + run->slots[node]; next < end; next++)
            run->node_of[ranks ? ranks[next] : next] = node;
    }
}

struct keyed {
    double key;
    uint32_t place;
    uint32_t item;
};

static int by_key_then_place(const void *a, const void *b)
{
    const struct keyed *x = a;
    const struct keyed *y = b;

    if (x->key != y->key)
        return x->key < y->key ? -1 : 1;
    return (x->place > y->place) - (x->place < y->place);
}

int ta_indices_sort(uint32_t *items, uint32_t count, const double *key,
                    struct ta_error *err)
{
    struct keyed *keyed = ta_alloc(count, sizeof(*keyed), err);

    if (!keyed)
        return -1;
    for (uint32_t i = 0; i < count; i++)
        keyed[i] = (struct keyed){key[items[i]], i, items[i]};
    qsort(keyed, count, sizeof(*keyed), by_key_then_place);
    for (uint32_t i = 0; i < count; i++)
        items[i] = keyed[i].item;
    free(keyed);
    return 0;
}
