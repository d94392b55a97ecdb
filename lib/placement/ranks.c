#include "lib/placement/ranks.h"

#include <inttypes.h>
#include <string.h>

#include "lib/graph/groups.h"

int ta_ranks_range(struct ta_span item, uint64_t *low, uint64_t *high,
                   struct ta_error *err)
{
    const char *dash = memchr(item.at, '-', item.size);
    struct ta_span first = item;
    struct ta_span last = item;

    if (dash) {
        first.size = (size_t)(dash - item.at);
        last = (struct ta_span){dash + 1, item.size - first.size - 1};
    }
    if (ta_span_u64(first, low) && ta_span_u64(last, high) && *low <= *high)
        return 0;
    return TA_FAIL(err, TA_EINPUT,
                   "'%.*s' is neither a rank nor a rising range of ranks",
                   TA_SPAN_ARGS(item));
}

int ta_ranks_mark(const char *list, uint32_t ranks, bool *marked,
                  struct ta_error *err)
{
    struct ta_span rest = ta_span_of(list);
    struct ta_span item;

    while (ta_span_word(&rest, ",", &item)) {
        uint64_t low;
        uint64_t high;

        if (ta_ranks_range(item, &low, &high, err))
            return -1;
        if (high >= ranks)
            return TA_FAIL(err, TA_EINPUT,
                           "rank %" PRIu64 " is not among the ranks 0 to %u",
                           high, ranks - 1);
        while (marked && low <= high)
            marked[low++] = true;
    }
    return 0;
}

int ta_ranks_write_by_node(const uint32_t *node_of, uint32_t ranks,
                           uint32_t nodes, struct ta_buffer *out,
                           struct ta_error *err)
{
    struct ta_groups groups = {0};

    if (ta_groups_init(&groups, node_of, ranks, nodes, err))
        return -1;
    for (uint32_t n = 0; n < nodes; n++) {
        for (uint32_t i = groups.first[n]; i < groups.first[n + 1]; i++)
            ta_buffer_printf(out, "%u%c", groups.member[i],
                             i + 1 < groups.first[n + 1] ? ',' : '\n');
    }
    ta_groups_clear(&groups);
    return ta_buffer_check(out, err);
}
