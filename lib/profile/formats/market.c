#include "lib/profile/formats/market.h"

#include <inttypes.h>
#include <string.h>

#define SEPARATORS ",;"
#define COMMENTS "%#"
/* A title or a shell's prompt may stand above the banner. */
#define MAX_LINES_BEFORE_BANNER 20

static bool find_banner(struct ta_lines *lines, struct ta_span *rest)
{
    struct ta_span word;

    for (unsigned i = 0;
         i <= MAX_LINES_BEFORE_BANNER && ta_reader_line(lines, "", rest); i++)
        if (*rest->at == '%' && ta_span_word(rest, "%" SEPARATORS, &word) &&
            ta_span_is(word, "MatrixMarket"))
            return true;
    return false;
}

static int read_banner(struct ta_lines *lines, struct ta_market *market,
                       struct ta_error *err)
{
    struct ta_span rest;
    struct ta_span words[4];

    if (!find_banner(lines, &rest))
        return TA_FAIL(err, TA_EINPUT, "%s:1: expected %%%%MatrixMarket",
                       lines->name);
    for (unsigned i = 0; i < 4; i++)
        ta_span_word(&rest, SEPARATORS, &words[i]);
    market->array = ta_span_is(words[1], "array");
    if (!ta_span_is(words[0], "matrix") ||
        !(market->array || ta_span_is(words[1], "coordinate")))
        return TA_FAIL_AT(lines, err,
                          "expected 'matrix coordinate' or 'matrix array'");
    if (ta_span_is(words[2], "real") || ta_span_is(words[2], "double") ||
        ta_span_is(words[2], "integer") ||
        ta_span_is(words[2], "unsigned-integer"))
        market->values = 1;
    else if (ta_span_is(words[2], "complex"))
        market->values = 2;
    else if (!ta_span_is(words[2], "pattern") || market->array)
        return TA_FAIL_AT(lines, err, "'%.*s' is no type of value here",
                          TA_SPAN_ARGS(words[2]));
    market->skew = ta_span_is(words[3], "skew-symmetric");
    market->symmetric = market->skew || ta_span_is(words[3], "symmetric") ||
                        ta_span_is(words[3], "hermitian");
    if (!market->symmetric && !ta_span_is(words[3], "general"))
        return TA_FAIL_AT(lines, err,
                          "the symmetry is '%.*s'; expected general, "
                          "symmetric, skew-symmetric or hermitian",
                          TA_SPAN_ARGS(words[3]));
    return 0;
}

static bool take_count(struct ta_span *line, uint64_t *count)
{
    struct ta_span word;

    return ta_span_word(line, SEPARATORS, &word) && ta_span_u64(word, count);
}

static bool at_end(struct ta_span line)
{
    struct ta_span word;

    return !ta_span_word(&line, SEPARATORS, &word) ||
           strchr(COMMENTS, *word.at);
}

static bool next_line(struct ta_lines *lines, struct ta_span *line)
{
    while (ta_lines_next(lines, line))
        if (!at_end(*line))
            return true;
    return false;
}

int ta_market_header(struct ta_reader *reader, struct ta_market *market,
                     struct ta_error *err)
{
    struct ta_lines *lines = &reader->lines;
    struct ta_span line;
    uint64_t columns;

    *market = (struct ta_market){0};
    if (read_banner(lines, market, err))
        return -1;
    if (!next_line(lines, &line) || !take_count(&line, &market->rows) ||
        !take_count(&line, &columns) ||
        (!market->array && !take_count(&line, &market->entries)) ||
        !at_end(line))
        return TA_FAIL_AT(lines, err, "expected the sizes: ROWS COLUMNS%s",
                          market->array ? "" : " ENTRIES");
    uint64_t rows = market->rows;

