#include "lib/slurm/pmi_map.h"

#include <inttypes.h>
#include <string.h>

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
