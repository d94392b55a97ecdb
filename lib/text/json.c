/* The one module that includes jansson. A ta_json_value is its json_t. */
#include "lib/text/json.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

/* Every decimal of this many digits survives a double, so 0.1 prints as 0.1. */
#define REAL_DIGITS 15

static json_t *unwrap(const struct ta_json_value *value)
{
    return (json_t *)value;
}

static struct ta_json_value *wrap(json_t *value)
{
    return (struct ta_json_value *)value;
}

size_t ta_json_character_size(const char *text)
{
    for (size_t size = 1; size <= 4 && text[size - 1]; size++) {
        json_t *string = json_stringn(text, size);

        json_decref(string);
        if (string)
            return size;
    }
    return 0;
}

static json_t *make_string(const char *text)
{
    struct ta_buffer mended = {0};
    json_t *string = json_string(text);

    if (string)
        return string;
    while (*text) {
        size_t size = ta_json_character_size(text);

        if (size)
            ta_buffer_add(&mended, text, size);
        else
            ta_buffer_puts(&mended, "\xef\xbf\xbd");
        text += size ? size : 1;
    }
    if (ta_buffer_check(&mended, NULL) == 0)
        string = json_string(mended.data);
    ta_buffer_clear(&mended);
    return string;
}

/* Takes over value, which is NULL if it could not be made. */
static void put(struct ta_json *json, const char *key, json_t *value)
{
    json_t *parent = json->depth ? unwrap(json->open[json->depth - 1]) : NULL;

    if (json->failed || !value || (!parent && json->root)) {
        json->failed = true;
        json_decref(value);
    } else if (!parent) {
        json->root = wrap(value);
    } else if (json_is_array(parent)) {
        json->failed = json_array_append_new(parent, value) != 0;
    } else {
        json_t *name = key ? make_string(key) : NULL;

        json->failed =
            json_object_set_new(parent, json_string_value(name), value) != 0;
        json_decref(name);
    }
}

static void open_container(struct ta_json *json, const char *key, json_t *value)
{
    if (json->depth == TA_JSON_MAX_DEPTH)
        json->failed = true;
    put(json, key, value);
    if (!json->failed)
        json->open[json->depth++] = wrap(value);
}

void ta_json_open_object(struct ta_json *json, const char *key)
{
    open_container(json, key, json_object());
}

void ta_json_open_array(struct ta_json *json, const char *key)
{
    open_container(json, key, json_array());
}

void ta_json_close(struct ta_json *json)
{
    if (json->depth)
        json->depth--;
}

void ta_json_put_string(struct ta_json *json, const char *key, const char *text)
{
    put(json, key, text ? make_string(text) : json_null());
}

void ta_json_put_u64(struct ta_json *json, const char *key, uint64_t value)
{
    put(json, key,
        value <= INT64_MAX ? json_integer((json_int_t)value)
                           : json_real((double)value));
}

void ta_json_put_double(struct ta_json *json, const char *key, double value)
{
    if (!isfinite(value))
        put(json, key, json_null());
    else if (fabs(value) < 0x1p63 && value == floor(value))
        put(json, key, json_integer((json_int_t)value));
    else
        put(json, key, json_real(value));
}

void ta_json_put_bool(struct ta_json *json, const char *key, bool value)
{
    put(json, key, json_boolean(value));
}

static int append(const char *bytes, size_t size, void *out)
{
    ta_buffer_add(out, bytes, size);
    return 0;
}

int ta_json_print(struct ta_json *json, enum ta_json_style style,
                  struct ta_buffer *out, struct ta_error *err)
{
    size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(REAL_DIGITS) |
                   (style == TA_JSON_ONE_LINE ? JSON_COMPACT : JSON_INDENT(2));
    bool failed = json->failed ||
                  json_dump_callback(unwrap(json->root), append, out, flags);

    ta_json_clear(json);
    if (failed)
        return TA_FAIL(err, TA_ENOMEM, "cannot build the JSON document");
    ta_buffer_puts(out, "\n");
    return ta_buffer_check(out, err);
}

void ta_json_clear(struct ta_json *json)
{
    ta_json_destroy(json->root);
    *json = (struct ta_json){0};
}

struct ta_json_value *ta_json_parse(const char *text, size_t size,
                                    const char *name, struct ta_error *err)
{
    json_error_t cause;
    json_t *root = json_loadb(text, size, JSON_REJECT_DUPLICATES, &cause);

    if (root)
        return wrap(root);
    if (json_error_code(&cause) == json_error_out_of_memory || !*cause.text)
        ta_error_set(err, TA_ENOMEM, "%s: no memory for its JSON", name);
    else
        ta_error_set(err, TA_EINPUT, "%s:%d: bad JSON: %s", name, cause.line,
                     cause.text);
    return NULL;
}

void ta_json_destroy(struct ta_json_value *root)
{
    json_decref(unwrap(root));
}

const struct ta_json_value *ta_json_member(const struct ta_json_value *object,
                                           const char *key)
{
    return wrap(json_object_get(unwrap(object), key));
}

const struct ta_json_value *ta_json_item(const struct ta_json_value *array,
                                         size_t index)
{
    return wrap(json_array_get(unwrap(array), index));
}

bool ta_json_is_array(const struct ta_json_value *value)
{
    return json_is_array(unwrap(value));
}

size_t ta_json_length(const struct ta_json_value *array)
{
    return json_array_size(unwrap(array));
}

const char *ta_json_string(const struct ta_json_value *value)
{
    return json_string_value(unwrap(value));
}

bool ta_json_is_true(const struct ta_json_value *value)
{
    return json_is_true(unwrap(value));
}

bool ta_json_u64(const struct ta_json_value *value, uint64_t *number)
{
    const json_t *json = unwrap(value);
    double real = json_number_value(json);

    if (!json_is_number(json) || real < 0)
        return false;
    if (json_is_integer(json))
        *number = (uint64_t)json_integer_value(json);
    else if (real == floor(real) && real <= 0x1p53)
        *number = (uint64_t)real; /* some programs write 3 as 3.0 */
    else
        return false;
    return true;
}

bool ta_json_double(const struct ta_json_value *value, double *number)
{
    if (!json_is_number(unwrap(value)))
        return false;
    *number = json_number_value(unwrap(value));
    return true;
}
