/* cells.h - lines of numbers, as programs and spreadsheets write them. */
#ifndef TA_PROFILE_FORMATS_CELLS_H
#define TA_PROFILE_FORMATS_CELLS_H

#include "lib/profile/formats/format.h"

#define TA_CELL_COMMENTS "#%"
#define TA_MAX_TITLE_LINES 20

/* One line's cells, parted by semicolons, bars, commas or else blanks. */
struct ta_cells {
    struct ta_span rest;
    char separator;        /* 0 for blanks */
    unsigned empty_before; /* cells that rest leaves out */
    unsigned empty_after;
};

/* Leaves out a comment at the end, and empty cells at both ends. */
struct ta_cells ta_cells_of(struct ta_span line);
/* The same for a line in which # starts no comment. */
struct ta_cells ta_cells_with_marks(struct ta_span line);

/* Trimmed and unquoted. False when there is none left. */
bool ta_cells_next(struct ta_cells *cells, struct ta_span *cell);

/* Take the next line that has cells. */
bool ta_cells_line(struct ta_lines *lines, struct ta_cells *cells);

bool ta_cell_is_number(struct ta_span cell);

/* A whole number, also as 3.0 or 3e+00. */
bool ta_cell_count(struct ta_span cell, uint64_t *count);

/* As ta_reader_amount(), with a decimal comma where that is unambiguous. */
int ta_cell_amount(struct ta_reader *reader, const struct ta_cells *cells,
                   struct ta_span cell, uint64_t *bytes, struct ta_error *err);

/* Mostly words. A damaged line of numbers does not pass for a title. */
bool ta_cells_are_title(struct ta_cells cells);

/* Move lines up to the first line of numbers. False if there is none. */
bool ta_cells_skip_titles(struct ta_lines *lines);

#endif
