/* The part of hostlist.h that reads and writes counts, such as 32(x3),16. */
#include "lib/slurm/hostlist.h"

#include <inttypes.h>
#include <string.h>

/* N or N(xM). */
static bool parse_item(struct ta_span item, uint64_t *value, uint64_t *times)
{
    const char *open = memchr(item.at, '(', item.size);

    *times = 1;
    if (!open)
        return ta_span_u64(item, value);
    struct ta_span head = {item.at, (size_t)(open - item.at)};
    struct ta_span tail = {open, item.size - head.size};

    return ta_span_starts(tail, "(x") && tail.at[tail.size - 1] == ')' &&
           ta_span_u64(head, value) &&
           ta_span_u64((struct ta_span){tail.at + 2, tail.size - 3}, times) &&
           *times > 0 && *times <= UINT32_MAX;
}

int ta_counts_parse(struct ta_span text, uint32_t nodes, uint32_t *counts,
                    struct ta_error *err)
{
    struct ta_span rest = text;
    struct ta_span item;
    uint64_t given = 0;
    uint64_t value;
    uint64_t times;
    bool one_for_all = ta_span_u64(ta_span_trim(text), &value);

    while (ta_span_word(&rest, ",", &item)) {
        if (!parse_item(item, &value, &times))
            return TA_FAIL(err, TA_EINPUT,
                           "'%.*s' is not a count such as 32 or 32(x3)",
                           TA_SPAN_ARGS(item));
        if (value == 0 || value > TA_MAX_RANKS)
            return TA_FAIL(err, value ? TA_ELIMIT : TA_EINPUT,
                           "a count of %" PRIu64 "; expected 1 to %d", value,
                           TA_MAX_RANKS);
        if (one_for_all)
            times = nodes;
        for (uint64_t n = given; n < given + times && n < nodes; n++)
            counts[n] = (uint32_t)value;
        given += times;
    }
    if (given != nodes)
        return TA_FAIL(err, TA_EINPUT,
                       "'%.*s' has counts for %" PRIu64 " nodes, not %u",
                       TA_SPAN_ARGS(text), given, nodes);
    return 0;
}

void ta_counts_write(const uint32_t *counts, uint32_t nodes,
                     struct ta_buffer *out)
{
    for (uint32_t first = 0, end = 0; first < nodes; first = end) {
        while (end < nodes && counts[end] == counts[first])
            end++;
        ta_buffer_printf(out, "%s%u", first ? "," : "", counts[first]);
        if (end - first > 1)
            ta_buffer_printf(out, "(x%u)", end - first);
    }
}
