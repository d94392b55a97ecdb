/* "access-order [RANKS]", then the rank that holds each region of a file. */
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/graph/access.h"
#include "lib/profile/formats/format.h"

#define KEYWORD "access-order"
#define SEPARATORS ";,"

struct order {
    uint32_t *holders;
    size_t count;
    size_t capacity;
    uint64_t ranks;
};

static int read_holders(struct ta_lines *lines, struct order *order,
                        struct ta_error *err)
{
    uint64_t limit = order->ranks ? order->ranks : TA_MAX_RANKS;
    struct ta_span line;
    struct ta_span word;
    uint64_t rank;

    while (ta_reader_line(lines, "#", &line)) {
        while (ta_span_word(&line, SEPARATORS, &word) && *word.at != '#') {
            if (!ta_span_u64(word, &rank) || rank >= limit)
                return TA_FAIL_AT(lines, err, "'%.*s' is no rank below %llu",
                                  TA_SPAN_ARGS(word),
                                  (unsigned long long)limit);
            if (ta_grow(&order->holders, &order->capacity, order->count + 1,
                        sizeof(uint32_t), err))
                return -1;
            order->holders[order->count++] = (uint32_t)rank;
            order->ranks = rank >= order->ranks ? rank + 1 : order->ranks;
        }
    }
    return 0;
}

static int add_boundaries(struct ta_reader *reader, const struct order *order,
                          struct ta_error *err)
{
    struct ta_traffic *traffic = ta_access_from_order(
        reader->profile->ranks, order->holders, order->count, 1, err);
    int status = traffic ? 0 : ta_reader_failed(reader, err);

    for (uint32_t r = 0; traffic && r < traffic->ranks; r++)
        for (size_t e = traffic->first[r]; !status && e < traffic->first[r + 1];
             e++)
            status = ta_reader_add(reader, TA_KIND_FILE, r, traffic->peer[e],
                                   (uint64_t)traffic->bytes[e],
                                   (uint64_t)traffic->bytes[e], err);
    ta_traffic_destroy(traffic);
    return status;
}

static int read_order(struct ta_reader *reader, struct ta_error *err)
{
    struct order order = {0};
    struct ta_span line;
    struct ta_span word;

    ta_reader_line(&reader->lines, "#", &line);
    ta_span_word(&line, SEPARATORS, &word);
    if (ta_span_word(&line, SEPARATORS, &word) &&
        (!ta_span_u64(word, &order.ranks) ||
         ta_span_word(&line, SEPARATORS, &word)))
        return TA_FAIL_AT(&reader->lines, err,
                          "expected '" KEYWORD
                          " [RANKS]' on a line of its own");
    int status = read_holders(&reader->lines, &order, err) ||
                 ta_reader_start(reader, order.ranks, 0, err) ||
                 add_boundaries(reader, &order, err);

    free(order.holders);
    return -status;
}

static bool recognise(struct ta_lines lines)
{
    struct ta_span line;

    return ta_reader_line(&lines, "#", &line) && ta_span_starts(line, KEYWORD);
}

const struct ta_profile_format ta_format_access_order = {"access order",
                                                         recognise, read_order};
