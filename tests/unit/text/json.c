#include "tests/unit/runner.h"

#include <math.h>
#include <string.h>

#include "lib/text/json.h"

static void assert_prints(struct ta_json *json, const char *expected)
{
    struct ta_buffer out = {0};

    ck_assert_int_eq(ta_json_print(json, TA_JSON_ONE_LINE, &out, NULL), 0);
    ck_assert_str_eq(out.data, expected);
    ta_buffer_clear(&out);
}

START_TEST(keys_keep_their_order)
{
    struct ta_json json = {0};

    ta_json_open_object(&json, NULL);
    ta_json_open_array(&json, "z");
    ta_json_put_bool(&json, NULL, true);
    ta_json_put_string(&json, NULL, NULL);
    ta_json_close(&json);
    ta_json_put_string(&json, "a", "\"\n");
    assert_prints(&json, "{\"z\":[true,null],\"a\":\"\\\"\\n\"}\n");
}
END_TEST

START_TEST(every_number_is_valid_json)
{
    struct ta_json json = {0};

    ta_json_open_array(&json, NULL);
    ta_json_put_double(&json, NULL, 0.1);
    ta_json_put_double(&json, NULL, 3e12);
    ta_json_put_double(&json, NULL, NAN);
    ta_json_put_double(&json, NULL, -INFINITY);
    ta_json_put_u64(&json, NULL, INT64_MAX);
    ta_json_put_u64(&json, NULL, UINT64_MAX);
    assert_prints(&json, "[0.1,3000000000000,null,null,9223372036854775807,"
                         "1.84467440737096e19]\n");
}
END_TEST

#define MARK "\xef\xbf\xbd"

START_TEST(bad_utf8_is_replaced)
{
    struct ta_json json = {0};

    ta_json_open_object(&json, NULL);
    /* A good letter, an overlong slash, a surrogate and a cut-off letter. */
    ta_json_put_string(&json, "\xff", "\xc3\xa9 \xc0\xaf \xed\xa0\x80 \xe2");
    assert_prints(&json, "{\"" MARK "\":\"\xc3\xa9 " MARK MARK
                         " " MARK MARK MARK " " MARK "\"}\n");
}
END_TEST

START_TEST(too_deep_a_document_fails_at_the_end)
{
    struct ta_json json = {0};
    struct ta_buffer out = {0};

    for (int i = 0; i <= TA_JSON_MAX_DEPTH; i++)
        ta_json_open_array(&json, NULL);
    ck_assert_int_eq(ta_json_print(&json, TA_JSON_INDENTED, &out, NULL), -1);
    ck_assert_uint_eq(out.size, 0);
}
END_TEST

START_TEST(getters_check_types)
{
    const char *text = "{\"a\": [7, -1, 0.5, \"s\", true]}";
    struct ta_json_value *root = ta_json_parse(text, strlen(text), "f", NULL);
    const struct ta_json_value *a = ta_json_member(root, "a");
    uint64_t whole = 0;
    double real = 0;

    ck_assert_uint_eq(ta_json_length(a), 5);
    ck_assert(ta_json_u64(ta_json_item(a, 0), &whole) && whole == 7);
    ck_assert(!ta_json_u64(ta_json_item(a, 1), &whole));
    ck_assert(!ta_json_u64(ta_json_item(a, 2), &whole));
    ck_assert(ta_json_double(ta_json_item(a, 2), &real) && real == 0.5);
    ck_assert_str_eq(ta_json_string(ta_json_item(a, 3)), "s");
    ck_assert(ta_json_is_true(ta_json_item(a, 4)));
    ck_assert_ptr_null(ta_json_string(ta_json_member(ta_json_item(a, 9), "x")));
    ta_json_destroy(root);
}
END_TEST

START_TEST(a_parse_error_names_its_line)
{
    const char *text = "{\"a\": 1,\n \"a\": 2}";
    struct ta_error err;

    ck_assert_ptr_null(ta_json_parse(text, strlen(text), "f", &err));
    ck_assert_ptr_nonnull(strstr(err.message, "f:2: bad JSON: duplicate"));
}
END_TEST

TEST_CASE(json, keys_keep_their_order, every_number_is_valid_json,
          bad_utf8_is_replaced, too_deep_a_document_fails_at_the_end,
          getters_check_types, a_parse_error_names_its_line)
