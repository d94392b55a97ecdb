/* The part of yaml.h that builds the tree, from libyaml's events. */
#include "lib/text/yaml.h"

#include <stdlib.h>
#include <string.h>

#include <yaml.h>

#include "lib/base/alloc.h"
#include "lib/base/limits.h"
#include "lib/base/names.h"

/* The root owns the file's name, and a map owns its items' keys. */
struct document {
    struct ta_yaml root;
    char name[];
};

struct reader {
    yaml_parser_t parser;
    yaml_event_t event; /* the one last taken */
    struct ta_span text;
    const char *name;
    size_t values;
    size_t alias_bytes;
    struct ta_names *anchor_names;
    struct ta_yaml *anchors; /* a copy of each anchored value */
    size_t anchor_count;
    size_t anchor_capacity;
    struct ta_error *err;
};

static void clear_value(struct ta_yaml *value)
{
    for (size_t i = 0; i < value->count; i++) {
        if (value->kind == TA_YAML_MAP)
            free((void *)value->items[i].key);
        clear_value(&value->items[i]);
    }
    free(value->items);
    free(value->text);
}

void ta_yaml_destroy(struct ta_yaml *root)
{
    if (root)
        clear_value(root);
    free(root);
}

#define FAIL_HERE(reader, code, ...)                                           \
    (ta_error_set((reader)->err, code, __VA_ARGS__),                           \
     ta_error_prefix((reader)->err, "%s:%zu", (reader)->name,                  \
                     (reader)->event.start_mark.line + 1),                     \
     -1)

static int syntax_error(const struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    size_t line = parser->problem_mark.line + 1;

    if (parser->error == YAML_MEMORY_ERROR)
        return TA_FAIL(reader->err, TA_ENOMEM, "%s: no memory to read it",
                       reader->name);
    if (parser->error == YAML_READER_ERROR) {
        line = 1;
        for (size_t i = 0; i < parser->problem_offset && i < reader->text.size;
             i++)
            line += reader->text.at[i] == '\n';
    }
    bool at_tab = parser->error == YAML_SCANNER_ERROR &&
                  parser->buffer.pointer < parser->buffer.last &&
                  *parser->buffer.pointer == '\t';

    if (at_tab || !parser->context)
        return TA_FAIL(
            reader->err, TA_EINPUT, "%s:%zu: not valid YAML: %s", reader->name,
            line, at_tab ? "indent with spaces, not tabs" : parser->problem);
    return TA_FAIL(reader->err, TA_EINPUT,
                   "%s:%zu: not valid YAML: %s %s from line %zu", reader->name,
                   line, parser->problem, parser->context,
                   parser->context_mark.line + 1);
}

static int advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event)
               ? 0
               : syntax_error(reader);
}

static int check_depth(struct reader *reader, unsigned depth)
{
    if (depth < TA_MAX_YAML_DEPTH)
        return 0;
    return FAIL_HERE(reader, TA_ELIMIT, "nested deeper than the limit of %d",
                     TA_MAX_YAML_DEPTH);
}

/* Memory for a copy, charged to the allowance for aliases. */
static void *alias_memory(struct reader *reader, const void *source,
                          size_t bytes)
{
    reader->alias_bytes += bytes;
    if (reader->alias_bytes > TA_MAX_YAML_ALIAS_BYTES) {
        (void)FAIL_HERE(reader, TA_ELIMIT,
                        "aliases copy more than the limit of %d bytes",
                        TA_MAX_YAML_ALIAS_BYTES);
        return NULL;
    }
    return source ? ta_copy(source, bytes, 1, reader->err)
                  : ta_alloc(bytes, 1, reader->err);
}

