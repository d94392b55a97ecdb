#include <string.h>

#include "lib/base/alloc.h"
#include "lib/text/text.h"
#include "tests/unit/runner.h"

#define BYTES(literal)                                                         \
    {                                                                          \
        literal, sizeof(literal) - 1                                           \
    }
#define PACKED                                                                 \
    "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x4b\xe4\x4a\xe2\x02\x00\x97\x2a" \
    "\x57\x18\x04\x00\x00\x00"

static void expect(struct ta_span bytes, uint64_t max_bytes, const char *wanted)
{
    struct ta_buffer buffer = {0};
    struct ta_error err;

    ta_buffer_add(&buffer, bytes.at, bytes.size);
    int failed = ta_text_decode(&buffer, "f", max_bytes, &err);

    ck_assert_str_eq(failed ? err.message : buffer.data, wanted);
    ta_buffer_clear(&buffer);
}

START_TEST(every_way_of_saving_gives_the_same_text)
{
    static const struct ta_span saved[] = {BYTES("a\r\nb\r\n"),
                                           BYTES("a\rb\r"),
                                           BYTES("a\r\r\nb\r\r\n"),
                                           BYTES("\357\273\277a\nb\n"),

                                           BYTES("\377\376a\0\r\0\n\0b\0\n\0"),
                                           BYTES("\376\377\0a\0\n\0b\0\n"),

                                           BYTES(PACKED),
                                           BYTES(PACKED "\0\0")};

    for (size_t i = 0; i < TA_COUNT(saved); i++)
        expect(saved[i], 4, "a\nb\n");
    expect((struct ta_span)BYTES(PACKED PACKED), 8, "a\nb\na\nb\n");
    expect((struct ta_span)BYTES("1\302\2402"), 8, "1 2");
    expect((struct ta_span)BYTES("\377\376\x3d\xd8\x00\xde"), 8,
           "\xf0\x9f\x98\x80");
}
END_TEST

START_TEST(what_is_not_text_is_named)
{
    expect((struct ta_span)BYTES(PACKED), 3,
           "f: unpacks to more than the limit of 3 bytes");
    expect((struct ta_span){PACKED, 15}, 9, "f: the gzip data is cut short");
    expect((struct ta_span)BYTES(PACKED "junk"), 9,
           "f: the gzip data is damaged");
    expect((struct ta_span)BYTES("PK\3\4"), 9,
           "f: it holds a Ctrl-C; expected text, plain or gzipped");
    expect((struct ta_span)BYTES("a\nb\n\032"), 9,
           "f: it holds a Ctrl-Z; expected text, plain or gzipped");
    expect((struct ta_span)BYTES("a\0\n\0b\0\n\0"), 9,
           "f: this is binary data; expected text, plain or gzipped");
    expect((struct ta_span)BYTES("\377\376a\0b"), 9,
           "f: UTF-16 text is cut short or damaged");
    expect((struct ta_span)BYTES("ab\0"), 9,
           "f: this is binary data; expected text, plain or gzipped");
}
END_TEST

START_TEST(lines_words_and_numbers)
{
    static const char *const bad[] = {"",    "1x",    "0x10", "nan",
                                      "inf", "1e999", "1,5"};
    struct ta_lines lines = {
        .rest = ta_span_of("\n  18446744073709551615;\t-2.5e1 ")};
    struct ta_span line;
    struct ta_span word;
    uint64_t whole;
    double real;

    ck_assert(ta_lines_next(&lines, &line) && line.size == 0);
    ck_assert(ta_lines_next(&lines, &line) && lines.number == 2);
    ck_assert(ta_span_word(&line, ";", &word) && ta_span_u64(word, &whole) &&
              whole == UINT64_MAX);
    ck_assert(ta_span_word(&line, ";", &word) && ta_span_double(word, &real) &&
              real == -25);
    ck_assert(!ta_span_word(&line, ";", &word) &&
              !ta_lines_next(&lines, &line));
    ck_assert(!ta_span_u64(ta_span_of("18446744073709551616"), &whole));
    for (size_t i = 0; i < TA_COUNT(bad); i++)
        ck_assert(!ta_span_u64(ta_span_of(bad[i]), &whole) &&
                  !ta_span_double(ta_span_of(bad[i]), &real));
}
END_TEST

TEST_CASE(text, every_way_of_saving_gives_the_same_text,
          what_is_not_text_is_named, lines_words_and_numbers)
