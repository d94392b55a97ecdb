/* yaml.h - a YAML document as a small tree, and quoting for writers.
 *
 * Messages read "FILE:LINE: KEY: cause". Each getter accepts a NULL value, as
 * ta_yaml_get() gives for an absent key, and then succeeds and leaves its
 * result alone. So: check the keys, set the defaults, then call the getters. */
#ifndef TA_TEXT_YAML_H
#define TA_TEXT_YAML_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"
#include "lib/base/span.h"

enum ta_yaml_kind {
    TA_YAML_EMPTY, /* nothing, ~ or null */
    TA_YAML_SCALAR,
    TA_YAML_LIST,
    TA_YAML_MAP,
};

struct ta_yaml {
    enum ta_yaml_kind kind;
    uint32_t line; /* from 1; of the key, for a value in a map */
    const char *file;
    const char *key; /* an item of a list has the list's; NULL at the top */
    char *text;      /* scalars only */
    struct ta_yaml *items; /* of a list or a map, in the file's order */
    size_t count;
};

/* Parse one document of decoded text (see ta_text_decode). A file with no
 * document gives an empty value. Aliases are replaced by copies, and a repeated
 * key is an error. name is for messages, and is copied. */
struct ta_yaml *ta_yaml_parse(struct ta_span text, const char *name,
                              struct ta_error *err);
/* Accepts NULL. */
void ta_yaml_destroy(struct ta_yaml *root);

/* The value of a key, in any letter case. NULL if it is absent or empty, or if
 * map is NULL or not a map. */
const struct ta_yaml *ta_yaml_get(const struct ta_yaml *map, const char *key);

/* Check for a map that has a value for each required key, and no key that is in
 * neither list. Lists are words parted by blanks. A NULL optional allows any
 * key. */
int ta_yaml_keys(const struct ta_yaml *map, const char *required,
                 const char *optional, struct ta_error *err);

/* Check for a list or a map. Empty is one with no items. */
int ta_yaml_list(const struct ta_yaml *value, struct ta_error *err);
int ta_yaml_map(const struct ta_yaml *value, struct ta_error *err);

/* The result points into the tree. */
int ta_yaml_string(const struct ta_yaml *value, const char **result,
                   struct ta_error *err);
/* true, yes or on; false, no or off. */
int ta_yaml_bool(const struct ta_yaml *value, bool *result,
                 struct ta_error *err);
int ta_yaml_u64(const struct ta_yaml *value, uint64_t least, uint64_t most,
                uint64_t *result, struct ta_error *err);
int ta_yaml_u32(const struct ta_yaml *value, uint32_t least, uint32_t most,
                uint32_t *result, struct ta_error *err);
int ta_yaml_double(const struct ta_yaml *value, double least, double most,
                   double *result, struct ta_error *err);
/* The index of the value among words parted by blanks, in any letter case. */
int ta_yaml_choice(const struct ta_yaml *value, const char *words,
                   unsigned *result, struct ta_error *err);

/* Put "FILE:LINE: KEY" before the message that err holds. */
void ta_yaml_blame(const struct ta_yaml *value, struct ta_error *err);

/* For `return TA_FAIL_YAML(value, err, "cause")`. */
#define TA_FAIL_YAML(value, err, ...)                                          \
    (ta_error_set(err, TA_EINPUT, __VA_ARGS__), ta_yaml_blame(value, err), -1)

/* Append text as a string on one line, quoted unless it is safe both in a block
 * and between brackets. Bytes that are not UTF-8 become '?'. */
void ta_yaml_write_string(struct ta_buffer *out, const char *text);
/* Append a short decimal form of a finite value that reads back exactly. */
void ta_yaml_write_double(struct ta_buffer *out, double value);

#endif