/* `to` has its key and line already. */
static int copy_value(struct reader *reader, const struct ta_yaml *from,
                      struct ta_yaml *to, unsigned depth)
{
    to->kind = from->kind;
    to->file = reader->name;
    if (from->text) {
        to->text = alias_memory(reader, from->text, strlen(from->text) + 1);
        return to->text ? 0 : -1;
    }
    if (from->count == 0)
        return 0;
    if (check_depth(reader, depth))
        return -1;
    to->items = alias_memory(reader, NULL, from->count * sizeof(*to->items));
    if (!to->items)
        return -1;
    while (to->count < from->count) {
        const struct ta_yaml *source = &from->items[to->count];
        struct ta_yaml *item = &to->items[to->count++];

        item->line = source->line;
        item->key = to->key;
        if (to->kind == TA_YAML_MAP) {
            item->key =
                alias_memory(reader, source->key, strlen(source->key) + 1);
            if (!item->key)
                return -1;
        }
        if (copy_value(reader, source, item, depth + 1))
            return -1;
    }
    return 0;
}

static int keep_anchor(struct reader *reader, uint32_t anchor,
                       const struct ta_yaml *value)
{
    clear_value(&reader->anchors[anchor]);
    reader->anchors[anchor] = (struct ta_yaml){0};
    return copy_value(reader, value, &reader->anchors[anchor], 0);
}

/* The number of the event's anchor, or TA_NO_NAME if it has none. */
static int number_anchor(struct reader *reader, uint32_t *anchor)
{
    const yaml_event_t *event = &reader->event;
    const char *name = (const char *)(event->type == YAML_SCALAR_EVENT
                                          ? event->data.scalar.anchor
                                      : event->type == YAML_MAPPING_START_EVENT
                                          ? event->data.mapping_start.anchor
                                          : event->data.sequence_start.anchor);

    *anchor = TA_NO_NAME;
    if (!name)
        return 0;
    if (ta_grow(&reader->anchors, &reader->anchor_capacity,
                reader->anchor_count + 1, sizeof(*reader->anchors),
                reader->err) ||
        ta_names_add(reader->anchor_names, name, strlen(name), anchor,
                     reader->err))
        return -1;
    if (*anchor == reader->anchor_count)
        reader->anchors[reader->anchor_count++] = (struct ta_yaml){0};
    return 0;
}

static int read_alias(struct reader *reader, struct ta_yaml *value,
                      unsigned depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    uint32_t anchor = ta_names_find(reader->anchor_names, name, strlen(name));

    if (anchor == TA_NO_NAME || !reader->anchors[anchor].file)
        return FAIL_HERE(reader, TA_EINPUT,
                         "the alias *%.60s has no finished anchor before it",
                         name);
    return copy_value(reader, &reader->anchors[anchor], value, depth);
}

static char *copy_scalar(struct reader *reader)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    size_t size = reader->event.data.scalar.length;

    if (strlen(text) == size)
        return ta_copy(text, size + 1, 1, reader->err);
    (void)FAIL_HERE(reader, TA_EINPUT, "a value holds a NUL character");
    return NULL;
}

static int read_scalar(struct reader *reader, struct ta_yaml *value)
{
    struct ta_span text = {(const char *)reader->event.data.scalar.value,
                           reader->event.data.scalar.length};

    if (reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
        (!text.size || ta_span_is(text, "~") || ta_span_is(text, "null")))
        return 0;
    value->kind = TA_YAML_SCALAR;
    value->text = copy_scalar(reader);
    return value->text ? 0 : -1;
}

static int read_key(struct reader *reader, struct ta_names *keys,
                    struct ta_yaml *item)
{
    uint32_t known = ta_names_count(keys);
    uint32_t number;

    if (reader->event.type != YAML_SCALAR_EVENT)
        return FAIL_HERE(reader, TA_EINPUT, "a key must be a plain word");
    item->key = copy_scalar(reader);
    if (!item->key ||
        ta_names_add(keys, item->key, strlen(item->key), &number, reader->err))
        return -1;
    if (number < known)
        return FAIL_HERE(reader, TA_EINPUT, "the key '%.60s' is given twice",
                         item->key);
    return advance(reader);
}

static int read_value(struct reader *reader, struct ta_yaml *value,
                      unsigned depth);