    if (rows != columns)
        return TA_FAIL_AT(lines, err,
                          "the matrix is %" PRIu64 " by %" PRIu64
                          "; it must be square",
                          rows, columns);
    if (rows >= UINT32_MAX) {
        ta_error_set(err, TA_ELIMIT, "%" PRIu64 " rows are past the limit",
                     rows);
        return ta_reader_failed(reader, err);
    }
    if (market->array && !market->symmetric)
        market->entries = rows * rows;
    else if (market->array)
        market->entries = rows * (rows + 1) / 2 - (market->skew ? rows : 0);
    return 0;
}

struct entry {
    uint64_t row; /* these two count from 1 */
    uint64_t column;
    uint64_t amount;
};

/* Up to 19 digits, which cannot overflow, and then `end`. NULL otherwise. */
static inline const char *scan(const char *at, char end, uint64_t *value)
{
    const char *start = at;
    uint64_t sum = 0;

    for (unsigned digit; (digit = (unsigned char)*at - (unsigned)'0') <= 9;
         at++)
        sum = sum * 10 + digit;
    *value = sum;
    return *at == end && (size_t)(at - start) - 1 < 19 ? at + 1 : NULL;
}

/* Nearly every line of a large file is three integers with single blanks.
 * Take such a line in one pass, and leave any other. */
static inline bool take_plain_entry(struct ta_lines *lines, struct entry *entry)
{
    const char *at = scan(lines->rest.at, ' ', &entry->row);

    at = at ? scan(at, ' ', &entry->column) : NULL;
    at = at ? scan(at, '\n', &entry->amount) : NULL;
    if (!at)
        return false;
    lines->rest.size -= (size_t)(at - lines->rest.at);
    lines->rest.at = at;
    lines->number++;
    return true;
}

static int take_amount(struct ta_reader *reader, const struct ta_market *market,
                       struct ta_span *line, uint64_t *amount,
                       struct ta_error *err)
{
    struct ta_span word;
    double value;

    *amount = !market->array;
    for (unsigned i = 0; i < market->values; i++) {
        if (!ta_span_word(line, SEPARATORS, &word))
            return TA_FAIL_AT(&reader->lines, err, "the entry lacks its value");
        if (market->structure_only) {
            *amount |=
                market->array && !(ta_span_double(word, &value) && value == 0);
            continue;
        }
        if (market->skew && *word.at == '-')
            word = (struct ta_span){word.at + 1, word.size - 1};
        if (ta_reader_amount(reader, word, amount, err))
            return -1;
    }
    return 0;
}

static int cut_short(const struct ta_reader *reader,
                     const struct ta_market *market, uint64_t done,
                     struct ta_error *err)
{
    return TA_FAIL_AT(&reader->lines, err,
                      "the file ends after %" PRIu64 " of its %" PRIu64
                      " entries",
                      done, market->entries);
}

static int emit(struct ta_reader *reader, const struct ta_market *market,
                const struct entry *entry, struct ta_error *err)
{
    uint32_t row = (uint32_t)entry->row - 1;
    uint32_t column = (uint32_t)entry->column - 1;

    if (entry->row - 1 >= market->rows || entry->column - 1 >= market->rows)
        return TA_FAIL_AT(&reader->lines, err,
                          "entry (%" PRIu64 ", %" PRIu64 ") is outside the "
                          "matrix, whose indices are 1 to %" PRIu64,
                          entry->row, entry->column, market->rows);
    if (market->visit(market->context, row, column, entry->amount, err) ||
        (market->symmetric && row != column &&
         market->visit(market->context, column, row, entry->amount, err)))
        return ta_reader_failed(reader, err);
    return 0;
}

static int take_entry(struct ta_reader *reader, const struct ta_market *market,
                      struct ta_span line, struct entry *entry,
                      struct ta_error *err)
{
    if (!take_count(&line, &entry->row) || !take_count(&line, &entry->column))
        return TA_FAIL_AT(&reader->lines, err,
                          "expected an entry: a row and a column, from 1%s",
                          market->values ? ", and a value" : "");
    if (take_amount(reader, market, &line, &entry->amount, err))
        return -1;
    if (!at_end(line))
        return TA_FAIL_AT(&reader->lines, err,
                          "more than the %u numbers of an entry; a decimal "
                          "mark must be a point",
                          2 + market->values);
    return 0;
}

