#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/limits.h"
#include "lib/base/random.h"
#include "lib/text/yaml.h"
#include "tests/unit/runner.h"

START_TEST(yaml_keeps_lines_and_copies_aliases)
{
    struct ta_yaml *root = ta_yaml_parse(
        ta_span_of("---\nA: &x [1, {b: Yes}]\n\nc: *x\nd: ~\ne: '~'\n---\n"),
        "f", NULL);
    const struct ta_yaml *copy = ta_yaml_get(root, "C");
    struct ta_error err;
    uint32_t number = 0;
    bool yes = false;

    ck_assert_uint_eq(copy->line, 4);
    ta_yaml_bool(ta_yaml_get(&copy->items[1], "b"), &yes, NULL);
    ck_assert(yes);
    ck_assert_ptr_null(ta_yaml_get(root, "d"));
    ck_assert_str_eq(ta_yaml_get(root, "e")->text, "~");
    ck_assert_int_eq(ta_yaml_u32(&root->items[0].items[0], 2, 9, &number, &err),
                     -1);
    ck_assert_str_eq(err.message,
                     "f:2: A: expected a whole number from 2 to 9, not '1'");
    ta_yaml_destroy(root);
}
END_TEST

static void assert_bad_yaml(const char *text, enum ta_code code,
                            const char *message)
{
    struct ta_error err;

    ck_assert_ptr_null(ta_yaml_parse(ta_span_of(text), "f", &err));
    ck_assert_msg(strstr(err.message, message), "%s", err.message);
    ck_assert_int_eq(err.code, code);
}

START_TEST(bad_yaml_gets_its_line_and_cause)
{
    struct ta_buffer text = {0};

    assert_bad_yaml("a:\n\tb: 1", TA_EINPUT, "f:2: not valid YAML: indent");
    assert_bad_yaml("a: 1\na: 2", TA_EINPUT, "f:2: the key 'a' is given twice");
    assert_bad_yaml("a: &x [*x]", TA_EINPUT, "f:1: the alias *x has no");
    assert_bad_yaml("a: 1\n---\nb: 2", TA_EINPUT, "f:3: a second YAML");
    assert_bad_yaml("a: \"\\0\"", TA_EINPUT, "f:1: a value holds a NUL");
    ta_buffer_puts(&text, "- &a0 [x]\n");
    for (int i = 1; i < 30; i++)
        ta_buffer_printf(&text, "- &a%d [*a%d, *a%d]\n", i, i - 1, i - 1);
    assert_bad_yaml(text.data, TA_ELIMIT, "aliases copy more than the limit");
    ta_buffer_truncate(&text, 0);
    ta_buffer_puts(&text, "- &a0 [x]\n");
    for (int i = 1; i < TA_MAX_YAML_DEPTH; i++)
        ta_buffer_printf(&text, "- &a%d [*a%d]\n", i, i - 1);
    assert_bad_yaml(text.data, TA_ELIMIT, "f:32: nested deeper");
    ta_buffer_truncate(&text, 0);
    memset(ta_buffer_extend(&text, 5000), '[', 5000);
    assert_bad_yaml(text.data, TA_ELIMIT, "f:1: nested deeper");
    ta_buffer_clear(&text);
}
END_TEST

START_TEST(what_is_written_as_yaml_reads_back)
{
    static const char *const strings[] = {
        "n1", "n[1-2]", "null", "", "a: b # c", "\"\\\n\t", "é\u2028", "*x"};
    static const double numbers[] = {0.1, 1.0 / 3, 1e-9, -2.5e300, 12};
    struct ta_buffer text = {0};

    for (size_t i = 0; i < TA_COUNT(strings); i++) {
        ta_buffer_puts(&text, "- [");
        ta_yaml_write_string(&text, strings[i]);
        ta_buffer_puts(&text, ", ");
        ta_yaml_write_double(&text, numbers[i % TA_COUNT(numbers)]);
        ta_buffer_puts(&text, "]\n");
    }
    struct ta_yaml *root = ta_yaml_parse(ta_span_of(text.data), "f", NULL);

    for (size_t i = 0; i < TA_COUNT(strings); i++) {
        double number = 0;

        ck_assert_pstr_eq(root->items[i].items[0].text, strings[i]);
        ta_yaml_double(&root->items[i].items[1], -1e308, 1e308, &number, NULL);
        ck_assert(number == numbers[i % TA_COUNT(numbers)]);
    }
    ta_yaml_destroy(root);
    ta_buffer_clear(&text);
}
END_TEST

TEST_CASE(yaml, yaml_keeps_lines_and_copies_aliases,
          bad_yaml_gets_its_line_and_cause, what_is_written_as_yaml_reads_back)
