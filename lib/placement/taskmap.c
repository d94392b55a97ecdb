/* Flux's task map (RFC 34): a JSON array of blocks. */
#include "lib/placement/codec.h"

#include <string.h>

/* REPEAT times over, give EACH ranks to each of NODES nodes from FIRST. */
enum {
    FIRST,
    NODES,
    EACH,
    REPEAT,
    FIELDS
};

static int read_block(struct ta_reading *reading,
                      const struct ta_json_value *item, struct ta_error *err)
{
    uint64_t block[FIELDS];

    for (size_t f = 0; f < FIELDS; f++) {
        if (ta_json_length(item) != FIELDS ||
            !ta_json_u64(ta_json_item(item, f), &block[f]) ||
            (f != FIRST && block[f] == 0))
            return TA_FAIL(err, TA_EINPUT,
                           "expected [first node, nodes, ranks each, repeat], "
                           "the last three above 0");
    }
    /* The limit on ranks ends both loops. */
    for (uint64_t round = 0; round < block[REPEAT]; round++) {
        for (uint64_t n = 0; n < block[NODES]; n++) {
            uint32_t node;

            if (ta_reading_job_node(reading, block[FIRST] + n, &node, err) ||
                ta_reading_append(reading, node, block[EACH], err))
                return -1;
        }
    }
    return 0;
}

int ta_taskmap_read(struct ta_reading *reading,
                    const struct ta_json_value *root, struct ta_error *err)
{
    const struct ta_json_value *blocks = root;
    uint64_t version;

    if (!ta_json_is_array(root)) {
        blocks = ta_json_member(root, "map");
        if (!ta_json_u64(ta_json_member(root, "version"), &version) ||
            version != 1)
            return TA_FAIL(err, TA_EINPUT, "the task map's version is not 1");
    }
    for (size_t i = 0; i < ta_json_length(blocks); i++) {
        if (read_block(reading, ta_json_item(blocks, i), err)) {
            ta_error_prefix(err, "block %zu of the task map", i + 1);
            return -1;
        }
    }
    return 0;
}

/* How many ranks from `rank` on share its node. */
static uint32_t run_length(const struct ta_placement *placement, uint32_t rank)
{
    uint32_t end = rank;

    while (end < placement->ranks &&
           placement->node_of[end] == placement->node_of[rank])
        end++;
    return end - rank;
}

/* Take equal runs on consecutive nodes, and then the repeats of all that.
 * Returns the first rank that the block does not cover. */
static uint32_t take_block(const struct ta_placement *placement, uint32_t start,
                           uint32_t block[FIELDS])
{
    const uint32_t *node_of = placement->node_of;
    uint32_t end = start;

    block[FIRST] = node_of[start];
    block[EACH] = run_length(placement, start);
    for (block[NODES] = 0; run_length(placement, end) == block[EACH] &&
                           node_of[end] == block[FIRST] + block[NODES];
         block[NODES]++)
        end += block[EACH];

    uint32_t size = end - start;

    for (block[REPEAT] = 1;
         size <= placement->ranks - end &&
         memcmp(node_of + start, node_of + end, size * sizeof(*node_of)) == 0;
         block[REPEAT]++)
        end += size;
    return end;
}

int ta_taskmap_write(const struct ta_placement *placement,
                     struct ta_buffer *out, struct ta_error *err)
{
    ta_buffer_puts(out, "[");
    for (uint32_t rank = 0; rank < placement->ranks;) {
        const char *comma = rank ? "," : "";
        uint32_t block[FIELDS];

        rank = take_block(placement, rank, block);
        ta_buffer_printf(out, "%s[%u,%u,%u,%u]", comma, block[FIRST],
                         block[NODES], block[EACH], block[REPEAT]);
    }
    ta_buffer_puts(out, "]\n");
    return ta_buffer_check(out, err);
}
