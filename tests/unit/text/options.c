#include "tests/unit/runner.h"

#include <stdio.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/text/options.h"

static bool flag;
static const char *text;
static struct ta_option_list list;
static unsigned count;
static uint64_t number;
static double real;

static const struct ta_option options[] = {
    {"flag", NULL, "a flag", .flag = &flag, .letter = 'f'},
    {"text", "FILE",
     "a text whose help is so long that it has to go on for a second line",
     .text = &text, .letter = 't'},
    {"a-list-with-a-long-name", "ITEM", "a list", .list = &list},
    {"count", "N", "a count", .count = &count, .min = 1, .max = 9},
    {"number", "N", "a number", .number = &number},
    {"real", "X", "a real", .real = &real},
    {0},
};

static struct ta_usage usage = {.program = "try",
                                .operands = "[A [B]]",
                                .summary = "Try it.",
                                .options = options,
                                .max_operands = 2};
static char *argv[32];
static struct ta_error err;

static int parse(const char *line)
{
    static char words[256];
    char *rest = words;
    int argc = 0;

    snprintf(words, sizeof(words), "try %s", line);
    while (rest)
        argv[argc++] = strsep(&rest, " ");
    return ta_options_parse(&usage, argc, argv, &err);
}

START_TEST(options_and_operands_mix)
{
    ck_assert_int_eq(parse("a -f --count=9 -tx --number 18446744073709551615 - "
                           "--real 1e-3 --a-list-with-a-long-name k=1 "
                           "--a-list-with-a-long-name=l=2"),
                     2);
    ck_assert_str_eq(argv[0], "a");
    ck_assert_str_eq(argv[1], "-");
    ck_assert_ptr_null(argv[2]);
    ck_assert(flag && count == 9 && number == UINT64_MAX && real == 1e-3);
    ck_assert_str_eq(text, "x");
    ck_assert_uint_eq(list.count, 2);
    ck_assert_str_eq(list.values[1], "l=2");
}
END_TEST

START_TEST(another_programs_words_are_left_alone)
{
    ck_assert_int_eq(parse("-- --help -x"), 2);
    ck_assert_int_eq(parse("app --help"), TA_OPTIONS_HELP);
    usage.runs_command = true;
    ck_assert_int_eq(parse("-f app --help"), 2);
    ck_assert_str_eq(argv[1], "--help");
    usage.runs_command = false;
}
END_TEST

START_TEST(bad_usage_names_its_cause)
{
    static const char *const cases[][2] = {
        {"--fla", "unknown option '--fla'"},
        {"-x", "unknown option '-x'"},
        {"--flag=1", "--flag takes no value"},
        {"--text", "--text needs a value"},
        {"--text=", "--text needs a value"},
        {"--text --flag", "--text needs a value"},
        {"--count 0", "from 1 to 9, not '0'"},
        {"--count 10", "from 1 to 9, not '10'"},
        {"--count 2x", "not '2x'"},
        {"--number -1", "not '-1'"},
        {"--number 18446744073709551616", "must be a whole number"},
        {"--real nan", "not 'nan'"},
        {"--real 0,5", "not '0,5'"},
        {"--real -1", "at least 0"},
        {"a b c", "unexpected argument 'c'"},
    };

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        ck_assert_int_eq(parse(cases[i][0]), -1);
        ck_assert_msg(strstr(err.message, cases[i][1]), "%s", err.message);
    }
}
END_TEST

START_TEST(help_comes_from_the_table)
{
    struct ta_buffer help = {0};

    ta_options_help(&usage, &help);
    ck_assert_str_eq(
        help.data,
        "Usage: try [OPTION...] [A [B]]\nTry it.\n\nOptions:\n"
        "  -f, --flag                a flag\n"
        "  -t, --text FILE           a text whose help is so long that it has "
        "to go on\n"
        "                            for a second line\n"
        "      --a-list-with-a-long-name ITEM\n"
        "                            a list\n"
        "      --count N             a count\n"
        "      --number N            a number\n"
        "      --real X              a real\n"
        "  -h, --help                show this help\n");
    ta_buffer_clear(&help);
}
END_TEST

TEST_CASE(options, options_and_operands_mix,
          another_programs_words_are_left_alone, bad_usage_names_its_cause,
          help_comes_from_the_table)
