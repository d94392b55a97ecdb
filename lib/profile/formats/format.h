/* format.h - the text formats of profiles, and what their readers share. */
#ifndef TA_PROFILE_FORMATS_FORMAT_H
#define TA_PROFILE_FORMATS_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/span.h"
#include "lib/profile/profile.h"

/* Read text from ta_text_decode() in the format that its content shows.
 * A pattern is left unexpanded. */
struct ta_profile *ta_format_read(const struct ta_buffer *text,
                                  const char *name,
                                  struct ta_warnings *warnings,
                                  struct ta_error *err);

/* Read it as an edge list. columns, such as "-,from,to,bytes", stands for any
 * header that the text has. */
struct ta_profile *ta_format_read_columns(const struct ta_buffer *text,
                                          const char *name, const char *columns,
                                          struct ta_warnings *warnings,
                                          struct ta_error *err);

struct ta_reader {
    struct ta_lines lines; /* a NUL follows the text */
    struct ta_warnings *warnings;
    const char *columns; /* as the user named them, or NULL */
    struct ta_profile *profile;
    const char *origin; /* if more exact than the format's name */
    struct ta_builder builders[TA_KINDS];
    /* Amounts are multiplied by scale, and then rounded. */
    double scale;
    double largest;
    double sum;
    double rounding; /* the sum of what that changed */
    /* How a table's amounts other than 0 are written. */
    size_t grouped_line; /* the last with one such as 1.200, or 0 */
    bool has_whole;
    bool has_decimals; /* that cannot be thousands */
};

struct ta_profile_format {
    const char *name;
    bool (*recognise)(struct ta_lines lines);
    /* Calls ta_reader_start() and ta_reader_add(), or sets profile. */
    int (*read)(struct ta_reader *reader, struct ta_error *err);
};

/* A row for each format, whose file defines ta_format_NAME. Those with a mark
 * of their own come before those that are bare numbers. */
#define TA_PROFILE_FORMATS(X)                                                  \
    X(pattern)                                                                 \
    X(market)                                                                  \
    X(monitoring)                                                              \
    X(access_order)                                                            \
    X(pattern_yaml)                                                            \
    X(openfoam)                                                                \
    X(aps)                                                                     \
    X(scotch)                                                                  \
    X(metis)                                                                   \
    X(table)

#define TA_DECLARE(name) extern const struct ta_profile_format ta_format_##name;
TA_PROFILE_FORMATS(TA_DECLARE)
#undef TA_DECLARE

/* Each of these names the reader's file and line when it fails. */

/* expected is the likely number of entries, or 0. */
int ta_reader_start(struct ta_reader *reader, uint64_t ranks, uint64_t expected,
                    struct ta_error *err);

/* Ranks count from 0. */
int ta_reader_add(struct ta_reader *reader, enum ta_kind kind, uint64_t from,
                  uint64_t to, uint64_t bytes, uint64_t messages,
                  struct ta_error *err);

/* Whole bytes from a number in any notation. Above 0 stays above 0. */
int ta_reader_amount(struct ta_reader *reader, struct ta_span word,
                     uint64_t *bytes, struct ta_error *err);

/* For `return ta_reader_failed(...)`, when err lacks the file and line. */
int ta_reader_failed(const struct ta_reader *reader, struct ta_error *err);

/* Take the next line that is neither empty nor starts with one of the
 * characters in comments. */
bool ta_reader_line(struct ta_lines *lines, const char *comments,
                    struct ta_span *line);

/* Take phrase off the start of line, if it is there. Letter case and blanks do
 * not count. */
bool ta_reader_phrase(struct ta_span *line, const char *phrase);

/* For a report that may follow other output: is any line a mark of it? The
 * search ends at what is plainly a large table of numbers. */
bool ta_reader_finds(struct ta_lines lines, bool (*is_mark)(struct ta_span));

#endif
