#include "lib/text/options.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "lib/base/buffer.h"
#include "lib/base/span.h"
#include "lib/text/number.h"

#define MAX_OPTIONS 128
#define OPERAND 1 /* as getopt_long() returns one */
#define HELP_COLUMN 28
#define HELP_WIDTH 79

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
        return ta_number_real(what, value, option->min, option->max,
                              option->real, err);
    if (option->number)
        return ta_number_whole(what, value, min, max, option->number, err);
    if (option->count) {
        if (ta_number_whole(what, value, min, max ? max : UINT_MAX, &number,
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

/* What getopt_long() returns for an option. */
static int code_of(const struct ta_option *options, int i)
{
    return options[i].letter ? options[i].letter : UCHAR_MAX + 1 + i;
}

static int take(const struct ta_option *options, int code, const char *word,
                struct ta_error *err)
{
    for (int i = 0; options && options[i].name; i++) {
        const struct ta_option *option = &options[i];

        /* getopt_long() would let a name be abbreviated. */
        if (code_of(options, i) != code ||
            (word[1] == '-' && strcspn(word + 2, "=") != strlen(option->name)))
            continue;
        if (option->flag && optarg)
            return TA_FAIL(err, TA_EINPUT, "--%s takes no value", option->name);
        if (option->flag)
            *option->flag = true;
        return option->flag ? 0 : store(option, optarg, err);
    }
    return TA_FAIL(err, TA_EINPUT, "unknown option '%.60s'", word);
}

int ta_options_parse(const struct ta_usage *usage, int argc, char **argv,
                     struct ta_error *err)
{
    const struct ta_option *options = usage->options;
    struct option names[MAX_OPTIONS + 1] = {0};
    char letters[3 * MAX_OPTIONS + 3] = "-:";
    int count = 0;
    int code;

    /* A flag may have a value here, so that take() can object to it. */
    for (int i = 0; i < MAX_OPTIONS && options && options[i].name; i++) {
        names[i] = (struct option){options[i].name,
                                   options[i].flag ? optional_argument
                                                   : required_argument,
                                   NULL, code_of(options, i)};
        if (options[i].letter)
            snprintf(strchr(letters, 0), 4, "%c:%s", options[i].letter,
                     options[i].flag ? ":" : "");
    }
    optind = 0;
    for (int at = 1;
         !(count && usage->runs_command) &&
         (code = getopt_long(argc, argv, letters, names, NULL)) != -1;
         at = optind) {
        /* A forgotten value must not swallow the next option. */
        if (code == ':' ||
            (optind == at + 2 && !strncmp(argv[at + 1], "--", 2)))
            optarg = NULL;
        if (code == OPERAND)
            argv[count++] = argv[at];
        else if (!strcmp(argv[at], "--help") || !strcmp(argv[at], "-h"))
            return TA_OPTIONS_HELP;
        else if (take(options, code == ':' ? optopt : code, argv[at], err))
            return -1;
    }
    while (optind < argc)
        argv[count++] = argv[optind++];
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
