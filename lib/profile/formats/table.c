/* Dense matrices and edge lists. Both are bare numbers, so a survey of the
 * table's shape decides which one a file is. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "lib/profile/formats/edges.h"

struct row {
    uint64_t width;   /* without a word in the first cell */
    bool named;       /* there was such a word */
    bool counts_up;   /* 0, 1, 2... or 1, 2, 3... */
    uint64_t lead[2]; /* the first two numbers; UINT64_MAX unless whole */
};

struct table {
    struct ta_heading heading;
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

static void survey(struct table *table)
{
    struct ta_lines lines = table->heading.body;
    struct ta_cells cells;

    table->lowest = UINT64_MAX;
    while (ta_cells_line(&lines, &cells)) {
        struct row row = survey_row(cells);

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
    bool header;     /* a row of rank numbers above it */
    bool labels;     /* a column of them before it */
    bool named;      /* a column of words before it */
    bool transposed; /* a row holds what its rank receives */
};

/* False if the table is not square; frame then serves to find the fault. */
static bool frame_dense(const struct table *table, struct frame *frame)
{
    const struct row *first = &table->first;

    frame->transposed = false;
    frame->header = first->counts_up && table->rows == first->width + 1;
    const struct row *top = frame->header ? &table->second : first;
    uint64_t rows = table->rows - frame->header;

    frame->labels =
        !top->named && top->width == rows + 1 && top->lead[0] <= 1 &&
        (frame->header || table->second.lead[0] == top->lead[0] + 1) &&
        (frame->header || top->width > TA_COLUMNS);
    frame->named = top->named;
    frame->ranks = top->width - frame->labels;
    return frame->ranks == rows && (!table->heading.stated_ranks ||
                                    table->heading.stated_ranks == rows);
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
             ta_reader_add(reader, TA_KIND_POINT_TO_POINT,
                           frame->transposed ? peer : rank,
                           frame->transposed ? rank : peer, value, 0, err)))
            return -1;
    if (peer != frame->ranks)
        return TA_FAIL_AT(&reader->lines, err,
                          "a row of %" PRIu64 " numbers, in a matrix that is "
                          "%" PRIu64 " wide",
                          peer, frame->ranks);
    return 0;
}

/* The 7 of "rank7". */
static bool number_in(struct ta_span label, uint64_t *number)
{
    while (label.size && !isdigit((unsigned char)*label.at))
        label = (struct ta_span){label.at + 1, label.size - 1};
    return ta_span_u64(label, number);
}

static bool same(struct ta_span a, struct ta_span b)
{
    return a.size == b.size && !memcmp(a.at, b.at, a.size);
}

/* Labels sorted as text put rank10 before rank2. */
static int check_ascending(const struct ta_lines *lines, struct ta_span before,
                           struct ta_span label, struct ta_error *err)
{
    uint64_t numbers[2];

    if (number_in(before, &numbers[0]) && number_in(label, &numbers[1]) &&
        numbers[1] < numbers[0])
        return TA_FAIL_AT(lines, err,
                          "'%.*s' comes after '%.*s'; a matrix's rows and "
                          "columns must be in the order of the ranks",
                          TA_SPAN_ARGS(label), TA_SPAN_ARGS(before));
    return 0;
}

/* Labels are not read as ranks, so they must agree with their places. names
 * are those above the columns, or none. */
static int check_labels(struct ta_lines lines, const struct frame *frame,
                        struct ta_cells names, struct ta_error *err)
{
    struct ta_cells ahead = names;
    struct ta_span before = {0};
    struct ta_span label;
    struct ta_span name;
    struct ta_cells row;

    for (; ta_cells_next(&ahead, &name); before = name)
        if (check_ascending(&lines, before, name, err))
            return -1;
    before = (struct ta_span){0};
    for (uint64_t r = 0; frame->named && ta_cells_line(&lines, &row); r++) {
        ta_cells_next(&row, &label);
        if (check_ascending(&lines, before, label, err))
            return -1;
        uint64_t place = UINT64_MAX;

        ahead = names;
        for (uint64_t c = 0; place != r && ta_cells_next(&ahead, &name); c++)
            place = same(name, label) ? c : place;
        if (place != r && place != UINT64_MAX)
            return TA_FAIL_AT(
                &lines, err,
                "'%.*s' is row %" PRIu64 " but column %" PRIu64
                "; a matrix's rows and columns must be in the same order",
                TA_SPAN_ARGS(label), r + 1, place + 1);
        before = label;
    }
    return 0;
}

/* The line above a matrix, with a corner such as "dst/src" or "MB". */
static int take_labels(struct ta_reader *reader, const struct table *table,
                       struct frame *frame, struct ta_error *err)
{
    struct ta_cells names = table->heading.last_title;
    struct ta_span cell;
    uint64_t count = 0;

    if (frame->header)
        ta_cells_line(&reader->lines, &names);
    for (struct ta_cells ahead = names; ta_cells_next(&ahead, &cell);)
        count++;
    if (count == frame->ranks + 1 && (frame->labels || frame->named)) {
        ta_cells_next(&names, &cell);
        struct ta_column_name corner = ta_column_name(cell);

        frame->transposed = corner.known && corner.receiver_first;
        if (corner.known && corner.unit_bytes && !table->heading.unit_bytes)
            reader->scale *= corner.unit_bytes;
    } else if (count != frame->ranks) {
        names = (struct ta_cells){0};
    }
    return check_labels(reader->lines, frame, names, err);
}

