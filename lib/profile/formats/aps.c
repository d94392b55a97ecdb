/* The table of rank to rank in a report of Intel's Application Performance
 * Snapshot. Its own lines start with a bar, and its rows do not. */
#include <math.h>

#include "lib/profile/formats/format.h"

#define BYTES_PER_MB 1e6
/* Releases print two decimals, or six digits. */
#define ROUNDING_MB 0.005
#define ROUNDING_PART 1e-5
/* Rows of 0.00 MB may hide this part of the bytes without a warning. */
#define HIDDEN_PART 0.01
#define FILTERED                                                               \
    "APS leaves out small rows by default; make the report again with its "    \
    "filters off"

struct amounts {
    double megabytes;
    double transfers;
};

struct table {
    struct ta_lines lines;
    struct ta_reader *reader; /* NULL while the table is only checked */
    /* Of the columns after the ranks, counting from 1. */
    unsigned columns, volume_at, transfers_at;
    uint64_t highest; /* rank */
    uint64_t rows, empty_rows;
    struct amounts sum;
};

static bool take_arrow(struct ta_span *line, bool *both_ways)
{
    *both_ways = ta_reader_phrase(line, "<->");
    return *both_ways || ta_reader_phrase(line, "-->");
}

/* Such as "| Rank --> Rank". */
static bool take_header(struct ta_span *line, const char *ends)
{
    bool both_ways;

    return ta_reader_phrase(line, "|") && ta_reader_phrase(line, ends) &&
           take_arrow(line, &both_ways) && ta_reader_phrase(line, ends);
}

static bool find_header(struct ta_lines *lines, struct ta_span *names)
{
    while (ta_reader_line(lines, "", names))
        if (take_header(names, "Rank"))
            return true;
    return false;
}

static int read_header(struct table *table, struct ta_error *err)
{
    struct ta_span names, name;

    if (!find_header(&table->lines, &names))
        return TA_FAIL(err, TA_EINPUT,
                       "%s: this report of APS has no table of rank to rank, "
                       "and one of nodes or of single ranks will not do; "
                       "'aps-report -x' prints it",
                       table->lines.name);
    while (ta_span_word(&names, NULL, &name)) {
        table->columns++;
        if (ta_span_is(name, "Volume(MB)"))
            table->volume_at = table->columns;
        else if (ta_span_is(name, "Transfers"))
            table->transfers_at = table->columns;
    }
    if (!table->volume_at || !table->transfers_at)
        return TA_FAIL_AT(&table->lines, err,
                          "expected the columns Volume(MB) and Transfers");
    return 0;
}

static int read_amounts(const struct table *table, struct ta_span line,
                        struct amounts *amounts, struct ta_error *err)
{
    struct ta_span word;
    unsigned column = 0;

    *amounts = (struct amounts){0};
    while (ta_span_word(&line, NULL, &word)) {
        column++;
        double *value = column == table->volume_at      ? &amounts->megabytes
                        : column == table->transfers_at ? &amounts->transfers
                                                        : NULL;

        if (value && (!ta_span_double(word, value) || *value < 0))
            return TA_FAIL_AT(&table->lines, err, "'%.*s' is no amount",
                              TA_SPAN_ARGS(word));
    }
    if (column != table->columns)
        return TA_FAIL_AT(&table->lines, err,
                          "%u numbers, but the header names %u", column,
                          table->columns);
    return 0;
}

static bool take_rank(struct ta_span *line, uint64_t *rank)
{
    struct ta_span word;

    return ta_span_word(line, NULL, &word) && ta_span_u64(word, rank) &&
           *rank < UINT64_MAX;
}

static uint64_t whole(double count)
{
    return count >= 0x1p63 ? UINT64_MAX : (uint64_t)round(count);
}

/* Older releases give one row for both directions, so each gets half. */
static int read_row(struct table *table, struct ta_span line,
                    struct ta_error *err)
{
    struct amounts row;
    uint64_t from, to;
    bool both_ways;

