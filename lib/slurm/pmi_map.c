#include "lib/slurm/pmi_map.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

struct triple {
    uint32_t first_node;
    size_t nodes;
    size_t ranks_each;
};

/* How many ranks in a row, from this one on, share its node. */
static size_t run_length(const uint32_t *node_of, size_t ranks, size_t rank)
{
    size_t end = rank + 1;

    while (end < ranks && node_of[end] == node_of[rank])
        end++;
    return end - rank;
}

/* Slurm never splits a run to make a triple longer. */
static struct triple take_triple(const uint32_t *node_of, size_t ranks,
                                 size_t *rank)
{
    struct triple triple = {node_of[*rank], 0,
                            run_length(node_of, ranks, *rank)};

    do {
        triple.nodes++;
        *rank += triple.ranks_each;
    } while (*rank < ranks &&
             node_of[*rank] == triple.first_node + triple.nodes &&
             run_length(node_of, ranks, *rank) == triple.ranks_each);
    return triple;
}

static size_t digits(size_t value)
{
    size_t count = 1;

    for (; value >= 10; value /= 10)
        count++;
    return count;
}

size_t ta_pmi_map_length(const uint32_t *node_of, size_t ranks)
{
    size_t length = strlen("(vector)");

    for (size_t rank = 0; rank < ranks;) {
        struct triple triple = take_triple(node_of, ranks, &rank);

        length += strlen(",(,,)") + digits(triple.first_node) +
                  digits(triple.nodes) + digits(triple.ranks_each);
    }
    return length;
}

void ta_pmi_map_write(const uint32_t *node_of, size_t ranks,
                      struct ta_buffer *out)
{
    ta_buffer_puts(out, "(vector");
    for (size_t rank = 0; rank < ranks;) {
        struct triple triple = take_triple(node_of, ranks, &rank);

        ta_buffer_printf(out, ",(%" PRIu32 ",%zu,%zu)", triple.first_node,
                         triple.nodes, triple.ranks_each);
    }
    ta_buffer_puts(out, ")");
}

struct ta_pmi_budget ta_pmi_budget_of(const char *type)
{
    if (strcmp(type, "pmi2") == 0)
        return (struct ta_pmi_budget){TA_PMI2_MAP_BYTES, true};
    if (strncmp(type, "pmix", strlen("pmix")) == 0)
        return (struct ta_pmi_budget){TA_PMIX_MAP_BYTES, false};
    return (struct ta_pmi_budget){0, false};
}

int ta_pmi_map_renumber(uint32_t *node_of, size_t ranks, uint32_t nodes,
                        struct ta_error *err)
{
    uint32_t *number = ta_alloc(nodes, sizeof(*number), err); /* from 1 */
    uint32_t seen = 0;

    if (!number)
        return -1;
    for (size_t rank = 0; rank < ranks; rank++) {
        if (!number[node_of[rank]])
            number[node_of[rank]] = ++seen;
        node_of[rank] = number[node_of[rank]] - 1;
    }
    free(number);
    return 0;
}

int ta_pmi_map_measure(struct ta_pmi_budget budget, const uint32_t *node_of,
                       size_t ranks, uint32_t nodes, size_t *bytes,
                       struct ta_error *err)
{
    *bytes = ta_pmi_map_length(node_of, ranks);
    if (!budget.renumbers)
        return 0;
    uint32_t *other = ta_copy(node_of, ranks, sizeof(*other), err);
    int status = other ? ta_pmi_map_renumber(other, ranks, nodes, err) : -1;
    size_t length = status ? *bytes : ta_pmi_map_length(other, ranks);

    if (length < *bytes)
        *bytes = length;
    free(other);
    return status;
}
