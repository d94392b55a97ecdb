#include "lib/profile/formats/format.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "lib/base/alloc.h"

/* Rounding to whole bytes may change this part of the traffic. Past that the
 * amounts are taken for proportions, and scaled until the largest has
 * SCALED_DIGITS digits. */
#define ROUNDING_ALLOWED 0.001
#define SCALED_DIGITS 9
/* In a row. Other tables of a report have a line or a few for each rank. */
#define MAX_LINES_OF_NUMBERS 100000

#define ROW(name) &ta_format_##name,
static const struct ta_profile_format *const formats[] = {
    TA_PROFILE_FORMATS(ROW)};

int ta_reader_failed(const struct ta_reader *reader, struct ta_error *err)
{
    ta_error_prefix(err, "%s:%zu", reader->lines.name, reader->lines.number);
    return -1;
}

bool ta_reader_line(struct ta_lines *lines, const char *comments,
                    struct ta_span *line)
{
    while (ta_lines_next(lines, line))
        if (line->size && !strchr(comments, *line->at))
            return true;
    return false;
}

bool ta_reader_phrase(struct ta_span *line, const char *phrase)
{
    struct ta_span rest = *line;

    for (; *phrase; phrase++) {
        if (*phrase == ' ')
            continue;
        rest = ta_span_trim(rest);
        if (!ta_span_starts(rest, (char[]){*phrase, '\0'}))
            return false;
        rest = (struct ta_span){rest.at + 1, rest.size - 1};
    }
    *line = rest;
    return true;
}

bool ta_reader_finds(struct ta_lines lines, bool (*is_mark)(struct ta_span))
{
    struct ta_span line;
    size_t numbers = 0;

    while (numbers < MAX_LINES_OF_NUMBERS && ta_reader_line(&lines, "", &line))
        if (isdigit((unsigned char)*line.at))
            numbers++;
        else if (is_mark(line))
            return true;
        else
            numbers = 0;
    return false;
}

int ta_reader_start(struct ta_reader *reader, uint64_t ranks, uint64_t expected,
                    struct ta_error *err)
{
    if (ranks == 0)
        return TA_FAIL_AT(&reader->lines, err, "there are no ranks");
    if (ranks > TA_MAX_RANKS || expected > TA_MAX_ENTRIES) {
        ta_error_set(err, TA_ELIMIT, "%" PRIu64 " %s; the limit is %d",
                     ranks > TA_MAX_RANKS ? ranks : expected,
                     ranks > TA_MAX_RANKS ? "ranks" : "entries",
                     ranks > TA_MAX_RANKS ? TA_MAX_RANKS : TA_MAX_ENTRIES);
        return ta_reader_failed(reader, err);
    }
    /* A header may promise more than the file can hold. */
    if (expected > reader->lines.rest.size / 2)
        expected = 0;
    reader->profile = ta_profile_create((uint32_t)ranks, err);
    if (!reader->profile ||
        ta_builder_init(&reader->builders[TA_KIND_POINT_TO_POINT],
                        (uint32_t)ranks, expected, err))
        return ta_reader_failed(reader, err);
    return 0;
}

int ta_reader_add(struct ta_reader *reader, enum ta_kind kind, uint64_t from,
                  uint64_t to, uint64_t bytes, uint64_t messages,
                  struct ta_error *err)
{
    struct ta_builder *builder = &reader->builders[kind];
    uint32_t ranks = reader->profile->ranks;

    if (from >= ranks || to >= ranks)
        return TA_FAIL_AT(&reader->lines, err,
                          "rank %" PRIu64 " is not among the ranks 0 to %u",
                          from >= ranks ? from : to, ranks - 1);
    if ((!builder->matrix && ta_builder_init(builder, ranks, 0, err)) ||
        ta_builder_add(builder, (uint32_t)from, (uint32_t)to, bytes, messages,
                       err))
        return ta_reader_failed(reader, err);
    return 0;
}

/* Fortran writes 1.5D+03. */
static bool read_real(struct ta_span word, double *value)
{
    char text[64];

    if (ta_span_double(word, value))
        return true;
    if (word.size > sizeof(text))
        return false;
    for (size_t i = 0; i < word.size; i++)
        text[i] = word.at[i] == 'D' || word.at[i] == 'd' ? 'e' : word.at[i];
    return ta_span_double((struct ta_span){text, word.size}, value);
}

