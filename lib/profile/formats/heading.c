#include "lib/profile/formats/heading.h"

#include <ctype.h>
#include <string.h>

/* A wider table is no edge list, and earlier lines are no header. */
#define MAX_NAMES 64
#define LINES_LOOKED_AT 64
#define LONGEST_HEADER 4096

struct shape {
    unsigned width;   /* with empty cells at the start, but not at the end */
    unsigned numbers; /* cells that are */
};

/* A line above the rows, cut into names. */
struct header {
    struct ta_lines at;
    struct ta_span text; /* without the mark of a comment */
    bool comment;
    char separator;
    struct ta_span names[MAX_NAMES + 1];
    unsigned count;
};

static struct shape shape_of(struct ta_cells cells)
{
    struct shape shape = {.width = cells.empty_before};
    struct ta_span cell;

    for (; shape.width <= MAX_NAMES && ta_cells_next(&cells, &cell);
         shape.width++)
        shape.numbers += ta_cell_is_number(cell);
    return shape;
}

static struct ta_span uncommented(struct ta_span line)
{
    while (line.size && strchr(TA_CELL_COMMENTS, *line.at))
        line = (struct ta_span){line.at + 1, line.size - 1};
    return ta_span_trim(line);
}

/* Move heading->body up to the first row. A row may be mostly words, so under
 * a line of names of its own width, two numbers make one. */
static bool find_body(struct ta_heading *heading, unsigned stated_width)
{
    struct ta_lines ahead = heading->body;
    unsigned names_width = stated_width;
    unsigned titles = 0;
    struct ta_span line;

    for (; ta_lines_next(&ahead, &line); heading->body = ahead) {
        struct ta_cells cells = ta_cells_of(line);
        bool comment = !cells.rest.size || *line.at == '%';
        struct shape shape =
            shape_of(comment ? ta_cells_of(uncommented(line)) : cells);
        uint64_t ranks;

        if (!comment && !heading->stated_ranks &&
            ta_cell_count(cells.rest, &ranks) && ranks) {
            heading->stated_ranks = ranks;
        } else if (!comment) {
            if (!ta_cells_are_title(cells) ||
                (shape.numbers >= 2 && shape.width <= names_width &&
                 names_width <= shape.width + cells.empty_after))
                return true;
            if (++titles > TA_MAX_TITLE_LINES)
                return false;
            heading->last_title = cells;
        }
        if (!stated_width && !shape.numbers && shape.width > 2)
            names_width = shape.width;
    }
    return heading->stated_ranks;
}

bool ta_heading_ends(struct ta_lines lines)
{
    return find_body(&(struct ta_heading){.body = lines}, 0);
}

static void add_name(struct header *header, struct ta_span name)
{
    if (header->count <= MAX_NAMES)
        header->names[header->count++] = name;
}

static void cut_cells(struct header *header, struct ta_cells cells)
{
    struct ta_span cell;

    header->count = 0;
    header->separator = cells.separator;
    for (unsigned i = 0; i < cells.empty_before; i++)
        add_name(header, ta_span_of(""));
    while (ta_cells_next(&cells, &cell))
        add_name(header, cell);
}

/* Does word go on with the name before it, where one blank parts the two? */
static bool continues(struct ta_span before, struct ta_span word)
{
    struct ta_column_name name = ta_column_name(before);

    return *word.at == '(' || *word.at == '[' || ta_span_is(word, "of") ||
           ta_span_is(word, "in") || ta_span_is(word, "per") ||
           (name.known && name.column == TA_COLUMNS) ||
           (name.column <= TA_COLUMN_TO && ta_span_is(word, "rank")) ||
           (name.column < TA_COLUMNS && ta_span_is(word, "sent"));
}

/* Names of several words, in a line that blanks part: either tabs and wider
 * gaps lie between the names, or the words' sense must tell. */
static void cut_phrases(struct header *header, struct ta_span rest,
                        bool by_gaps)
{
    struct ta_span before = {0};
    struct ta_span word;

    header->count = 0;
    for (; ta_span_word(&rest, NULL, &word); before = word) {
        if (before.size && word.at == before.at + before.size + 1 &&
            word.at[-1] == ' ' && (by_gaps || continues(before, word)))
            header->names[header->count - 1].size += 1 + word.size;
        else
            add_name(header, word);
    }
}

static size_t indent_of(const char *at, const char *start)
{
    size_t indent = 0;

    for (; at > start && at[-1] != '\n'; at--)
        indent += at[-1] == '\t' ? 8 : 1;
    return indent;
}

/* pandas leaves a blank above its row labels. R leaves nothing, but quotes
 * them. start is that of the file. */
static bool has_row_labels(const struct header *header, struct ta_cells row,
                           const char *start)
{
    const char *at = row.rest.at;
    struct ta_span label;

    ta_cells_next(&row, &label);
    if (header->comment || !row.rest.size)
        return false;
    return (*at == '"' && row.rest.at[row.rest.size - 1] != '"') ||
           indent_of(header->text.at, start) >
               indent_of(label.at + label.size, start);
}

