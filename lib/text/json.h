/* json.h - build, print and parse JSON. */
#ifndef TA_TEXT_JSON_H
#define TA_TEXT_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"

#define TA_JSON_MAX_DEPTH 16

struct ta_json_value;

/* A document being built, checked once at the end. Start from all zeros. */
struct ta_json {
    struct ta_json_value *root;
    struct ta_json_value *open[TA_JSON_MAX_DEPTH];
    unsigned depth;
    bool failed;
};

/* Each adds a value to the innermost open object or array. key is NULL in an
 * array and for the root. Keys keep their order. */
void ta_json_open_object(struct ta_json *json, const char *key);
void ta_json_open_array(struct ta_json *json, const char *key);
void ta_json_close(struct ta_json *json);
/* NULL gives null. Bytes that are not UTF-8 become U+FFFD, in keys too. */
void ta_json_put_string(struct ta_json *json, const char *key,
                        const char *text);
/* Exact below 2^63. */
void ta_json_put_u64(struct ta_json *json, const char *key, uint64_t value);
/* A whole value is an integer; one that is not finite is null. */
void ta_json_put_double(struct ta_json *json, const char *key, double value);
void ta_json_put_bool(struct ta_json *json, const char *key, bool value);

/* The length of the UTF-8 character at text, or 0 if there is none. */
size_t ta_json_character_size(const char *text);

enum ta_json_style {
    TA_JSON_INDENTED,
    TA_JSON_ONE_LINE
};

/* Append the document and a newline to out, closing what is still open. This
 * clears json, whether it succeeds or not. */
int ta_json_print(struct ta_json *json, enum ta_json_style style,
                  struct ta_buffer *out, struct ta_error *err);

/* Give up on a document. */
void ta_json_clear(struct ta_json *json);

/* A repeated key is an error. name is for messages. */
struct ta_json_value *ta_json_parse(const char *text, size_t size,
                                    const char *name, struct ta_error *err);
/* For a parsed root. Accepts NULL. */
void ta_json_destroy(struct ta_json_value *root);

/* These borrow from the root. Given NULL or a value of another type, they
 * return NULL, 0 or false, so calls can be chained. */
const struct ta_json_value *ta_json_member(const struct ta_json_value *object,
                                           const char *key);
const struct ta_json_value *ta_json_item(const struct ta_json_value *array,
                                         size_t index);
bool ta_json_is_array(const struct ta_json_value *value);
size_t ta_json_length(const struct ta_json_value *array);
const char *ta_json_string(const struct ta_json_value *value);
bool ta_json_is_true(const struct ta_json_value *value);
bool ta_json_u64(const struct ta_json_value *value, uint64_t *number);
bool ta_json_double(const struct ta_json_value *value, double *number);

#endif
