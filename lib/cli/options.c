#include "lib/cli/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "lib/base/text.h"

#define HELP_COLUMN 28
#define HELP_WIDTH 79

int ta_options_number(const char *what, const char *text, uint64_t min,
                      uint64_t max, uint64_t *value, struct ta_error *err)
{
    uint64_t number;

    if (!max)
        max = UINT64_MAX;
    if (!ta_span_u64(ta_span_of(text), &number) || number < min || number > max)
        return TA_FAIL(err, TA_EINPUT,
                       "%s must be a whole number from %" PRIu64 " to %" PRIu64
                       ", not '%.60s'",
                       what, min, max, text);
    *value = number;
    return 0;
}

int ta_options_real(const char *what, const char *text, double min, double max,
                    double *value, struct ta_error *err)
{
    double number;

    if (ta_span_double(ta_span_of(text), &number) && number >= min &&
        (max == 0 || number <= max)) {
        *value = number;
        return 0;
    }
    if (max == 0)
        return TA_FAIL(err, TA_EINPUT,
                       "%s must be a number of at least %g, not '%.60s'", what,
                       min, text);
    return TA_FAIL(err, TA_EINPUT,
                   "%s must be a number from %g to %g, not '%.60s'", what, min,
                   max, text);
}

static int store(const struct ta_option *option, const char *value,
                 struct ta_error *err)
{
    uint64_t min = (uint64_t)option->min;
    uint64_t max = (uint64_t)option->max;
    uint64_t number;
    char what[64];

    snprintf(what, sizeof(what), "--%s", option->name);
    if (!value || !*value)
        return TA_FAIL(err, TA_EINPUT, "%s needs a value", what);
    if (option->real)
        return ta_options_real(what, value, option->min, option->max,
                               option->real, err);
    if (option->number)
        return ta_options_number(what, value, min, max, option->number, err);
    if (option->count) {
        if (ta_options_number(what, value, min, max ? max : UINT_MAX, &number,
                              err))
            return -1;
        *option->count = (unsigned)number;
    } else if (option->list) {
        if (option->list->count == TA_MAX_OPTION_VALUES)
            return TA_FAIL(err, TA_EINPUT, "%s is given more than %d times",
                           what, TA_MAX_OPTION_VALUES);
        option->list->values[option->list->count++] = value;
    } else {
        *option->text = value;
    }
    return 0;
}

/* The option that word names, and the value that is joined to it, if any. */
static const struct ta_option *find(const struct ta_option *options,
                                    const char *word, const char **joined)
{
    bool is_long = word[1] == '-';
    const char *name = word + 2;
    size_t size = strcspn(name, "=");

    for (const struct ta_option *o = options; o && o->name; o++) {
        if (!is_long && o->letter == word[1]) {
            *joined = *name ? name : NULL;
            return o;
        }
        if (is_long && strlen(o->name) == size &&
            strncmp(o->name, name, size) == 0) {
            *joined = name[size] ? name + size + 1 : NULL;
            return o;
        }
    }
    return NULL;
}

/* Take the option at argv[*at], and its value if that is the next word. */
static int take_option(const struct ta_usage *usage, int argc, char **argv,
                       int *at, struct ta_error *err)
{
    const char *word = argv[*at];
    const char *value = NULL;
    const struct ta_option *option = find(usage->options, word, &value);

    if (!option)
        return TA_FAIL(err, TA_EINPUT, "unknown option '%.60s'", word);
    if (option->flag) {
        if (value)
            return TA_FAIL(err, TA_EINPUT, "--%s takes no value", option->name);
        *option->flag = true;
        return 0;
    }
    /* A forgotten value must not swallow the next option. */
    if (!value && *at + 1 < argc && strncmp(argv[*at + 1], "--", 2) != 0)
        value = argv[++*at];
    return store(option, value, err);
}

int ta_options_parse(const struct ta_usage *usage, int argc, char **argv,
                     struct ta_error *err)
{
    bool options_ended = false;
    int count = 0;

    for (int at = 1; at < argc; at++) {
        char *word = argv[at];

        if (options_ended || word[0] != '-' || word[1] == '\0') {
            argv[count++] = word;
            options_ended = options_ended || usage->runs_command;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            return TA_OPTIONS_HELP;
        } else if (take_option(usage, argc, argv, &at, err)) {
            return -1;
        }
    }
    argv[count] = NULL;
    if (count < usage->min_operands)
        return TA_FAIL(err, TA_EINPUT, "expected %s", usage->operands);
    if (count > usage->max_operands)
        return TA_FAIL(err, TA_EINPUT, "unexpected argument '%.60s'",
                       argv[usage->max_operands]);
    return count;
}

/* Fill lines from `column` on; further lines start at `indent`. */
static void put_wrapped(struct ta_buffer *out, const char *text, size_t column,
                        size_t indent)
{
    struct ta_span rest = ta_span_of(text);
    struct ta_span word;

    while (ta_span_word(&rest, NULL, &word)) {
        if (column > indent && column + 1 + word.size > HELP_WIDTH) {
            ta_buffer_puts(out, "\n");
            column = 0;
        }
        size_t blanks = column < indent ? indent - column : column > 0;

        ta_buffer_printf(out, "%*s%.*s", (int)blanks, "", (int)word.size,
                         word.at);
        column += blanks + word.size;
    }
    ta_buffer_puts(out, "\n");
}

static void put_option(struct ta_buffer *out, const struct ta_option *option)
{
    size_t start = out->size;

    if (option->letter)
        ta_buffer_printf(out, "  -%c, --%s", option->letter, option->name);
    else
        ta_buffer_printf(out, "      --%s", option->name);
    if (option->value)
        ta_buffer_printf(out, " %s", option->value);
    size_t column = out->size - start;

    if (column + 2 > HELP_COLUMN) {
        ta_buffer_puts(out, "\n");
        column = 0;
    }
    put_wrapped(out, option->help, column, HELP_COLUMN);
}

void ta_options_help(const struct ta_usage *usage, struct ta_buffer *out)
{
    static const struct ta_option help = {
        .name = "help", .help = "show this help", .letter = 'h'};

    ta_buffer_printf(out, "Usage: %s%s%s%s\n", usage->program,
                     usage->options ? " [OPTION...]" : "",
                     usage->operands ? " " : "",
                     usage->operands ? usage->operands : "");
    put_wrapped(out, usage->summary, 0, 0);
    ta_buffer_puts(out, "\nOptions:\n");
    for (const struct ta_option *o = usage->options; o && o->name; o++)
        put_option(out, o);
    put_option(out, &help);
    if (usage->notes)
        ta_buffer_printf(out, "\n%s", usage->notes);
}
