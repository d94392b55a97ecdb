/* A pattern's YAML form: the options of the one-line form, as keys. */
#include <stdio.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/profile/formats/format.h"
#include "lib/profile/pattern.h"
#include "lib/profile/pinning.h"
#include "lib/text/yaml.h"

#define FORMAT 1
#define MAX_LINES 200 /* before the key "pattern" */

/* A scalar's text, or a list's items with `between` them. */
static int flatten(const struct ta_yaml *value, const char *between,
                   struct ta_buffer *text, struct ta_error *err)
{
    bool list = value->kind == TA_YAML_LIST;

    for (size_t i = 0; i < (list ? value->count : 1); i++) {
        const char *item = "";

        if (ta_yaml_string(list ? &value->items[i] : value, &item, err))
            return -1;
        ta_buffer_printf(text, "%s%s", i ? between : "", item);
    }
    return ta_buffer_check(text, err);
}

static int set_option(struct ta_pattern *pattern, const struct ta_yaml *value,
                      struct ta_error *err)
{
    struct ta_buffer text = {0};
    int status = flatten(value, "x", &text, err);

    if (!status && ta_pattern_set(pattern, ta_span_of(value->key),
                                  ta_span_of(text.data), err)) {
        ta_error_prefix(err, "%s:%u", value->file, value->line);
        status = -1;
    }
    ta_buffer_clear(&text);
    return status;
}

static bool is_option(const char *key)
{
    static const char *const others[] = {"format",      "pattern", "dims",
                                         "description", "checked", "pin"};

    for (size_t i = 0; i < TA_COUNT(others); i++)
        if (ta_span_is(ta_span_of(key), others[i]))
            return false;
    return true;
}

static int read_options(const struct ta_yaml *root, struct ta_pattern *pattern,
                        struct ta_error *err)
{
    const struct ta_yaml *rule = ta_yaml_get(root, "pattern");
    const struct ta_yaml *dims = ta_yaml_get(root, "dims");
    const char *name = "";
    uint32_t format;

    if (ta_yaml_u32(ta_yaml_get(root, "format"), FORMAT, FORMAT, &format,
                    err) ||
        ta_yaml_string(rule, &name, err))
        return -1;
    bool training = ta_span_is(ta_span_of(name), "training");

    if (!rule || (!dims && !training))
        return TA_FAIL_YAML(root, err,
                            "a pattern needs the keys 'pattern' and 'dims'");
    if (ta_pattern_init(pattern, ta_span_of(name), err)) {
        ta_yaml_blame(rule, err);
        return -1;
    }
    if (dims && set_option(pattern, dims, err))
        return -1;
    for (size_t i = 0; i < root->count; i++)
        if (is_option(root->items[i].key) &&
            set_option(pattern, &root->items[i], err))
            return -1;
    if (training && ta_training_check(&pattern->training, err)) {
        ta_yaml_blame(rule, err);
        return -1;
    }
    return 0;
}

static int read_notes(const struct ta_yaml *root, struct ta_profile *profile,
                      struct ta_error *err)
{
    const struct ta_yaml *pin = ta_yaml_get(root, "pin");
    const char *description = "pattern";
    const char *checked = "";
    struct ta_buffer list = {0};

    if (ta_yaml_string(ta_yaml_get(root, "description"), &description, err) ||
        ta_yaml_string(ta_yaml_get(root, "checked"), &checked, err))
        return -1;
    snprintf(profile->about.origin, sizeof(profile->about.origin), "%s%s%s",
             description, *checked ? " Checked: " : "", checked);
    int status = pin ? flatten(pin, ",", &list, err) : 0;

    if (pin && !status && ta_profile_pin(profile, list.data, err)) {
        ta_yaml_blame(pin, err);
        status = -1;
    }
    ta_buffer_clear(&list);
    return status;
}

static int read_yaml(struct ta_reader *reader, struct ta_error *err)
{
    struct ta_yaml *root =
        ta_yaml_parse(reader->lines.rest, reader->lines.name, err);
    struct ta_pattern pattern;

    if (root && !read_options(root, &pattern, err))
        reader->profile = ta_pattern_profile(&pattern, err);
    int status = reader->profile ? read_notes(root, reader->profile, err) : -1;

    ta_yaml_destroy(root);
    return status;
}

static bool recognise(struct ta_lines lines)
{
    struct ta_span line;
    struct ta_span key;

    for (unsigned i = 0; i < MAX_LINES && ta_reader_line(&lines, "#", &line);
         i++) {
        struct ta_span rest = line;

        if (ta_span_word(&rest, "{\"':", &key) && ta_span_is(key, "pattern") &&
            memchr(line.at, ':', line.size))
            return true;
    }
    return false;
}

const struct ta_profile_format ta_format_pattern_yaml = {"pattern", recognise,
                                                         read_yaml};
