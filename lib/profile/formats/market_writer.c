#include "lib/profile/formats/market.h"

/* Write value so that it ends just before `end`, after putting `mark` there. */
static char *prepend(char *end, uint64_t value, char mark)
{
    *--end = mark;
    do
        *--end = (char)('0' + value % 10);
    while (value /= 10);
    return end;
}

int ta_market_write(const struct ta_traffic *matrix, const uint64_t *values,
                    struct ta_buffer *out, struct ta_error *err)
{
    size_t entries = 0;

    for (size_t e = 0; e < matrix->first[matrix->ranks]; e++)
        entries += values[e] > 0;
    ta_buffer_puts(out, "%%MatrixMarket matrix coordinate integer general\n");
    ta_buffer_printf(out, "%u %u %zu\n", matrix->ranks, matrix->ranks, entries);
    for (uint32_t r = 0; r < matrix->ranks; r++) {
        for (size_t e = matrix->first[r]; e < matrix->first[r + 1]; e++) {
            char line[64];
            char *end = line + sizeof(line);
            char *at = prepend(end, values[e], '\n');

            at = prepend(prepend(at, matrix->peer[e] + 1, ' '), r + 1, ' ');
            if (values[e])
                ta_buffer_add(out, at, (size_t)(end - at));
        }
    }
    return ta_buffer_check(out, err);
}
