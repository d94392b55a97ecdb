/* The part of yaml.h that checks, reads and writes single values. */
#include "lib/text/yaml.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "lib/text/json.h"

#define NO_WORD UINT_MAX
#define BOOLEANS "false true no yes off on"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static unsigned index_among(const char *words, const char *text)
{
    struct ta_span rest = ta_span_of(words);
    struct ta_span word;

    for (unsigned i = 0; ta_span_word(&rest, NULL, &word); i++)
        if (ta_span_is(word, text))
            return i;
    return NO_WORD;
}

void ta_yaml_blame(const struct ta_yaml *value, struct ta_error *err)
{
    ta_error_prefix(err, "%s:%u%s%.60s", value->file, value->line,
                    value->key ? ": " : "", value->key ? value->key : "");
}

static int expected(const struct ta_yaml *value, const char *what,
                    struct ta_error *err)
{
    if (value->kind == TA_YAML_SCALAR)
        return TA_FAIL_YAML(value, err, "expected %s, not '%.60s'", what,
                            value->text);
    return TA_FAIL_YAML(value, err, "expected %s, not %s", what,
                        value->kind == TA_YAML_LIST  ? "a list"
                        : value->kind == TA_YAML_MAP ? "keys and values"
                                                     : "an empty value");
}

static const struct ta_yaml *find(const struct ta_yaml *map, struct ta_span key)
{
    for (size_t i = 0; map && map->kind == TA_YAML_MAP && i < map->count; i++)
        if (ta_span_is(key, map->items[i].key))
            return &map->items[i];
    return NULL;
}

const struct ta_yaml *ta_yaml_get(const struct ta_yaml *map, const char *key)
{
    const struct ta_yaml *value = find(map, ta_span_of(key));

    return value && value->kind != TA_YAML_EMPTY ? value : NULL;
}

int ta_yaml_list(const struct ta_yaml *value, struct ta_error *err)
{
    if (!value || value->kind == TA_YAML_LIST || value->kind == TA_YAML_EMPTY)
        return 0;
    return expected(value, "a list", err);
}

int ta_yaml_map(const struct ta_yaml *value, struct ta_error *err)
{
    if (!value || value->kind == TA_YAML_MAP || value->kind == TA_YAML_EMPTY)
        return 0;
    return expected(value, "keys and values, as in 'key: value'", err);
}

int ta_yaml_keys(const struct ta_yaml *map, const char *required,
                 const char *optional, struct ta_error *err)
{
    struct ta_span rest = ta_span_of(required);
    struct ta_span key;

    if (!map)
        return 0;
    if (ta_yaml_map(map, err))
        return -1;
    for (size_t i = 0; optional && i < map->count; i++) {
        const struct ta_yaml *item = &map->items[i];

        if (index_among(required, item->key) == NO_WORD &&
            index_among(optional, item->key) == NO_WORD)
            return TA_FAIL_YAML(
                item, err, "unknown key; expected one of: %s%s%s", required,
                *required && *optional ? " " : "", optional);
        if (find(map, ta_span_of(item->key)) != item)
            return TA_FAIL_YAML(item, err, "the key is given twice");
    }
    while (ta_span_word(&rest, NULL, &key)) {
        const struct ta_yaml *item = find(map, key);

        if (!item)
            return TA_FAIL_YAML(map, err, "the key '%.*s' is missing",
                                TA_SPAN_ARGS(key));
        if (item->kind == TA_YAML_EMPTY)
            return TA_FAIL_YAML(item, err, "the value is missing");
    }
    return 0;
}

int ta_yaml_string(const struct ta_yaml *value, const char **result,
                   struct ta_error *err)
{
    if (!value)
        return 0;
    if (value->kind != TA_YAML_SCALAR)
        return expected(value, "text", err);
    *result = value->text;
    return 0;
}

static const char *text_of(const struct ta_yaml *value)
{
    return value->text ? value->text : "";
}

