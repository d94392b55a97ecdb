#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/file.h"
#include "lib/base/names.h"
#include "lib/replay/timings.h"
#include "lib/text/text.h"

/* Bounds within which no statistic overflows. */
#define SHORTEST_S 1e-12
#define LARGEST 1e30
#define MAX_COLUMNS 256
#define FIELD_BYTES 128

static bool is_time(double seconds)
{
    return seconds >= SHORTEST_S && seconds <= LARGEST;
}

static bool is_metric(double value)
{
    return value >= 0 && value <= LARGEST;
}

static int read_placement(const struct ta_json_value *item,
                          struct ta_timings *timings, struct ta_error *err)
{
    const char *name = ta_json_string(ta_json_member(item, "name"));
    const struct ta_json_value *rounds = ta_json_member(item, "seconds");
    const struct ta_json_value *metrics = ta_json_member(item, "metrics");

    if (!name || ta_json_length(rounds) == 0)
        return TA_FAIL(err, TA_EINPUT, "needs a name and a list of seconds");

    struct ta_timed *timed = ta_timings_add(timings, name, err);

    if (!timed)
        return -1;
    for (size_t i = 0; i < ta_json_length(rounds); i++) {
        double seconds;

        if (!ta_json_double(ta_json_item(rounds, i), &seconds) ||
            !is_time(seconds))
            return TA_FAIL(err, TA_EINPUT, "round %zu is not a time above 0",
                           i + 1);
        if (ta_timed_add_round(timed, seconds, err))
            return -1;
    }
    for (enum ta_metric m = 0; m < TA_METRICS; m++) {
        const char *key = ta_metric_info(m)->key;
        const struct ta_json_value *value = ta_json_member(metrics, key);

        timed->measured[m] = value != NULL;
        if (value && !(ta_json_double(value, &timed->metrics[m]) &&
                       is_metric(timed->metrics[m])))
            return TA_FAIL(err, TA_EINPUT, "%s is not a number from 0 up", key);
    }
    return 0;
}

static int read_document(const struct ta_json_value *root,
                         struct ta_timings *timings, struct ta_error *err)
{
    const char *format = ta_json_string(ta_json_member(root, "format"));
    const char *profile = ta_json_string(ta_json_member(root, "profile"));
    const struct ta_json_value *list = ta_json_member(root, "placements");
    uint64_t version = 0;

    if (!format || !ta_span_is(ta_span_of(format), TA_TIMINGS_FORMAT))
        return TA_FAIL(err, TA_EINPUT,
                       "this JSON is not from topoaware replay");
    if (!ta_json_u64(ta_json_member(root, "version"), &version) ||
        version != TA_TIMINGS_VERSION)
        return TA_FAIL(
            err, TA_EINPUT,
            "its version is not the number %d, which this release reads",
            TA_TIMINGS_VERSION);
    snprintf(timings->profile, sizeof(timings->profile), "%s",
             profile ? profile : "");
    ta_json_u64(ta_json_member(root, "ranks"), &timings->ranks);
    ta_json_u64(ta_json_member(root, "nodes"), &timings->nodes);
    ta_json_double(ta_json_member(root, "scale"), &timings->scale);
    ta_json_double(ta_json_member(root, "level"), &timings->level);
    for (size_t i = 0; i < ta_json_length(list); i++) {
        if (read_placement(ta_json_item(list, i), timings, err)) {
            ta_error_prefix(err, "placement %zu", i + 1);
            return -1;
        }
    }
    return 0;
}

static int read_json(struct ta_span text, const char *name,
                     struct ta_timings *timings, struct ta_error *err)
{
    struct ta_json_value *root = ta_json_parse(text.at, text.size, name, err);
    int status = root ? read_document(root, timings, err) : -1;

    if (root && status)
        ta_error_prefix(err, "%s", name);
    ta_json_destroy(root);
    return status;
}

/* A column holds a metric, or one of these. */
enum {
    SECONDS = TA_METRICS,
    PLACEMENT,
    IGNORED
};

struct sheet {
    struct ta_lines lines;
    char separator; /* ' ' stands for any run of blanks */
    bool decimal_commas;
    size_t columns;
    unsigned role[MAX_COLUMNS];
    struct ta_names *seen; /* each placement's name and metrics */
};

/* Take the next field off a line, without its quotes. rest->at becomes NULL
 * after the last. A long field is cut. */