static bool fits(const struct header *header, struct ta_cells row)
{
    unsigned width = shape_of(row).width;

    return header->count >= width && header->count <= width + row.empty_after;
}

/* Cut the line into a name for each cell of row, if there is a way. */
static bool align(struct header *header, struct ta_cells row, const char *start)
{
    struct ta_cells plain = ta_cells_of(header->text);
    /* The # of "# messages" starts no comment. */
    const struct ta_cells readings[] = {plain,
                                        ta_cells_with_marks(header->text)};
    bool labels = has_row_labels(header, row, start);
    bool tabs = memchr(header->text.at, '\t', header->text.size);

    /* By gaps, by sense and word by word; but tabs leave no choice. */
    for (unsigned way = 0; way < 6; way += tabs ? 3 : 1) {
        struct ta_cells cells = readings[way / 3];

        cut_cells(header, cells);
        if (!cells.separator && way % 3 < 2)
            cut_phrases(header, cells.rest, way % 3 == 0);
        for (unsigned i = 0;
             i < cells.empty_after && header->count < shape_of(row).width; i++)
            add_name(header, ta_span_of(""));
        if (!fits(header, row) && labels && header->count <= MAX_NAMES) {
            memmove(header->names + 1, header->names,
                    header->count++ * sizeof(*header->names));
            header->names[0] = ta_span_of("");
        }
        if (fits(header, row))
            return true;
    }
    cut_cells(header, plain);
    return false;
}

/* What a line's names have of a header. */
struct signs {
    unsigned meant;   /* names of columns */
    unsigned plain;   /* those that a sentence would hardly hold by chance */
    unsigned columns; /* a bit for each that is named */
    bool leads;       /* the first two name both ranks */
    bool unusual;     /* they would change how bare numbers are read */
    bool dated;
};

static struct signs signs_of(const struct header *header)
{
    struct signs signs = {0};

    for (unsigned i = 0; i < header->count; i++) {
        struct ta_span text = header->names[i];
        struct ta_column_name name = ta_column_name_among(text, header->count);

        signs.dated |= text.size && isdigit((unsigned char)*text.at);
        if (name.column == TA_COLUMNS)
            continue;
        signs.meant++;
        signs.plain += !name.undirected && !ta_span_is(text, "sent");
        signs.columns |= 1U << name.column;
        signs.leads |= i == 1 && signs.columns == (1U << TA_COLUMN_FROM |
                                                   1U << TA_COLUMN_TO);
        signs.unusual |=
            (name.column == TA_COLUMN_MESSAGES || name.unit_bytes == 1) &&
            i != name.column;
    }
    return signs;
}

/* How surely the line is meant as a header, from 0 for not at all. A title or
 * a comment may have as many words as there are columns, or speak of bytes. */
static unsigned claim_of(const struct header *header, const struct signs *signs,
                         bool aligned, char separator)
{
    struct ta_column_name whole = ta_column_name(header->text);
    bool alike = header->separator == separator && !signs->dated;

    /* "Traffic in MB" is one name, for all the numbers. */
    if (header->count < 2 || (whole.column == TA_COLUMN_BYTES &&
                              !whole.maybe_per_message && !header->separator))
        return 0;
    if (aligned ? signs->meant >= 2 || signs->unusual
                : signs->leads || 2 * signs->plain > header->count)
        return header->comment ? 2 : 4;
    if (!header->comment && alike && (aligned || (separator && signs->meant)))
        return 1;
    return aligned && alike && separator;
}

static int understand(const struct header *header, bool aligned,
                      struct ta_cells row, struct ta_columns *columns,
                      struct ta_error *err)
{
    unsigned width = shape_of(row).width;

    if (row.rest.size && !aligned)
        return TA_FAIL(err, TA_EINPUT, "the header has %u names for %u columns",
                       header->count, width);
    if (header->count > MAX_NAMES)
        return TA_FAIL(err, TA_EINPUT, "over %d columns", MAX_NAMES);
    if (ta_columns_choose(header->names, header->count, columns, err))
        return -1;
    if (!columns->at[TA_COLUMN_BYTES] &&
        shape_of(row).numbers >
            2U + (!header->names[0].size && !row.empty_before))
        return TA_FAIL(err, TA_EINPUT,
                       "no column is named bytes, size, volume or weight");
    return 0;
}

static void warn_of_unused(const struct header *header,
                           const struct ta_columns *columns,
                           struct ta_warnings *warnings)
{
    for (unsigned i = 0; i < header->count; i++) {
        struct ta_span name = header->names[i];
        bool needless = !name.size || ta_span_is(name, "index") ||
                        ta_span_starts(name, "Unnamed:");

        for (unsigned c = 0; c < TA_COLUMNS; c++)
            needless |= columns->at[c] == i + 1;
        if (!needless)
            ta_warn(warnings, "%s:%zu: the column '%.*s' is not used",
                    header->at.name, header->at.number, TA_SPAN_ARGS(name));
    }
}

/* "Columns: a b c" */
static struct ta_span without_label(struct ta_span text)
{
    struct ta_span rest = text;
    struct ta_span word;

