/* Hostlists, counts and YAML. */
#include "tests/unit/machine/helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/text/yaml.h"

START_TEST(hostlists_expand_as_in_slurm)
{
    /* The text, its names, and the text that is written for them. */
    static const char *const cases[][3] = {
        {"n[008-10]", "n008 n009 n010 ", "n[008-010]"},
        {"n[8-10]", "n8 n9 n10 ", "n[8-10]"},
        {"n08,n8", "n08 n8 ", "n[08,8]"},
        {"n[3,1,3]", "n3 n1 n3 ", "n[3,1,3]"},
        {" a\tb,,c\n", "a b c ", "a,b,c"},
        {"r[1-2]n[1-2]", "r1n1 r1n2 r2n1 r2n2 ", "r1n[1-2],r2n[1-2]"},
        {"n[1-2]-ib", "n1-ib n2-ib ", "n1-ib,n2-ib"},
        {"n1[8-9],n20", "n18 n19 n20 ", "n[18-20]"},
        {"0x1f,s.2.1", "0x1f s.2.1 ", "0x1f,s.2.1"},
        {"", "", ""},
    };

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        struct ta_hostlist *list =
            ta_hostlist_parse(ta_span_of(cases[i][0]), NULL);
        const char **names = ta_hostlist_expand(list, NULL);
        struct ta_buffer text = {0};

        ck_assert_int_eq(ta_buffer_check(&text, NULL), 0);
        for (size_t n = 0; names[n]; n++)
            ta_buffer_printf(&text, "%s ", names[n]);
        ck_assert_str_eq(text.data, cases[i][1]);
        ta_buffer_truncate(&text, 0);
        ta_hostlist_write(list, &text);
        ck_assert_str_eq(text.data, cases[i][2]);
        ta_buffer_clear(&text);
        ta_hostlist_destroy(list);
        free(names);
    }
}
END_TEST

START_TEST(bad_hostlists_are_refused_before_they_are_expanded)
{
    static const char *const cases[][2] = {
        {"n[2-1]", "runs backwards"},
        {"n[-1]", "is not a number or a range"},
        {"n[1x3]", "is not a number or a range"},
        {"n[]", "is not a number or a range"},
        {"n[1-2", "has no closing bracket"},
        {"n1]", "is not a name"},
        {"n$(id)", "is not a name"},
        {"n[0-1048576]", "the limit of 1048576 names"},
        {"a[1-1025]b[1-1024]", "the limit of 1048576 names"},
        {"n[1-1000000,1-1000000]x1", "the limit of 1048576 names"},
    };
    struct ta_hostlist *list = ta_hostlist_create(NULL);
    struct ta_error err;

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        ck_assert_int_eq(ta_hostlist_add(list, ta_span_of(cases[i][0]), &err),
                         -1);
        ck_assert_msg(strstr(err.message, cases[i][1]), "%s", err.message);
        ck_assert_uint_eq(ta_hostlist_count(list), 0);
    }
    ck_assert_int_eq(
        ta_hostlist_add(list, ta_span_of("a[1-1024]b[1-1024]"), NULL), 0);
    ck_assert_int_eq(ta_hostlist_add_name(list, ta_span_of("c"), &err), -1);
    ck_assert_int_eq(err.code, TA_ELIMIT);
    ta_hostlist_destroy(list);
}
END_TEST

#define MOST_NAMES 24

/* Returns whether a name comes twice. */
static bool draw_names(struct ta_random *random, char names[][16])
{
    static const char *const stems[] = {"n", "n1", "r2n", "gpu-"};
    uint32_t stem = 0;
    uint32_t number = 0;
    int width = 1;
    bool repeats = false;

    for (size_t n = 0; n < MOST_NAMES; n++, number++) {
        if (ta_random_below(random, 4) == 0) {
            stem = ta_random_below(random, 8);
            number = ta_random_below(random, 110);
            width = 1 + (int)ta_random_below(random, 3);
        }
        snprintf(names[n], 16, "%s%0*u%s", stems[stem % 4], width, number,
                 stem > 5 ? "-ib" : "");
        for (size_t m = 0; m < n; m++)
            repeats = repeats || !strcmp(names[m], names[n]);
    }
    return repeats;
}

START_TEST(any_names_survive_compression_and_are_found)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        char names[MOST_NAMES][16];
        const char *pointers[MOST_NAMES];
        struct ta_buffer text = {0};
        bool repeats = draw_names(&(struct ta_random){seed}, names);

        for (size_t n = 0; n < MOST_NAMES; n++)
            pointers[n] = names[n];
        ta_hostlist_compress(pointers, MOST_NAMES, &text, NULL);
        struct ta_hostlist *list =
            ta_hostlist_parse(ta_span_of(text.data), NULL);
        bool sound = ta_hostlist_count(list) == MOST_NAMES &&
                     ta_hostlist_index(list, NULL) == (repeats ? -1 : 0) &&
                     ta_hostlist_find(list, ta_span_of("n999")) == TA_NO_HOST;

        for (uint32_t n = 0; sound && n < MOST_NAMES; n++) {
            char name[TA_HOST_BYTES];

            ta_hostlist_name(list, n, name);
            sound = !strcmp(name, names[n]) &&
                    (repeats || ta_hostlist_find(list, ta_span_of(name)) == n);
        }
        ck_assert_msg(sound, "%s", text.data);
        ta_hostlist_destroy(list);
        ta_buffer_clear(&text);
    }
}
END_TEST

START_TEST(counts_are_read_as_slurm_writes_them)
{
    static const char *const bad[] = {"",        "0",    "1,2", "2(x5)",
                                      "2(x0),1", "2(x4", "-1",  "4194305"};
    struct ta_buffer text = {0};
    uint32_t counts[4];

    ck_assert_int_eq(ta_counts_parse(ta_span_of("7"), 4, counts, NULL), 0);
    ta_counts_write(counts, 4, &text);
    ta_buffer_puts(&text, " ");
    ck_assert_int_eq(
        ta_counts_parse(ta_span_of("32(x2),32,16"), 4, counts, NULL), 0);
    ta_counts_write(counts, 4, &text);
    ck_assert_str_eq(text.data, "7(x4) 32(x3),16");
    for (size_t i = 0; i < TA_COUNT(bad); i++)
        ck_assert_msg(ta_counts_parse(ta_span_of(bad[i]), 4, counts, NULL),
                      "%s", bad[i]);
    ta_buffer_clear(&text);
}
END_TEST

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

void add_list_tests(Suite *suite)
{
    add_tests(
        suite, "hostlists",
        (const TTest *[]){hostlists_expand_as_in_slurm,
                          bad_hostlists_are_refused_before_they_are_expanded,
                          any_names_survive_compression_and_are_found,
                          counts_are_read_as_slurm_writes_them, NULL});
    add_tests(suite, "yaml",
              (const TTest *[]){yaml_keeps_lines_and_copies_aliases,
                                bad_yaml_gets_its_line_and_cause,
                                what_is_written_as_yaml_reads_back, NULL});
}