static int read_dense(struct ta_reader *reader, const struct table *table,
                      struct frame *frame, struct ta_error *err)
{
    uint64_t label = (frame->header ? table->second : table->first).lead[0];
    struct ta_cells cells;
    uint64_t rank = 0;

    if (ta_reader_start(reader, frame->ranks, 0, err) ||
        take_labels(reader, table, frame, err))
        return -1;
    for (; rank < frame->ranks && ta_cells_line(&reader->lines, &cells); rank++)
        if (read_dense_row(reader, frame, cells, rank, label + rank, err))
            return -1;
    if (rank < frame->ranks || ta_cells_line(&reader->lines, &cells))
        return TA_FAIL_AT(
            &reader->lines, err,
            "%" PRIu64 " rows of %" PRIu64 " numbers; a dense "
            "matrix must be square. If it is an edge list, " TA_COLUMNS_ADVICE,
            table->rows - frame->header, frame->ranks);
    if (table->heading.stated_ranks && table->heading.stated_ranks != rank)
        return TA_FAIL_AT(&reader->lines, err,
                          "%" PRIu64 " rows, but the first line says %" PRIu64,
                          rank, table->heading.stated_ranks);
    reader->origin = "dense matrix";
    return 0;
}

/* A square table of up to four columns could be either. */
static int read_either(struct ta_reader *reader, const struct table *table,
                       struct frame *frame, struct ta_error *err)
{
    if (read_dense(reader, table, frame, err))
        return -1;
    if (!reader->builders[TA_KIND_POINT_TO_POINT].matrix->self_bytes)
        return 0;
    if (table->heading.doubtful)
        return TA_FAIL(err, TA_EINPUT, "%s", table->heading.doubt.message);
    return TA_FAIL(err, TA_EINPUT,
                   "%s:%zu: this could be a dense matrix or an edge list; put "
                   "'from to bytes' above a list, or 0 on a matrix's diagonal",
                   table->heading.body.name, table->heading.body.number + 1);
}

/* One bad cell changes how a table looks, so name it before the shape is
 * judged: every row below a header must be like the first. */
static int check_rows(const struct table *table, bool header,
                      struct ta_error *err)
{
    struct ta_lines lines = table->heading.body;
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

/* pandas numbers the columns that have no names, as in ",0,1,2". */
static void skip_column_numbers(struct ta_reader *reader, struct table *table)
{
    struct ta_lines lines = reader->lines;
    struct ta_cells first;
    struct ta_cells second;

    if (table->first.counts_up && table->second.width > table->first.width &&
        ta_cells_line(&lines, &first) && first.empty_before) {
        const struct ta_lines below = lines;

        if (ta_cells_line(&lines, &second) && !second.empty_before) {
            reader->lines = below;
            table->rows--;
        }
    }
}

static int read_cells(struct ta_reader *reader, struct ta_error *err)
{
    struct table table = {0};
    const struct ta_heading *heading = &table.heading;
    struct frame frame;

    if (ta_heading_read(reader, &table.heading, err))
        return -1;
    survey(&table);
    reader->lines = heading->body;
    if (heading->named && heading->columns.unit_bytes)
        reader->scale *= heading->columns.unit_bytes;
    else if (heading->unit_bytes)
        reader->scale *= heading->unit_bytes;
    if (reader->columns)
        skip_column_numbers(reader, &table);
    if (heading->named || !table.rows)
        return ta_edges_read(reader, heading, table.rows, err);
    if (heading->names_edges)
        return TA_FAIL(err, TA_EINPUT, "%s", heading->doubt.message);
    bool square = frame_dense(&table, &frame);
    bool narrow = table.first.width >= 2 && table.first.width <= TA_COLUMNS &&
                  !table.first.named;

    if (table.uneven && check_rows(&table, frame.header, err))
        return -1;
    if (heading->doubtful && !square && (narrow || heading->names_amounts))
        return TA_FAIL(err, TA_EINPUT, "%s", heading->doubt.message);
    if (narrow && !square)
        return ta_edges_read(reader, heading, table.rows, err);
    if (narrow && !frame.labels &&
        (heading->stated_ranks
             ? table.highest < heading->stated_ranks
             : table.lowest == 0 && table.highest < 2 * table.rows))
        return read_either(reader, &table, &frame, err);
    if (heading->names_amounts)
        return read_either(reader, &table, &frame, err);
    return read_dense(reader, &table, &frame, err);
}

/* Beside whole numbers and no other decimals, 1.200 may well be 1200. */
static int read_table(struct ta_reader *reader, struct ta_error *err)
{
    if (read_cells(reader, err))
        return -1;
    if (reader->grouped_line && reader->has_whole && !reader->has_decimals)
        return TA_FAIL(
            err, TA_EINPUT,
            "%s:%zu: a point here may mark decimals or thousands; save "
            "all amounts with decimals, or all without either",
            reader->lines.name, reader->grouped_line);
    return 0;
}

const struct ta_profile_format ta_format_table = {"table", ta_heading_ends,
                                                  read_table};
