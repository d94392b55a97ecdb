/* heading.h - what stands above a table's numbers: titles, comments, a count
 * of ranks, and the header, which may itself be a comment. */
#ifndef TA_PROFILE_FORMATS_HEADING_H
#define TA_PROFILE_FORMATS_HEADING_H

#include "lib/profile/formats/cells.h"
#include "lib/profile/formats/columns.h"

#define TA_COLUMNS_ADVICE                                                      \
    "name the columns in order, as in 'topoaware profile add NAME FILE "       \
    "--columns from,to,-,bytes'"

struct ta_heading {
    struct ta_lines body;  /* the next line with cells is the first row */
    uint64_t stated_ranks; /* by a line of its own, or 0 */
    struct ta_cells last_title;
    double unit_bytes; /* as a title or a comment gives it, or 0 */

    bool named; /* columns are those of an edge list */
    struct ta_columns columns;
    /* Else, a line may be a header that was not understood. */
    bool doubtful;
    bool names_amounts; /* that line does */
    bool names_edges;   /* it names several things, as no matrix's would */
    struct ta_error doubt;
};

/* Does the text have a row, after not too many titles? */
bool ta_heading_ends(struct ta_lines lines);

/* The reader's own columns, if it has any, stand for the header. */
int ta_heading_read(const struct ta_reader *reader, struct ta_heading *heading,
                    struct ta_error *err);

#endif
