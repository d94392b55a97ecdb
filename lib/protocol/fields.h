/* fields.h - tagged fields: the one codec behind every message. A table says
 * where each field lives in a structure. Readers skip tags that they do not
 * know, and a missing field is zero or empty. */
#ifndef TA_PROTOCOL_FIELDS_H
#define TA_PROTOCOL_FIELDS_H

#include <stddef.h>
#include <stdint.h>

#include "lib/protocol/frame.h"

struct ta_numbers {
    const uint32_t *at;
    uint32_t count;
};

struct ta_strings {
    const char *const *at;
    uint32_t count;
};

enum ta_field_kind {
    TA_FIELD_BOOL,
    TA_FIELD_U32,
    TA_FIELD_U64,
    TA_FIELD_DOUBLE,  /* finite */
    TA_FIELD_HASH,    /* struct ta_hash */
    TA_FIELD_STRING,  /* NULL is written as "", and never read */
    TA_FIELD_LINE,    /* a string, read as ta_error_set() would leave it */
    TA_FIELD_NUMBERS, /* struct ta_numbers */
    TA_FIELD_STRINGS, /* struct ta_strings */
    TA_FIELD_LINES,   /* the same, each read as a line */
};

struct ta_field {
    uint32_t tag; /* never reused for another meaning */
    enum ta_field_kind kind;
    size_t offset;
};

/* Fields are in ascending order of tag, here and on the wire. */
struct ta_schema {
    const struct ta_field *fields;
    size_t count;
};

/* Append a whole frame that holds the message's fields. */
void ta_fields_encode(struct ta_buffer *out, enum ta_frame_type type,
                      const struct ta_schema *schema, const void *message);

/* Fill a zeroed message from a frame's body. Its strings and lists live in
 * *storage, which the caller frees; after a failure that is NULL. */
int ta_fields_decode(const void *body, size_t size,
                     const struct ta_schema *schema, void *message,
                     void **storage, struct ta_error *err);

#endif
