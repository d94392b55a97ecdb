#include "lib/profile/formats/cells.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "lib/base/alloc.h"

static bool has(struct ta_span text, char mark)
{
    return text.size && memchr(text.at, mark, text.size);
}

static char separator_of(struct ta_span line)
{
    if (has(line, ';'))
        return ';';
    if (has(line, '|'))
        return '|';
    /* Between tabs, a comma is part of a number. */
    if (has(line, ',') &&
        (!has(line, '\t') || memmem(line.at, line.size, ",\t", 2)))
        return ',';
    return 0;
}

static bool pads(char c, char mark)
{
    return c == mark || isspace((unsigned char)c);
}

static struct ta_span strip(struct ta_span text, char mark)
{
    while (text.size && pads(text.at[text.size - 1], mark))
        text.size--;
    while (text.size && pads(*text.at, mark))
        text = (struct ta_span){text.at + 1, text.size - 1};
    return text;
}

/* A spreadsheet's failed cell looks like a comment, but stands for a number. */
static struct ta_span without_comment(struct ta_span line)
{
    static const char *const failures[] = {"#DIV/0!", "#N/A",    "#NAME?",
                                           "#NULL!",  "#NUM!",   "#REF!",
                                           "#VALUE!", "#SPILL!", "#ERROR!"};
    const char *mark = line.size ? memchr(line.at, '#', line.size) : NULL;

    if (!mark)
        return line;
    size_t before = (size_t)(mark - line.at);

    for (size_t i = 0; i < TA_COUNT(failures); i++)
        if (ta_span_starts((struct ta_span){mark, line.size - before},
                           failures[i]))
            return line;
    return (struct ta_span){line.at, before};
}

static unsigned count_marks(const char *from, const char *to, char mark)
{
    unsigned count = 0;

    for (; from < to; from++)
        count += *from == mark;
    return count;
}

struct ta_cells ta_cells_with_marks(struct ta_span line)
{
    char separator = separator_of(line);
    struct ta_span rest = strip(line, separator);

    if (ta_span_starts(rest, "\"\""))
        rest = strip((struct ta_span){rest.at + 2, rest.size - 2}, separator);
    return (struct ta_cells){
        rest, separator, count_marks(line.at, rest.at, separator),
        count_marks(rest.at + rest.size, line.at + line.size, separator)};
}

struct ta_cells ta_cells_of(struct ta_span line)
{
    return ta_cells_with_marks(without_comment(line));
}

bool ta_cells_next(struct ta_cells *cells, struct ta_span *cell)
{
    struct ta_span *rest = &cells->rest;
    bool quoted = false;
    size_t size = 0;

    if (!cells->separator) {
        if (!ta_span_word(rest, NULL, cell))
            return false;
    } else {
        if (!rest->size)
            return false;
        for (; size < rest->size &&
               (quoted || rest->at[size] != cells->separator);
             size++)
            quoted ^= rest->at[size] == '"';
        *cell = (struct ta_span){rest->at, size};
        size += size < rest->size;
        *rest = (struct ta_span){rest->at + size, rest->size - size};
    }
    *cell = strip(*cell, '"');
    return true;
}

bool ta_cells_line(struct ta_lines *lines, struct ta_cells *cells)
{
    struct ta_span line;

    while (ta_reader_line(lines, "%", &line)) {
        *cells = ta_cells_of(line);
        if (cells->rest.size)
            return true;
    }
    return false;
}

bool ta_cell_is_number(struct ta_span cell)
{
    bool digits = false;

    for (size_t i = 0; i < cell.size; i++) {
        if (isdigit((unsigned char)cell.at[i]))
            digits = true;
        else if (!strchr(digits ? "+-.,eEdD " : "+-.", cell.at[i]))
            return false;
    }
    return digits;
}

bool ta_cell_count(struct ta_span cell, uint64_t *count)
{
    double value;

    if (ta_span_u64(cell, count))
        return true;
    if (!ta_span_double(cell, &value) || value < 0 || value > 0x1p53 ||
        value != floor(value))
        return false;
    *count = (uint64_t)value;
    return true;
}

/* Could mark be parting thousands, as in 1,234 or 12.345.678? */
static bool could_group(struct ta_span cell, char mark)
{
    const char *at = memchr(cell.at, mark, cell.size);
    size_t before = at ? (size_t)(at - cell.at) : 0;
    uint64_t group;

    return before >= 1 && before <= 3 && *cell.at != '0' &&
           cell.size >= before + 4 &&
           ta_span_u64((struct ta_span){at + 1, 3}, &group) &&
           (cell.size == before + 4 || at[4] == '.' || at[4] == ',');
}

int ta_cell_amount(struct ta_reader *reader, const struct ta_cells *cells,
                   struct ta_span cell, uint64_t *bytes, struct ta_error *err)
{
    char text[64];

    if (!cell.size)
        return TA_FAIL_AT(&reader->lines, err,
                          "a cell is empty; write 0 for no traffic");
    if (cell.size > 4 && (could_group(cell, ',') ||
                          (cells->separator == ';' && could_group(cell, '.'))))
        return TA_FAIL_AT(&reader->lines, err,
                          "'%.*s' may have decimals or thousands; save the "
                          "numbers without either",
                          TA_SPAN_ARGS(cell));
    if (!has(cell, '.'))
        reader->has_whole |= *cell.at != '0';
    else if (could_group(cell, '.'))
        reader->grouped_line = reader->lines.number;
    else
        reader->has_decimals = true;
    if (cell.size <= sizeof(text) && has(cell, ',')) {
        memcpy(text, cell.at, cell.size);
        *(char *)memchr(text, ',', cell.size) = '.';
        cell.at = text;
    }
    return ta_reader_amount(reader, cell, bytes, err);
}

bool ta_cells_are_title(struct ta_cells cells)
{
    struct ta_span cell;
    int balance = 0;

    for (unsigned i = 0; i < 64 && ta_cells_next(&cells, &cell); i++)
        balance += (ta_cell_is_number(cell) ? 1 : -1) * (i ? 2 : 3);
    return balance < 0;
}

bool ta_cells_skip_titles(struct ta_lines *lines)
{
    struct ta_lines ahead = *lines;
    struct ta_cells cells;

    for (unsigned i = 0;
         i <= TA_MAX_TITLE_LINES && ta_cells_line(&ahead, &cells); i++) {
        if (!ta_cells_are_title(cells))
            return true;
        *lines = ahead;
    }
    return false;
}
