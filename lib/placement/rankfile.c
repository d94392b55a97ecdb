/* Open MPI's rankfile: "rank N=HOST slot=CORES". Reading ignores the cores. */
#include "lib/placement/codec.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

static int read_line(struct ta_reading *reading, struct ta_span line,
                     struct ta_error *err)
{
    struct ta_span rest = line;
    struct ta_span word[4];
    uint64_t rank;
    uint32_t node;

    for (size_t i = 0; i < TA_COUNT(word); i++)
        ta_span_word(&rest, "=", &word[i]);
    if (!ta_span_is(word[0], "rank") || !ta_span_u64(word[1], &rank) ||
        word[2].size == 0 || ta_span_is(word[2], "slot") ||
        (word[3].size && !ta_span_starts(word[3], "slot")))
        return TA_FAIL(err, TA_EINPUT,
                       "expected 'rank N=HOST slot=CORES', not '%.*s'",
                       TA_SPAN_ARGS(line));
    if (ta_reading_host(reading, word[2], &node, err))
        return -1;
    return ta_reading_assign(reading, rank, node, err);
}

bool ta_rankfile_claims(struct ta_span word)
{
    return ta_span_is(word, "rank");
}

int ta_rankfile_read(struct ta_reading *reading, struct ta_error *err)
{
    if (ta_reading_each_line(reading, read_line, err) ||
        ta_reading_check_gaps(reading, err))
        return -1;
    return ta_reading_merge_hosts(reading, err);
}

int ta_rankfile_write(const struct ta_placement *placement,
                      struct ta_buffer *out, struct ta_error *err)
{
    uint32_t *used =
        ta_alloc(ta_names_count(placement->nodes), sizeof(*used), err);

    if (!used)
        return -1;
    for (uint32_t r = 0; r < placement->ranks; r++) {
        uint32_t node = placement->node_of[r];

        ta_buffer_printf(out, "rank %u=%s slot=%u\n", r,
                         ta_names_get(placement->nodes, node), used[node]++);
    }
    free(used);
    return ta_buffer_check(out, err);
}
