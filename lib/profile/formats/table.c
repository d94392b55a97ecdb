/* Dense matrices and edge lists. Both are bare numbers, so a survey of the
 * table's shape decides which one a file is. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "lib/profile/formats/cells.h"

#define MAX_EDGE_COLUMNS 8

enum column {
    FROM,
    TO,
    BYTES,
    MESSAGES,
    COLUMNS
};

struct row {
    uint64_t width;   /* without a word in the first cell */
    bool named;       /* there was such a word */
    bool counts_up;   /* 0, 1, 2... or 1, 2, 3... */
    uint64_t lead[2]; /* the first two numbers; UINT64_MAX unless whole */
};

struct table {
    struct ta_lines body;
    uint64_t stated_ranks;    /* by a line of its own, or 0 */
    bool headed;              /* words name the columns of an edge list */
    unsigned column[COLUMNS]; /* from 1; 0 if absent */
    struct row first;
    struct row second;
    uint64_t rows;
    bool uneven;     /* some row is not like the first */
    uint64_t lowest; /* of the rows' first two numbers */
    uint64_t highest;
};

static struct row survey_row(struct ta_cells cells)
{
    struct row row = {.counts_up = true, .lead = {UINT64_MAX, UINT64_MAX}};
    struct ta_span cell;

    while (ta_cells_next(&cells, &cell)) {
        uint64_t value = UINT64_MAX;

        if (!row.width && !row.named && !ta_cell_is_number(cell)) {
            row.named = true;
            continue;
        }
        if ((row.width < 2 || row.counts_up) && !ta_cell_count(cell, &value))
            value = UINT64_MAX;
        if (row.width < 2)
            row.lead[row.width] = value;
        row.counts_up &= row.lead[0] <= 1 && value == row.lead[0] + row.width;
        row.width++;
    }
    return row;
}

static bool is_one_of(struct ta_span cell, const char *words)
{
    struct ta_span rest = ta_span_of(words);
    struct ta_span word;

    while (ta_span_word(&rest, NULL, &word))
        if (cell.size >= word.size &&
            !strncasecmp(cell.at, word.at, word.size) &&
            (cell.size == word.size ||
             !isalpha((unsigned char)cell.at[word.size])))
            return true;
    return false;
}

static void read_heading(struct table *table, struct ta_cells heading)
{
    static const char *const names[COLUMNS] = {
        "from src source sender", "to dst dest destination target receiver",
        "bytes size volume weight", "messages msgs count"};
    unsigned column[COLUMNS] = {0};
    struct ta_span cell;

    for (unsigned i = 1;
         i <= MAX_EDGE_COLUMNS && ta_cells_next(&heading, &cell); i++)
        for (unsigned c = 0; c < COLUMNS; c++)
            if (!column[c] && is_one_of(cell, names[c]))
                column[c] = i;
    table->headed = column[FROM] && column[TO];
    for (unsigned c = 0; c < COLUMNS; c++)
        table->column[c] = table->headed ? column[c] : c + 1;
}

static void survey(struct table *table, struct ta_lines lines)
{
    struct ta_cells cells;

    *table = (struct table){.lowest = UINT64_MAX};
    ta_cells_skip_titles(&lines, &cells);
    read_heading(table, cells);
    table->body = lines;
    while (ta_cells_line(&lines, &cells)) {
        struct row row = survey_row(cells);

        if (!table->rows && !table->stated_ranks && row.width == 1 &&
            row.lead[0] && row.lead[0] != UINT64_MAX) {
            table->stated_ranks = row.lead[0];
            if (ta_cells_skip_titles(&lines, &cells) && cells.rest.size)
                read_heading(table, cells);
            table->body = lines;
            continue;
        }
        if (table->rows++ < 2)
            *(table->rows == 1 ? &table->first : &table->second) = row;
        table->uneven |=
            row.named != table->first.named || row.width != table->first.width;
        for (unsigned i = 0; i < 2; i++) {
            if (row.lead[i] < table->lowest)
                table->lowest = row.lead[i];
            if (row.lead[i] > table->highest)
                table->highest = row.lead[i];
        }
    }
}

/* How a dense matrix lies in the table. */
struct frame {
    uint64_t ranks;
    bool header; /* a row of rank numbers above it */
    bool labels; /* a column of them before it */
    bool named;  /* a column of words before it */
};

/* False if the table is not square; frame then serves to find the fault. */
static bool frame_dense(const struct table *table, struct frame *frame)
{
    const struct row *first = &table->first;

    frame->header = first->counts_up && table->rows == first->width + 1;
    const struct row *top = frame->header ? &table->second : first;
    uint64_t rows = table->rows - frame->header;

    frame->labels =
        !top->named && top->width == rows + 1 && top->lead[0] <= 1 &&
        (frame->header || table->second.lead[0] == top->lead[0] + 1) &&
        (frame->header || top->width > COLUMNS);
    frame->named = top->named;
    frame->ranks = top->width - frame->labels;
    return frame->ranks == rows &&
           (!table->stated_ranks || table->stated_ranks == rows);
}