/* keys is NULL for a list. */
static int read_items(struct reader *reader, struct ta_yaml *value,
                      struct ta_names *keys, unsigned depth)
{
    size_t capacity = 0;

    while (!advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT ||
            reader->event.type == YAML_SEQUENCE_END_EVENT)
            return 0;
        if (ta_grow(&value->items, &capacity, value->count + 1,
                    sizeof(*value->items), reader->err))
            return -1;
        struct ta_yaml *item = &value->items[value->count++];

        *item = (struct ta_yaml){
            .line = (uint32_t)reader->event.start_mark.line + 1,
            .key = keys ? NULL : value->key};
        if ((keys && read_key(reader, keys, item)) ||
            read_value(reader, item, depth + 1))
            return -1;
    }
    return -1;
}

static int read_collection(struct reader *reader, struct ta_yaml *value,
                           unsigned depth)
{
    struct ta_names *keys = NULL;

    if (check_depth(reader, depth))
        return -1;
    value->kind = TA_YAML_LIST;
    if (reader->event.type == YAML_MAPPING_START_EVENT) {
        value->kind = TA_YAML_MAP;
        keys = ta_names_create(reader->err);
        if (!keys)
            return -1;
    }
    int status = read_items(reader, value, keys, depth);

    ta_names_destroy(keys);
    return status;
}

/* Read the value that the current event starts. */
static int read_value(struct reader *reader, struct ta_yaml *value,
                      unsigned depth)
{
    uint32_t anchor;

    value->file = reader->name;
    if (++reader->values > TA_MAX_YAML_VALUES)
        return FAIL_HERE(reader, TA_ELIMIT, "more than the limit of %d values",
                         TA_MAX_YAML_VALUES);
    if (reader->event.type == YAML_ALIAS_EVENT)
        return read_alias(reader, value, depth);
    if (number_anchor(reader, &anchor) ||
        (reader->event.type == YAML_SCALAR_EVENT
             ? read_scalar(reader, value)
             : read_collection(reader, value, depth)))
        return -1;
    return anchor == TA_NO_NAME ? 0 : keep_anchor(reader, anchor, value);
}

/* Empty documents, as a stray "---" makes, are passed over. */
static int read_stream(struct reader *reader, struct ta_yaml *root)
{
    while (!advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return 0;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (advance(reader))
            return -1;
        if (reader->event.type == YAML_SCALAR_EVENT &&
            reader->event.data.scalar.length == 0)
            continue;
        if (root->kind != TA_YAML_EMPTY)
            return FAIL_HERE(reader, TA_EINPUT,
                             "a second YAML document; expected one");
        root->line = (uint32_t)reader->event.start_mark.line + 1;
        if (read_value(reader, root, 0))
            return -1;
    }
    return -1;
}

struct ta_yaml *ta_yaml_parse(struct ta_span text, const char *name,
                              struct ta_error *err)
{
    size_t name_bytes = strlen(name) + 1;
    struct document *document =
        ta_alloc(1, sizeof(*document) + name_bytes, err);
    struct reader reader = {.text = text, .err = err};
    int status = -1;

    if (!document)
        return NULL;
    reader.name = memcpy(document->name, name, name_bytes);
    document->root = (struct ta_yaml){.line = 1, .file = reader.name};
    reader.anchor_names = ta_names_create(err);
    if (reader.anchor_names && yaml_parser_initialize(&reader.parser)) {
        yaml_parser_set_input_string(
            &reader.parser, (const unsigned char *)(text.at ? text.at : ""),
            text.size);
        status = read_stream(&reader, &document->root);
        yaml_event_delete(&reader.event);
        yaml_parser_delete(&reader.parser);
    } else {
        ta_error_set(err, TA_ENOMEM, "%s: no memory to read it", name);
    }
    for (size_t i = 0; i < reader.anchor_count; i++)
        clear_value(&reader.anchors[i]);
    free(reader.anchors);
    ta_names_destroy(reader.anchor_names);
    if (!status)
        return &document->root;
    ta_yaml_destroy(&document->root);
    return NULL;
}
