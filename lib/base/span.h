/* span.h - pieces of text: lines, words and numbers. */
#ifndef TA_BASE_SPAN_H
#define TA_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"

/* A piece of someone else's text, with no NUL of its own. */
struct ta_span {
    const char *at;
    size_t size;
};

/* For "%.*s" in a message; long text is cut. */
#define TA_SPAN_ARGS(s) (int)((s).size < 60 ? (s).size : 60), (s).at

struct ta_span ta_span_of(const char *text);
struct ta_span ta_span_trim(struct ta_span span);
/* These two ignore letter case. */
bool ta_span_is(struct ta_span span, const char *word);
bool ta_span_starts(struct ta_span span, const char *prefix);

/* Take the next word off rest. Any run of blanks or of the characters in
 * separators parts two words. False when there is none. */
bool ta_span_word(struct ta_span *rest, const char *separators,
                  struct ta_span *word);

/* The whole span must be the number. u64 takes decimal digits only; double
 * takes what is finite, with a decimal point in any locale. */
bool ta_span_u64(struct ta_span span, uint64_t *value);
bool ta_span_double(struct ta_span span, double *value);

/* Start as {.name = "file name", .rest = text}. */
struct ta_lines {
    const char *name;
    struct ta_span rest;
    size_t number; /* of the line last taken, from 1 */
};

/* Take the next line, trimmed; it may be empty. False at the end. */
bool ta_lines_next(struct ta_lines *lines, struct ta_span *line);

/* For `return TA_FAIL_AT(lines, err, ...)`: "NAME:LINE: cause". */
#define TA_FAIL_AT(lines, err, ...)                                            \
    (ta_error_set(err, TA_EINPUT, __VA_ARGS__),                                \
     ta_error_prefix(err, "%s:%zu", (lines)->name, (lines)->number), -1)

#endif