static int read_dense_row(struct ta_reader *reader, const struct frame *frame,
                          struct ta_cells cells, uint64_t rank, uint64_t label,
                          struct ta_error *err)
{
    struct ta_cells ahead = cells;
    struct ta_span cell;
    uint64_t peer = 0;
    uint64_t value;

    ta_cells_next(&ahead, &cell);
    if (frame->labels && !(ta_cell_count(cell, &value) && value == label))
        return TA_FAIL_AT(&reader->lines, err,
                          "the row is labelled '%.*s'; expected %" PRIu64,
                          TA_SPAN_ARGS(cell), label);
    if (frame->labels || frame->named)
        cells = ahead;
    for (; ta_cells_next(&cells, &cell); peer++)
        if (ta_cell_amount(reader, &cells, cell, &value, err) ||
            (value && peer < frame->ranks &&
             ta_reader_add(reader, TA_KIND_POINT_TO_POINT, rank, peer, value, 0,
                           err)))
            return -1;
    if (peer != frame->ranks)
        return TA_FAIL_AT(&reader->lines, err,
                          "a row of %" PRIu64 " numbers, in a matrix that is "
                          "%" PRIu64 " wide",
                          peer, frame->ranks);
    return 0;
}

static int read_dense(struct ta_reader *reader, const struct table *table,
                      const struct frame *frame, struct ta_error *err)
{
    uint64_t label = (frame->header ? table->second : table->first).lead[0];
    struct ta_cells cells;
    uint64_t rank = 0;

    if (ta_reader_start(reader, frame->ranks, 0, err))
        return -1;
    if (frame->header)
        ta_cells_line(&reader->lines, &cells);
    for (; rank < frame->ranks && ta_cells_line(&reader->lines, &cells); rank++)
        if (read_dense_row(reader, frame, cells, rank, label + rank, err))
            return -1;
    if (rank < frame->ranks || ta_cells_line(&reader->lines, &cells))
        return TA_FAIL_AT(&reader->lines, err,
                          "%" PRIu64 " rows of %" PRIu64 " numbers; a dense "
                          "matrix must be square",
                          table->rows - frame->header, frame->ranks);
    if (table->stated_ranks && table->stated_ranks != rank)
        return TA_FAIL_AT(&reader->lines, err,
                          "%" PRIu64 " rows, but the first line says %" PRIu64,
                          rank, table->stated_ranks);
    reader->origin = "dense matrix";
    return 0;
}

static int take_edge(struct ta_reader *reader, const struct table *table,
                     struct ta_cells cells, uint64_t edge[COLUMNS],
                     struct ta_error *err)
{
    uint64_t width = table->first.width + table->first.named;
    struct ta_span cell;
    unsigned i = 0;

    edge[FROM] = edge[TO] = UINT64_MAX;
    edge[BYTES] = 1;
    edge[MESSAGES] = 0;
    while (ta_cells_next(&cells, &cell) && ++i <= width) {
        if (i == table->column[BYTES] &&
            ta_cell_amount(reader, &cells, cell, &edge[BYTES], err))
            return -1;
        for (unsigned c = 0; c < COLUMNS; c++)
            if (c != BYTES && i == table->column[c] &&
                !ta_cell_count(cell, &edge[c]))
                return TA_FAIL_AT(&reader->lines, err, "'%.*s' is no %s",
                                  TA_SPAN_ARGS(cell),
                                  c == MESSAGES ? "count of messages" : "rank");
    }
    if (i != width || edge[FROM] == UINT64_MAX || edge[TO] == UINT64_MAX)
        return TA_FAIL_AT(
            &reader->lines, err,
            "expected an edge of %" PRIu64
            " numbers, like the first: FROM TO [BYTES [MESSAGES]]",
            width);
    return 0;
}

/* Without a stated count, the ranks are those that the edges name. */
static int count_ranks(const struct ta_reader *reader,
                       const struct table *table, uint64_t *ranks,
                       struct ta_error *err)
{
    struct ta_reader ahead = *reader;
    struct ta_cells cells;
    uint64_t edge[COLUMNS];
    bool zero = false;