int ta_reader_amount(struct ta_reader *reader, struct ta_span word,
                     uint64_t *bytes, struct ta_error *err)
{
    double value;

    if (reader->scale == 1 && ta_span_u64(word, bytes)) {
        value = (double)*bytes;
    } else if (!read_real(word, &value)) {
        return TA_FAIL_AT(&reader->lines, err, "'%.*s' is not a number",
                          TA_SPAN_ARGS(word));
    } else if (value < 0) {
        return TA_FAIL_AT(&reader->lines, err,
                          "%.*s is negative, so it is no amount of traffic",
                          TA_SPAN_ARGS(word));
    } else {
        value *= reader->scale;
        *bytes = value >= 0x1p63 ? UINT64_MAX
                                 : (uint64_t)fmax(round(value), value > 0);
        reader->rounding += fabs((double)*bytes - value);
    }
    reader->sum += value;
    reader->largest = value > reader->largest ? value : reader->largest;
    return 0;
}

static int finish(struct ta_reader *reader, struct ta_error *err)
{
    for (unsigned k = 0; k < TA_KINDS; k++) {
        if (!reader->builders[k].matrix)
            continue;
        reader->profile->kind[k].matrix =
            ta_builder_finish(&reader->builders[k], err);
        if (!reader->profile->kind[k].matrix)
            return -1;
    }
    return 0;
}

static struct ta_profile *read_as(const struct ta_profile_format *format,
                                  struct ta_reader *reader,
                                  struct ta_error *err)
{
    if (format->read(reader, err) || finish(reader, err)) {
        for (unsigned k = 0; k < TA_KINDS; k++)
            ta_builder_clear(&reader->builders[k]);
        ta_profile_destroy(reader->profile);
        return NULL;
    }
    struct ta_about *about = &reader->profile->about;

    if (!*about->origin)
        snprintf(about->origin, sizeof(about->origin), "%s",
                 reader->origin ? reader->origin : format->name);
    return reader->profile;
}

static struct ta_profile *read_scaled(const struct ta_profile_format *format,
                                      struct ta_lines lines,
                                      const char *columns,
                                      struct ta_warnings *warnings,
                                      struct ta_error *err)
{
    struct ta_reader reader = {
        .lines = lines, .warnings = warnings, .columns = columns, .scale = 1};
    struct ta_profile *profile = read_as(format, &reader, err);

    if (!profile || reader.rounding <= ROUNDING_ALLOWED * reader.sum)
        return profile;
    double digits = fmin(SCALED_DIGITS - ceil(log10(reader.largest)), 300);

    if (digits < 1)
        return profile;
    ta_profile_destroy(profile);
    ta_warn(warnings,
            "%s: the amounts are not whole bytes, so all were multiplied by "
            "1e%.0f to keep their proportions",
            lines.name, digits);
    reader = (struct ta_reader){
        .lines = lines, .columns = columns, .scale = pow(10, digits)};
    return read_as(format, &reader, err);
}

struct ta_profile *ta_format_read(const struct ta_buffer *text,
                                  const char *name,
                                  struct ta_warnings *warnings,
                                  struct ta_error *err)
{
    struct ta_lines lines = {.name = name, .rest = {text->data, text->size}};

    if (!ta_span_trim(lines.rest).size) {
        ta_error_set(err, TA_EINPUT, "%s: the file is empty", name);
        return NULL;
    }
    for (size_t i = 0; i < TA_COUNT(formats); i++)
        if (formats[i]->recognise(lines))
            return read_scaled(formats[i], lines, NULL, warnings, err);
    ta_error_set(err, TA_EINPUT,
                 "%s:1: not a profile; expected Matrix Market, Open MPI's "
                 "monitoring, a dense matrix, an edge list, a METIS or Scotch "
                 "graph, a log of decomposePar, a report of APS, or a pattern",
                 name);
    return NULL;
}

struct ta_profile *ta_format_read_columns(const struct ta_buffer *text,
                                          const char *name, const char *columns,
                                          struct ta_warnings *warnings,
                                          struct ta_error *err)
{
    struct ta_lines lines = {.name = name, .rest = {text->data, text->size}};

    return read_scaled(&ta_format_table, lines, columns, warnings, err);
}