static int read_coordinates(struct ta_reader *reader,
                            const struct ta_market *market,
                            struct ta_error *err)
{
    bool plain =
        market->values == 1 && !market->structure_only && reader->scale == 1;
    bool lower = false;
    bool upper = false;

    for (uint64_t done = 0; done < market->entries; done++) {
        struct entry entry;
        struct ta_span line;

        if (plain && take_plain_entry(&reader->lines, &entry))
            reader->sum += (double)(int64_t)entry.amount;
        else if (!next_line(&reader->lines, &line))
            return cut_short(reader, market, done, err);
        else if (take_entry(reader, market, line, &entry, err))
            return -1;
        if (emit(reader, market, &entry, err))
            return -1;
        lower |= entry.row > entry.column;
        upper |= entry.row < entry.column;
    }
    if (market->symmetric && lower && upper && !market->structure_only)
        ta_warn(reader->warnings,
                "%s: a symmetric matrix with entries in both triangles; each "
                "counts in both directions",
                reader->lines.name);
    return 0;
}

/* Column by column; a symmetric one from the diagonal down. */
static int read_array(struct ta_reader *reader, const struct ta_market *market,
                      struct ta_error *err)
{
    struct entry entry = {.row = 1 + market->skew, .column = 1};
    struct ta_span line = {"", 0};

    for (uint64_t done = 0; done < market->entries; done++) {
        if (at_end(line) && !next_line(&reader->lines, &line))
            return cut_short(reader, market, done, err);
        if (take_amount(reader, market, &line, &entry.amount, err) ||
            (entry.amount && emit(reader, market, &entry, err)))
            return -1;
        if (entry.row++ == market->rows) {
            entry.column++;
            entry.row = market->symmetric ? entry.column + market->skew : 1;
        }
    }
    if (!at_end(line))
        return TA_FAIL_AT(&reader->lines, err,
                          "more values than the sizes promise");
    return 0;
}

int ta_market_entries(struct ta_reader *reader, const struct ta_market *market,
                      struct ta_error *err)
{
    struct ta_span line;

    if (market->array ? read_array(reader, market, err)
                      : read_coordinates(reader, market, err))
        return -1;
    if (next_line(&reader->lines, &line))
        return TA_FAIL_AT(&reader->lines, err,
                          "more than the %" PRIu64 " entries that the sizes "
                          "promise",
                          market->entries);
    return 0;
}

static int add_traffic(void *builder, uint32_t row, uint32_t column,
                       uint64_t amount, struct ta_error *err)
{
    return ta_builder_add(builder, row, column, amount, 0, err);
}

static int read_market(struct ta_reader *reader, struct ta_error *err)
{
    struct ta_market market;

    if (ta_market_header(reader, &market, err))
        return -1;
    if (market.values == 2)
        return TA_FAIL(err, TA_EINPUT,
                       "%s:1: complex values are no amounts of traffic",
                       reader->lines.name);
    if (market.skew)
        ta_warn(reader->warnings,
                "%s: the matrix is skew-symmetric; signs are ignored",
                reader->lines.name);
    market.visit = add_traffic;
    market.context = &reader->builders[TA_KIND_POINT_TO_POINT];
    if (ta_reader_start(reader, market.rows, market.array ? 0 : market.entries,
                        err))
        return -1;
    return ta_market_entries(reader, &market, err);
}

static bool recognise(struct ta_lines lines)
{
    struct ta_span rest;

    return find_banner(&lines, &rest);
}

const struct ta_profile_format ta_format_market = {"Matrix Market", recognise,
                                                   read_market};