    while (ta_cells_line(&ahead.lines, &cells)) {
        if (take_edge(&ahead, table, cells, edge, err))
            return -1;
        for (unsigned c = FROM; c <= TO; c++) {
            *ranks = edge[c] >= *ranks ? edge[c] + 1 : *ranks;
            zero |= edge[c] == 0;
        }
    }
    if (zero && *ranks / 4 <= table->rows)
        return 0;
    return TA_FAIL(err, TA_EINPUT,
                   "%s:%zu: %" PRIu64 " rows of %" PRIu64
                   " numbers are no square matrix, and as an edge list they "
                   "never name %s; ranks "
                   "count from 0. If that is right, put the number of ranks "
                   "on a line above",
                   reader->lines.name, reader->lines.number + 1, table->rows,
                   table->first.width, zero ? "most ranks" : "rank 0");
}

static int read_edges(struct ta_reader *reader, const struct table *table,
                      struct ta_error *err)
{
    uint64_t ranks = table->stated_ranks;
    uint64_t width = table->first.width + table->first.named;
    struct ta_cells cells;
    uint64_t edge[COLUMNS];

    if (table->headed && !table->column[BYTES] && table->first.width > 2)
        return TA_FAIL_AT(&reader->lines, err,
                          "no column is named bytes, size, volume or weight");
    if (table->rows && table->column[BYTES] > width && table->headed)
        return TA_FAIL_AT(&reader->lines, err, "the column of bytes is empty");
    if (table->rows && (width < table->column[BYTES] || !table->column[BYTES]))
        ta_warn(reader->warnings,
                "%s: the edges have no bytes, so each counts as 1",
                reader->lines.name);
    if ((!ranks && count_ranks(reader, table, &ranks, err)) ||
        ta_reader_start(reader, ranks, table->rows, err))
        return -1;
    while (ta_cells_line(&reader->lines, &cells))
        if (take_edge(reader, table, cells, edge, err) ||
            ta_reader_add(reader, TA_KIND_POINT_TO_POINT, edge[FROM], edge[TO],
                          edge[BYTES], edge[MESSAGES], err))
            return -1;
    reader->origin = "edge list";
    return 0;
}

/* A square table of up to four columns could be either. */
static int read_either(struct ta_reader *reader, const struct table *table,
                       const struct frame *frame, struct ta_error *err)
{
    if (read_dense(reader, table, frame, err))
        return -1;
    if (!reader->builders[TA_KIND_POINT_TO_POINT].matrix->self_bytes)
        return 0;
    return TA_FAIL(err, TA_EINPUT,
                   "%s:%zu: this could be a dense matrix or an edge list; put "
                   "'from to bytes' above a list, or 0 on a matrix's diagonal",
                   table->body.name, table->body.number + 1);
}

/* One bad cell changes how a table looks, so name it before the shape is
 * judged: every row below a header must be like the first. */
static int check_rows(const struct table *table, bool header,
                      struct ta_error *err)
{
    struct ta_lines lines = table->body;
    struct ta_cells first = {0};
    struct ta_cells cells;
    struct ta_span cell;

    if (header)
        ta_cells_line(&lines, &cells);
    ta_cells_line(&lines, &first);
    const struct ta_lines top = lines;
    const struct row model = survey_row(first);

    while (ta_cells_line(&lines, &cells)) {
        struct row row = survey_row(cells);

        if (row.named != model.named) {
            ta_cells_next(row.named ? &cells : &first, &cell);
            return TA_FAIL_AT(row.named ? &lines : &top, err,
                              "'%.*s' is not a number", TA_SPAN_ARGS(cell));
        }
        if (row.width != model.width)
            return TA_FAIL_AT(&lines, err,
                              "%" PRIu64 " numbers, but line %zu has %" PRIu64
                              "; a cell is empty, missing or extra",
                              row.width, top.number, model.width);
    }
    return 0;
}

static int read_table(struct ta_reader *reader, struct ta_error *err)
{
    struct table table;
    struct frame frame;

    survey(&table, reader->lines);
    if (reader->columns)
        read_heading(&table,
                     (struct ta_cells){ta_span_of(reader->columns), ','});
    reader->lines = table.body;
    bool square = frame_dense(&table, &frame);
    bool narrow = table.first.width >= 2 && table.first.width <= COLUMNS &&
                  !table.first.named;

    if (table.uneven && check_rows(&table, frame.header && !table.headed, err))
        return -1;
    if (table.headed || !table.rows || (narrow && !square))
        return read_edges(reader, &table, err);
    if (narrow && !frame.labels &&
        (table.stated_ranks
             ? table.highest < table.stated_ranks
             : table.lowest == 0 && table.highest < 2 * table.rows))
        return read_either(reader, &table, &frame, err);
    return read_dense(reader, &table, &frame, err);
}

static bool recognise(struct ta_lines lines)
{
    return ta_cells_skip_titles(&lines, NULL);
}

const struct ta_format ta_format_table = {"table", recognise, read_table};