static bool next_field(struct ta_span *rest, char separator,
                       char field[FIELD_BYTES], struct ta_span *trimmed)
{
    bool quoted = false;
    size_t size = 0;
    size_t i = 0;

    if (!rest->at)
        return false;
    if (separator == ' ')
        *rest = ta_span_trim(*rest);
    for (; i < rest->size && (quoted || rest->at[i] != separator); i++) {
        bool doubled = quoted && i + 1 < rest->size && rest->at[i] == '"' &&
                       rest->at[i + 1] == '"';

        if (rest->at[i] == '"' && !doubled)
            quoted = !quoted;
        else if (size < FIELD_BYTES - 1)
            field[size++] = rest->at[i];
        i += doubled;
    }
    *rest = i < rest->size
                ? (struct ta_span){rest->at + i + 1, rest->size - i - 1}
                : (struct ta_span){0};
    *trimmed = ta_span_trim((struct ta_span){field, size});
    memmove(field, trimmed->at, trimmed->size);
    field[trimmed->size] = '\0';
    trimmed->at = field;
    return true;
}

static unsigned role_of(char *field)
{
    struct ta_span title = ta_span_of(field);
    enum ta_metric metric;

    for (char *gap = field; (gap = strpbrk(gap, " -"));)
        *gap = '_';

    if (ta_span_is(title, "seconds"))
        return SECONDS;
    if (ta_span_is(title, "placement"))
        return PLACEMENT;
    return ta_metric_parse(title.at, &metric, NULL) ? IGNORED : metric;
}

/* Is this the line of titles: "seconds", and another that we know? */
static bool read_titles(struct sheet *sheet, struct ta_span line)
{
    for (const char *separator = ",;\t| "; *separator; separator++) {
        struct ta_span rest = line;
        struct ta_span title;
        char field[FIELD_BYTES];
        bool timed = false;
        bool described = false;

        sheet->separator = *separator;
        sheet->columns = 0;
        while (sheet->columns < MAX_COLUMNS &&
               next_field(&rest, *separator, field, &title)) {
            unsigned role = role_of(field);

            sheet->role[sheet->columns++] = role;
            timed |= role == SECONDS;
            described |= role != SECONDS && role != IGNORED;
        }
        if (timed && described && !rest.at)
            return true;
    }
    return false;
}

static int check_titles(const struct sheet *sheet, struct ta_error *err)
{
    for (size_t i = 0; i < sheet->columns; i++)
        for (size_t j = 0; j < i; j++)
            if (sheet->role[i] == sheet->role[j] && sheet->role[i] != IGNORED)
                return TA_FAIL_AT(&sheet->lines, err,
                                  "columns %zu and %zu hold the same thing",
                                  j + 1, i + 1);
    return 0;
}

/* Where spreadsheets part fields with semicolons, a comma may be the point. */
static bool has_decimal_commas(const struct sheet *sheet)
{
    struct ta_span rows = sheet->lines.rest;

    for (size_t i = 1; sheet->separator == ';' && i + 1 < rows.size; i++)
        if (rows.at[i] == ',' && isdigit((unsigned char)rows.at[i - 1]) &&
            isdigit((unsigned char)rows.at[i + 1]))
            return true;
    return false;
}

static bool is_summary(struct ta_span label)
{
    static const char *const words[] = {"total",    "totals", "grand total",
                                        "subtotal", "sum",    "average",
                                        "avg",      "mean",   "median"};

    label.size -= label.size && label.at[label.size - 1] == ':';
    for (size_t i = 0; i < TA_COUNT(words); i++)
        if (ta_span_is(label, words[i]))
            return true;
    return false;
}

static int read_number(const struct sheet *sheet, unsigned role, char *field,
                       double *value, struct ta_error *err)
{
    char *comma = sheet->decimal_commas ? strchr(field, ',') : NULL;

    if (sheet->decimal_commas && strchr(field, '.'))
        return TA_FAIL_AT(&sheet->lines, err,
                          "'%.60s' has a point, though the file has decimal "
                          "commas; save it without thousands separators",
                          field);
    if (comma)
        *comma = '.';
    if (ta_span_double(ta_span_of(field), value) &&
        (role == SECONDS ? is_time(*value) : is_metric(*value)))
        return 0;
    return TA_FAIL_AT(&sheet->lines, err, "%s is '%.60s', not a number %s",
                      role == SECONDS ? "seconds" : ta_metric_info(role)->key,
                      field, role == SECONDS ? "above 0" : "from 0 up");
}

/* Rows that agree in name and metrics are rounds of one placement. */
static int add_row(struct sheet *sheet, const struct ta_timed *row,
                   double seconds, struct ta_timings *timings,
                   struct ta_error *err)
{
    struct ta_buffer key = {0};
    uint32_t number;

    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        ta_buffer_printf(&key, "%a ", row->metrics[m]);
    ta_buffer_puts(&key, row->name);

    int status = ta_buffer_check(&key, err) ||
                 ta_names_add(sheet->seen, key.data, key.size, &number, err);

    ta_buffer_clear(&key);
    if (status)
        return -1;
    if (number == timings->count) {
        char unnamed[32];

        snprintf(unnamed, sizeof(unnamed), "run %u", number + 1);

        struct ta_timed *timed =
            ta_timings_add(timings, *row->name ? row->name : unnamed, err);

        if (!timed) {
            ta_error_prefix(err, "%s", sheet->lines.name);
            return -1;
        }
        memcpy(timed->metrics, row->metrics, sizeof(row->metrics));
        memcpy(timed->measured, row->measured, sizeof(row->measured));
    }
    return ta_timed_add_round(&timings->placements[number], seconds, err);
}

