/* Hostlists, and counts as Slurm writes them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/slurm/hostlist.h"
#include "tests/unit/runner.h"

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

TEST_CASE(hostlists, hostlists_expand_as_in_slurm,
          bad_hostlists_are_refused_before_they_are_expanded,
          any_names_survive_compression_and_are_found,
          counts_are_read_as_slurm_writes_them)
