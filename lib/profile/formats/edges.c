#include "lib/profile/formats/edges.h"

#include <inttypes.h>

struct list {
    struct ta_columns columns;
    bool from_margin; /* empty cells at the start of a row are columns too */
    uint64_t rows;
};

static unsigned count_cells(struct ta_cells cells)
{
    struct ta_span cell;
    unsigned count = 0;

    while (ta_cells_next(&cells, &cell))
        count++;
    return count;
}

static int take_cells(const struct ta_reader *reader, const struct list *list,
                      struct ta_cells cells, struct ta_span picked[TA_COLUMNS],
                      struct ta_error *err)
{
    const struct ta_columns *columns = &list->columns;
    unsigned width = list->from_margin ? cells.empty_before : 0;
    struct ta_span cell;

    while (ta_cells_next(&cells, &cell)) {
        width++;
        for (unsigned c = 0; c < TA_COLUMNS; c++)
            if (columns->at[c] == width)
                picked[c] = cell;
    }
    if (width > columns->width || width + cells.empty_after < columns->width)
        return TA_FAIL_AT(&reader->lines, err,
                          "%u cells, but the list has %u columns; a cell is "
                          "empty, missing or extra",
                          width, columns->width);
    return 0;
}

static int take_edge(struct ta_reader *reader, const struct list *list,
                     struct ta_cells cells, uint64_t edge[TA_COLUMNS],
                     struct ta_error *err)
{
    static const char *const names[] = {"senders", "receivers", "bytes",
                                        "messages"};
    struct ta_span picked[TA_COLUMNS] = {0};
    double scale = reader->scale;

    edge[TA_COLUMN_BYTES] = 1;
    if (take_cells(reader, list, cells, picked, err))
        return -1;
    for (unsigned c = 0; c < TA_COLUMNS; c++) {
        if (!list->columns.at[c])
            continue;
        if (!picked[c].size)
            return TA_FAIL_AT(&reader->lines, err, "the column of %s is empty",
                              names[c]);
        if (c != TA_COLUMN_BYTES && !ta_cell_count(picked[c], &edge[c]))
            return TA_FAIL_AT(&reader->lines, err, "'%.*s' is %s",
                              TA_SPAN_ARGS(picked[c]),
                              !ta_cell_is_number(picked[c]) ? "not a number"
                              : c == TA_COLUMN_MESSAGES ? "no count of messages"
                                                        : "no rank");
    }
    if (!list->columns.at[TA_COLUMN_BYTES])
        return 0;
    if (list->columns.per_message)
        reader->scale *= (double)edge[TA_COLUMN_MESSAGES];
    int status = ta_cell_amount(reader, &cells, picked[TA_COLUMN_BYTES],
                                &edge[TA_COLUMN_BYTES], err);

    reader->scale = scale;
    return status;
}

/* Without a stated count, the ranks are those that the edges name. */
static int count_ranks(const struct ta_reader *reader, const struct list *list,
                       uint64_t *ranks, struct ta_error *err)
{
    struct ta_reader ahead = *reader;
    struct ta_cells cells;
    uint64_t edge[TA_COLUMNS] = {0};
    bool zero = false;

    while (ta_cells_line(&ahead.lines, &cells)) {
        if (take_edge(&ahead, list, cells, edge, err))
            return -1;
        for (unsigned c = TA_COLUMN_FROM; c <= TA_COLUMN_TO; c++) {
            *ranks = edge[c] >= *ranks ? edge[c] + 1 : *ranks;
            zero |= edge[c] == 0;
        }
    }
    if (zero && *ranks / 4 <= list->rows)
        return 0;
    return TA_FAIL(
        err, TA_EINPUT,
        "%s:%zu: as an edge list, these %" PRIu64
        " rows never name %s; ranks count from 0. If that is right, "
        "put the number of ranks on a line above; if not, " TA_COLUMNS_ADVICE,
        reader->lines.name, reader->lines.number + 1, list->rows,
        zero ? "most ranks" : "rank 0");
}

static struct list lay_out(const struct ta_reader *reader,
                           const struct ta_heading *heading, uint64_t rows)
{
    struct list list = {heading->columns, heading->named, rows};
    struct ta_lines lines = reader->lines;
    struct ta_cells first;
    unsigned width = ta_cells_line(&lines, &first) ? count_cells(first) : 0;

    /* Whoever names the columns may or may not count an empty margin. */
    if (reader->columns && width == list.columns.width)
        list.from_margin = false;
    if (!heading->named) {
        list.columns = (struct ta_columns){.width = width};
        for (unsigned c = 0; c < TA_COLUMNS && c < width; c++)
            list.columns.at[c] = c + 1;
    }
    return list;
}

int ta_edges_read(struct ta_reader *reader, const struct ta_heading *heading,
                  uint64_t rows, struct ta_error *err)
{
    struct list list = lay_out(reader, heading, rows);
    uint64_t ranks = heading->stated_ranks;
    uint64_t edge[TA_COLUMNS] = {0};
    const struct ta_lines top = reader->lines;
    struct ta_cells cells;
    double messages = 0;

    if (rows && !list.columns.at[TA_COLUMN_BYTES])
        ta_warn(reader->warnings,
                "%s: the edges have no bytes, so each counts as 1", top.name);
    if ((!ranks && count_ranks(reader, &list, &ranks, err)) ||
        ta_reader_start(reader, ranks, rows, err))
        return -1;
    while (ta_cells_line(&reader->lines, &cells)) {
        if (take_edge(reader, &list, cells, edge, err) ||
            ta_reader_add(reader, TA_KIND_POINT_TO_POINT, edge[TA_COLUMN_FROM],
                          edge[TA_COLUMN_TO], edge[TA_COLUMN_BYTES],
                          edge[TA_COLUMN_MESSAGES], err))
            return -1;
        messages += (double)edge[TA_COLUMN_MESSAGES];
    }
    /* That is how swapped columns look, and a first column of row numbers. */
    if (!heading->named && messages > reader->sum && reader->rounding == 0)
        return TA_FAIL(err, TA_EINPUT,
                       "%s:%zu: as FROM TO BYTES MESSAGES, the list has more "
                       "messages than bytes; " TA_COLUMNS_ADVICE,
                       top.name, top.number + 1);
    reader->origin = "edge list";
    return 0;
}