    return ta_span_word(&rest, NULL, &word) && word.at[word.size - 1] == ':' &&
                   !ta_span_is(word, "Unnamed:")
               ? ta_span_trim(rest)
               : text;
}

/* Take the next line above the body that is near enough to be its header. */
static bool next_line(struct ta_lines *lines, const struct ta_heading *heading,
                      struct header *header)
{
    struct ta_span line;

    while (lines->number < heading->body.number &&
           ta_lines_next(lines, &line)) {
        header->at = *lines;
        header->comment = line.size && strchr(TA_CELL_COMMENTS, *line.at);
        header->text = without_label(uncommented(line));
        if (header->text.size && line.size <= LONGEST_HEADER &&
            heading->body.number - lines->number < LINES_LOOKED_AT)
            return true;
    }
    return false;
}

/* Returns the number of the header's line, or 0. */
static size_t find_header(const struct ta_reader *reader, struct ta_cells row,
                          struct ta_heading *heading)
{
    struct ta_lines lines = reader->lines;
    struct header header;
    struct header best = {0};
    unsigned best_claim = 1;

    while (next_line(&lines, heading, &header)) {
        struct ta_columns columns = {0};
        struct ta_error doubt = {0};
        bool aligned = align(&header, row, reader->lines.rest.at);
        struct signs signs = signs_of(&header);
        unsigned claim = claim_of(&header, &signs, aligned, row.separator);
        bool named =
            claim && !understand(&header, aligned, row, &columns, &doubt);

        if (claim + named < best_claim)
            continue;
        best_claim = claim + named;
        best = header;
        heading->named = named;
        heading->columns = columns;
        heading->doubtful = !named;
        heading->names_amounts =
            aligned && (signs.columns & 1U << TA_COLUMN_BYTES);
        heading->names_edges =
            (aligned || header.separator) && signs.meant > 1 &&
            __builtin_popcount(signs.columns) > 1 && !signs.dated;
        ta_error_set(&heading->doubt, TA_EINPUT,
                     "%s:%zu: %s; " TA_COLUMNS_ADVICE, lines.name, lines.number,
                     doubt.message);
    }
    if (heading->named)
        warn_of_unused(&best, &heading->columns, reader->warnings);
    return heading->named ? best.at.number : 0;
}

/* A line such as "Volume in MB", or a row of units below the header. One that
 * says more may speak of something else. */
static int find_unit(const struct ta_reader *reader, size_t header_line,
                     struct ta_heading *heading, struct ta_error *err)
{
    struct ta_lines lines = reader->lines;
    struct header line;

    while (next_line(&lines, heading, &line)) {
        struct ta_column_name name = ta_column_name(line.text);
        uint64_t ranks;

        if (lines.number == header_line || ta_cell_count(line.text, &ranks))
            continue;
        if (header_line && lines.number > header_line && !line.comment &&
            (!name.known || name.per_message))
            return TA_FAIL_AT(&lines, err,
                              "'%.*s' is neither a row nor a unit; if it is "
                              "part of the header, " TA_COLUMNS_ADVICE,
                              TA_SPAN_ARGS(line.text));
        if (name.unit_bytes <= 1 || heading->columns.unit_bytes)
            continue;
        if (name.known)
            heading->unit_bytes = name.unit_bytes;
        else
            ta_warn(reader->warnings,
                    "%s:%zu: the unit in this line is not applied to the table",
                    lines.name, lines.number);
    }
    return 0;
}

static int take_stated(const struct ta_reader *reader,
                       struct ta_heading *heading, struct ta_error *err)
{
    struct header header = {0};

    cut_cells(&header, (struct ta_cells){.rest = ta_span_of(reader->columns),
                                         .separator = ','});
    for (unsigned i = 0; i < header.count; i++)
        if (header.names[i].size && !ta_span_is(header.names[i], "-") &&
            ta_column_name(header.names[i]).column == TA_COLUMNS)
            return TA_FAIL(err, TA_EINPUT,
                           "'%.*s' is none of from, to, bytes, a unit such as "
                           "MB, bytes-per-message, messages and -",
                           TA_SPAN_ARGS(header.names[i]));
    heading->named = true;
    return ta_columns_choose(header.names, header.count, &heading->columns,
                             err);
}

int ta_heading_read(const struct ta_reader *reader, struct ta_heading *heading,
                    struct ta_error *err)
{
    struct ta_cells row = {0};

    *heading = (struct ta_heading){.body = reader->lines};
    if (reader->columns && take_stated(reader, heading, err)) {
        ta_error_prefix(err, "--columns");
        return -1;
    }
    if (!find_body(heading, heading->columns.width))
        return TA_FAIL(err, TA_EINPUT, "%s: it has no rows of numbers",
                       reader->lines.name);
    if (reader->columns)
        return 0;
    struct ta_lines rows = heading->body;

    if (!ta_cells_line(&rows, &row))
        return 0;
    return find_unit(reader, find_header(reader, row, heading), heading, err);
}
