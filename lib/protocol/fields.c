#include "lib/protocol/fields.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/hash.h"

/* Fill in the length that precedes the bytes written since `start`. */
static void close_length(struct ta_buffer *out, size_t start)
{
    uint32_t size = htole32((uint32_t)(out->size - start));

    if (out->size - start > UINT32_MAX)
        out->failed = true;
    if (!out->failed)
        memcpy(out->data + start - sizeof(size), &size, sizeof(size));
}

static void put_text(struct ta_buffer *out, const char *text)
{
    ta_buffer_add(out, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void put_numbers(struct ta_buffer *out, const struct ta_numbers *list)
{
    if (BYTE_ORDER == LITTLE_ENDIAN)
        ta_buffer_add(out, list->at, list->count * sizeof(uint32_t));
    else
        for (uint32_t i = 0; i < list->count; i++)
            ta_wire_put_u32(out, list->at[i]);
}

static void put_value(struct ta_buffer *out, enum ta_field_kind kind,
                      const void *value)
{
    const struct ta_strings *strings;

    switch (kind) {
    case TA_FIELD_BOOL:
        ta_wire_put_u32(out, *(const bool *)value);
        break;
    case TA_FIELD_U32:
        ta_wire_put_u32(out, *(const uint32_t *)value);
        break;
    case TA_FIELD_U64:
        ta_wire_put_u64(out, *(const uint64_t *)value);
        break;
    case TA_FIELD_DOUBLE:
        ta_wire_put_double(out, *(const double *)value);
        break;
    case TA_FIELD_HASH:
        ta_buffer_add(out, value, TA_HASH_BYTES);
        break;
    case TA_FIELD_STRING:
    case TA_FIELD_LINE:
        put_text(out, *(const char *const *)value);
        break;
    case TA_FIELD_NUMBERS:
        put_numbers(out, value);
        break;
    case TA_FIELD_STRINGS:
    case TA_FIELD_LINES:
        strings = value;
        for (uint32_t i = 0; i < strings->count; i++)
            put_text(out, strings->at[i]);
        break;
    }
}

void ta_fields_encode(struct ta_buffer *out, enum ta_frame_type type,
                      const struct ta_schema *schema, const void *message)
{
    ta_frame_put_header(out, type, 0);
    size_t body = out->size;

    for (size_t i = 0; i < schema->count; i++) {
        const struct ta_field *field = &schema->fields[i];

        ta_wire_put_u32(out, field->tag);
        ta_wire_put_u32(out, 0);
        size_t start = out->size;

        put_value(out, field->kind, (const char *)message + field->offset);
        close_length(out, start);
    }
    close_length(out, body);
}

/* A message is read twice: with no base, to learn how much room it needs. */
struct arena {
    char *base;
    size_t used;
};

static void *reserve(struct arena *arena, size_t size)
{
    size_t start = arena->used;

    arena->used += (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    return arena->base ? arena->base + start : NULL;
}

static void take_numbers(struct ta_wire *in, struct arena *arena,
                         struct ta_numbers *list)
{
    size_t count = in->left / sizeof(uint32_t);
    const void *bytes = ta_wire_bytes(in, count * sizeof(uint32_t));
    uint32_t *items = reserve(arena, count * sizeof(uint32_t));

    if (!items)
        return;
    memcpy(items, bytes, count * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        items[i] = le32toh(items[i]);
    *list = (struct ta_numbers){items, (uint32_t)count};
}

/* Cut and clean the text as any message is. It never grows. */
static void make_line(char *text)
{
    struct ta_error line;

    ta_error_set(&line, TA_OK, "%s", text);
    memcpy(text, line.message, strlen(line.message) + 1);
}

/* Strings follow one another, each ended by a NUL. */
static struct ta_strings take_strings(struct ta_wire *in, struct arena *arena,
                                      bool plain)
{
    size_t size = in->left;
    const char *bytes = ta_wire_bytes(in, size);
    uint32_t count = 0;

    for (size_t i = 0; i < size; i++)
        count += bytes[i] == '\0';
    if (size && bytes[size - 1] != '\0')
        in->failed = true;
    const char **items = reserve(arena, count * sizeof(*items));
    char *text = reserve(arena, size);

    if (text)
        memcpy(text, bytes, size);
    for (uint32_t i = 0; text && i < count; i++) {
        char *item = text;

        text += strlen(text) + 1;
        if (plain)
            make_line(item);
        items[i] = item;
    }
    return (struct ta_strings){items, count};
}

static bool take_value(struct ta_wire in, enum ta_field_kind kind,
                       struct arena *arena, void *value)
{
    struct ta_strings one;

    switch (kind) {
    case TA_FIELD_BOOL:
        *(bool *)value = ta_wire_u32(&in) != 0;
        break;
    case TA_FIELD_U32:
        *(uint32_t *)value = ta_wire_u32(&in);
        break;
    case TA_FIELD_U64:
        *(uint64_t *)value = ta_wire_u64(&in);
        break;
    case TA_FIELD_DOUBLE:
        *(double *)value = ta_wire_double(&in);
        in.failed |= !isfinite(*(double *)value);
        break;
    case TA_FIELD_HASH:
        if (ta_wire_holds(&in, TA_HASH_BYTES, 1))
            memcpy(value, ta_wire_bytes(&in, TA_HASH_BYTES), TA_HASH_BYTES);
        break;
    case TA_FIELD_STRING:
    case TA_FIELD_LINE:
        one = take_strings(&in, arena, kind == TA_FIELD_LINE);
        in.failed |= one.count != 1;
        if (one.at && !in.failed)
            *(const char **)value = one.at[0];
        break;
    case TA_FIELD_NUMBERS:
        take_numbers(&in, arena, value);
        break;
    case TA_FIELD_STRINGS:
    case TA_FIELD_LINES:
        *(struct ta_strings *)value =
            take_strings(&in, arena, kind == TA_FIELD_LINES);
        break;
    }
    return !in.failed && in.left == 0;
}

static int take_fields(struct ta_wire in, const struct ta_schema *schema,
                       struct arena *arena, void *message, struct ta_error *err)
{
    const struct ta_field *field = schema->fields;
    const struct ta_field *end = field + schema->count;

    for (uint32_t last = 0; in.left;) {
        uint32_t tag = ta_wire_u32(&in);
        uint32_t size = ta_wire_u32(&in);
        const void *bytes = ta_wire_bytes(&in, size);

        if (in.failed)
            return TA_FAIL(err, TA_EINPUT, "the message is cut off");
        if (tag <= last)
            return TA_FAIL(err, TA_EINPUT, "field %u is out of order", tag);
        last = tag;
        while (field < end && field->tag < tag)
            field++;
        if (field < end && field->tag == tag &&
            !take_value(ta_wire_over(bytes, size), field->kind, arena,
                        (char *)message + field->offset))
            return TA_FAIL(err, TA_EINPUT, "field %u is malformed", tag);
    }
    return 0;
}

int ta_fields_decode(const void *body, size_t size,
                     const struct ta_schema *schema, void *message,
                     void **storage, struct ta_error *err)
{
    struct ta_wire in = ta_wire_over(body, size);
    struct arena arena = {0};

    *storage = NULL;
    for (size_t i = 0; i < schema->count; i++) {
        const struct ta_field *field = &schema->fields[i];

        if (field->kind == TA_FIELD_STRING || field->kind == TA_FIELD_LINE)
            *(const char **)((char *)message + field->offset) = "";
    }
    if (take_fields(in, schema, &arena, message, err))
        return -1;
    *storage = ta_alloc(arena.used, 1, err);
    if (!*storage)
        return -1;
    arena = (struct arena){.base = *storage};
    return take_fields(in, schema, &arena, message, err);
}