static int read_row(struct sheet *sheet, struct ta_span line,
                    struct ta_timings *timings, struct ta_error *err)
{
    struct ta_timed row = {0};
    struct ta_span text = {0};
    char field[FIELD_BYTES];
    bool first = true; /* no field has held anything yet */
    double seconds = 0;

    for (size_t i = 0; i < sheet->columns; i++) {
        unsigned role = sheet->role[i];

        if (!next_field(&line, sheet->separator, field, &text) &&
            role != IGNORED)
            return TA_FAIL_AT(&sheet->lines, err,
                              "the line ends before column %zu", i + 1);
        if ((first || role == PLACEMENT) && is_summary(text))
            return TA_FAIL_AT(&sheet->lines, err,
                              "the row '%s' is not a run; remove it", field);
        first &= text.size == 0;
        if (role == PLACEMENT)
            snprintf(row.name, sizeof(row.name), "%s", field);
        else if (role != IGNORED &&
                 read_number(sheet, role, field,
                             role == SECONDS ? &seconds : &row.metrics[role],
                             err))
            return -1;
        if (role < TA_METRICS)
            row.measured[role] = true;
    }
    while (next_field(&line, sheet->separator, field, &text))
        if (text.size)
            return TA_FAIL_AT(&sheet->lines, err,
                              "more fields than the %zu titles",
                              sheet->columns);
    return add_row(sheet, &row, seconds, timings, err);
}

static bool is_blank_or_comment(struct ta_span line)
{
    struct ta_span word;

    return ta_span_starts(line, "#") || !ta_span_word(&line, ",;|\"`", &word);
}

/* Go past the line of titles, and return it. */
static struct ta_span find_titles(struct sheet *sheet)
{
    struct ta_lines after_comment = {0};
    struct ta_span comment = {0};
    struct ta_span line;
    bool in_heading = true;

    while (ta_lines_next(&sheet->lines, &line)) {
        if (!is_blank_or_comment(line)) {
            if (read_titles(sheet, line))
                return line;
            in_heading = false;
        } else if (in_heading && ta_span_starts(line, "#")) {
            line = ta_span_trim((struct ta_span){line.at + 1, line.size - 1});
            if (read_titles(sheet, line)) {
                comment = line;
                after_comment = sheet->lines;
            }
        }
    }
    /* NumPy and gnuplot keep the titles in a comment above the rows. */
    if (comment.at) {
        read_titles(sheet, comment);
        sheet->lines = after_comment;
    }
    return comment;
}

static int read_csv(struct ta_span text, const char *name,
                    struct ta_timings *timings, struct ta_error *err)
{
    struct sheet sheet = {.lines = {.name = name, .rest = text}};
    struct ta_span titles = find_titles(&sheet);
    struct ta_span line;

    if (!titles.at)
        return TA_FAIL(err, TA_EINPUT,
                       "%s: neither replay's JSON, nor CSV with a column "
                       "'seconds' beside 'placement' or a metric",
                       name);
    sheet.decimal_commas = has_decimal_commas(&sheet);
    sheet.seen = ta_names_create(err);

    int status = sheet.seen ? check_titles(&sheet, err) : -1;

    /* Files joined end to end repeat their titles. */
    while (!status && ta_lines_next(&sheet.lines, &line))
        if (!is_blank_or_comment(line) &&
            (line.size != titles.size ||
             memcmp(line.at, titles.at, line.size) != 0))
            status = read_row(&sheet, line, timings, err);
    ta_names_destroy(sheet.seen);
    return status;
}

int ta_timings_parse(struct ta_buffer *bytes, const char *name,
                     struct ta_timings *timings, struct ta_error *err)
{
    if (ta_text_decode(bytes, name, TA_MAX_TIMINGS_BYTES, err))
        return -1;

    struct ta_span text = {bytes->data, bytes->size};
    int status = ta_span_starts(ta_span_trim(text), "{")
                     ? read_json(text, name, timings, err)
                     : read_csv(text, name, timings, err);

    if (!status && timings->count == 0)
        status = TA_FAIL(err, TA_EINPUT, "%s: it holds no times", name);
    if (status)
        ta_timings_clear(timings);
    return status;
}

int ta_timings_load(const char *path, struct ta_timings *timings,
                    struct ta_error *err)
{
    struct ta_buffer bytes = {0};
    int status = ta_file_read(path, TA_MAX_TIMINGS_BYTES, &bytes, err) ||
                 ta_timings_parse(&bytes, path, timings, err);

    ta_buffer_clear(&bytes);
    return -status;
}