int ta_yaml_bool(const struct ta_yaml *value, bool *result,
                 struct ta_error *err)
{
    if (!value)
        return 0;
    unsigned index = index_among(BOOLEANS, text_of(value));

    if (index == NO_WORD)
        return expected(value, "true or false", err);
    *result = index % 2;
    return 0;
}

int ta_yaml_u64(const struct ta_yaml *value, uint64_t least, uint64_t most,
                uint64_t *result, struct ta_error *err)
{
    char what[80];
    uint64_t number;

    if (!value)
        return 0;
    if (ta_span_u64(ta_span_of(text_of(value)), &number) && number >= least &&
        number <= most) {
        *result = number;
        return 0;
    }
    snprintf(what, sizeof(what), "a whole number from %" PRIu64 " to %" PRIu64,
             least, most);
    return expected(value, what, err);
}

int ta_yaml_u32(const struct ta_yaml *value, uint32_t least, uint32_t most,
                uint32_t *result, struct ta_error *err)
{
    uint64_t number = 0;

    if (ta_yaml_u64(value, least, most, &number, err))
        return -1;
    if (value)
        *result = (uint32_t)number;
    return 0;
}

int ta_yaml_double(const struct ta_yaml *value, double least, double most,
                   double *result, struct ta_error *err)
{
    char what[80];
    double number;

    if (!value)
        return 0;
    if (ta_span_double(ta_span_of(text_of(value)), &number) &&
        number >= least && number <= most) {
        *result = number;
        return 0;
    }
    snprintf(what, sizeof(what), "a number from %g to %g", least, most);
    return expected(value, what, err);
}

int ta_yaml_choice(const struct ta_yaml *value, const char *words,
                   unsigned *result, struct ta_error *err)
{
    char what[256];

    if (!value)
        return 0;
    unsigned index = index_among(words, text_of(value));

    if (index != NO_WORD) {
        *result = index;
        return 0;
    }
    snprintf(what, sizeof(what), "one of (%s)", words);
    return expected(value, what, err);
}

void ta_yaml_write_string(struct ta_buffer *out, const char *text)
{
    if (strspn(text, LETTERS "/") > 0 &&
        !text[strspn(text, LETTERS "0123456789_-./")] &&
        index_among(BOOLEANS " y n null", text) == NO_WORD) {
        ta_buffer_puts(out, text);
        return;
    }
    ta_buffer_puts(out, "\"");
    while (*text) {
        size_t size = ta_json_character_size(text);
        uint32_t code = *text & (0xffU >> size);

        for (size_t i = 1; i < size; i++)
            code = code << 6 | (text[i] & 0x3f);
        if (size == 0)
            ta_buffer_puts(out, "?");
        else if (code == '"' || code == '\\')
            ta_buffer_printf(out, "\\%c", *text);
        else if (code < ' ' || (code >= 0x7f && code <= 0xa0) ||
                 code == 0x2028 || code == 0x2029 ||
                 (code >= 0xfeff && code <= 0xffff))
            ta_buffer_printf(out, "\\u%04x", code);
        else
            ta_buffer_add(out, text, size);
        text += size ? size : 1;
    }
    ta_buffer_puts(out, "\"");
}

/* With a decimal point in any locale, and one before any exponent, without
 * which YAML 1.1 readers see a string. */
static void format_double(char *text, size_t size, double value, int digits)
{
    char raw[48];

    snprintf(raw, sizeof(raw), "%.*g", digits, value);
    size_t whole = strspn(raw, "-0123456789");
    const char *rest = raw + whole + strcspn(raw + whole, "0123456789e");

    snprintf(text, size, "%.*s%s%s", (int)whole, raw,
             *rest == 'e' ? ".0"
             : *rest      ? "."
                          : "",
             rest);
}

void ta_yaml_write_double(struct ta_buffer *out, double value)
{
    char text[128];
    double back = 0;

    for (int digits = 15; digits <= 17; digits++) {
        format_double(text, sizeof(text), value, digits);
        if (ta_span_double(ta_span_of(text), &back) && back == value)
            break;
    }
    ta_buffer_puts(out, text);
}