    if (!take_rank(&line, &from) || !take_arrow(&line, &both_ways) ||
        !take_rank(&line, &to))
        return TA_FAIL_AT(&table->lines, err,
                          "expected a row that starts like '0000 --> 0001'");
    if (read_amounts(table, line, &row, err))
        return -1;
    table->highest = from > table->highest ? from : table->highest;
    table->highest = to > table->highest ? to : table->highest;
    table->rows++;
    table->empty_rows += row.megabytes == 0;
    table->sum.megabytes += row.megabytes;
    table->sum.transfers += row.transfers;
    if (!table->reader)
        return 0;
    uint64_t bytes = whole(row.megabytes * BYTES_PER_MB);
    uint64_t messages = whole(row.transfers);
    uint64_t bytes_back = both_ways ? bytes / 2 : 0;
    uint64_t messages_back = both_ways ? messages / 2 : 0;

    if (both_ways && ta_reader_add(table->reader, TA_KIND_POINT_TO_POINT, to,
                                   from, bytes_back, messages_back, err))
        return -1;
    return ta_reader_add(table->reader, TA_KIND_POINT_TO_POINT, from, to,
                         bytes - bytes_back, messages - messages_back, err);
}

static int check_total(const struct table *table, struct ta_span line,
                       struct ta_error *err)
{
    const struct amounts *sum = &table->sum;
    struct amounts total;

    if (read_amounts(table, line, &total, err))
        return -1;
    if (fabs(total.megabytes - sum->megabytes) >
            ROUNDING_MB * (double)(table->rows + 1) +
                ROUNDING_PART * total.megabytes ||
        fabs(total.transfers - sum->transfers) >
            ROUNDING_PART * total.transfers)
        return TA_FAIL_AT(&table->lines, err,
                          "the rows hold %.2f MB in %.0f transfers, which is "
                          "not this total. " FILTERED,
                          sum->megabytes, sum->transfers);
    return 0;
}

static int read_table(struct table *table, struct ta_error *err)
{
    struct ta_span line;

    if (read_header(table, err))
        return -1;
    while (ta_reader_line(&table->lines, "", &line)) {
        if (ta_reader_phrase(&line, "| TOTAL"))
            return check_total(table, line, err);
        if (*line.at != '|' && read_row(table, line, err))
            return -1;
        /* Such as "| [skipped 4 lines]". */
        if (ta_reader_phrase(&line, "| ["))
            return TA_FAIL_AT(&table->lines, err,
                              "rows are missing. " FILTERED);
    }
    return TA_FAIL_AT(&table->lines, err,
                      "the table is cut short: its line TOTAL is missing");
}

static int read_report(struct ta_reader *reader, struct ta_error *err)
{
    struct table table = {.lines = reader->lines};
    struct ta_span names;

    if (read_table(&table, err))
        return -1;
    if (find_header(&table.lines, &names))
        return TA_FAIL_AT(&table.lines, err,
                          "a second table of rank to rank starts here; keep "
                          "only that of one whole run");
    if (ROUNDING_MB * (double)table.empty_rows >
        HIDDEN_PART * table.sum.megabytes)
        ta_warn(reader->warnings,
                "%s: %.0f rows show 0.00 MB, so their bytes are lost; profile "
                "a longer run",
                table.lines.name, (double)table.empty_rows);
    if (ta_reader_start(reader, table.rows ? table.highest + 1 : 0, table.rows,
                        err))
        return -1;
    table = (struct table){.lines = reader->lines, .reader = reader};
    return read_table(&table, err);
}

static bool is_mark(struct ta_span line)
{
    struct ta_span ranks = line, nodes = line;

    return take_header(&ranks, "Rank") || take_header(&nodes, "Node") ||
           ta_reader_phrase(&line, "| Data Transfers per");
}

static bool recognise(struct ta_lines lines)
{
    return ta_reader_finds(lines, is_mark);
}

const struct ta_profile_format ta_format_aps = {"Intel APS", recognise,
                                                read_report};
