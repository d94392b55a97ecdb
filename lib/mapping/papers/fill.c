#include "lib/mapping/papers/fill.h"

#include "lib/base/alloc.h"

uint32_t *ta_fill_sequence(uint32_t count, struct ta_error *err)
{
    uint32_t *items = ta_alloc(count, sizeof(*items), err);

    for (uint32_t i = 0; items && i < count; i++)
        items[i] = i;
    return items;
}

void ta_fill_nodes(struct ta_run *run, const uint32_t *ranks,
                   const uint32_t *nodes)
{
    uint32_t next = 0;

    for (uint32_t i = 0; i < run->problem->allocation->nodes; i++) {
        uint32_t node = nodes ? nodes[i] : i;

        for (uint32_t end = next + run->slots[node]; next < end; next++)
            run->node_of[ranks ? ranks[next] : next] = node;
    }
}
