#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#include "lib/base/random.h"
#include "lib/text/gzip.h"
#include "tests/unit/runner.h"

#define ROUNDS 200

/* Runs of noise and copies of earlier text, of all lengths and distances. */
static void make_text(struct ta_random *random, struct ta_buffer *text)
{
    uint32_t letters = 1 + ta_random_below(random, 256);
    uint32_t size = ta_random_below(random, 2U << ta_random_below(random, 17));

    ta_buffer_add(text, "", 0);
    while (text->size < size) {
        uint32_t back = ta_random_below(random, (uint32_t)text->size + 1);
        bool copies = back && ta_random_below(random, 2);

        for (uint32_t run = ta_random_below(random, 300); run > 0; run--) {
            char letter = copies ? text->data[text->size - back]
                                 : (char)ta_random_below(random, letters);

            ta_buffer_add(text, &letter, 1);
        }
    }
}

/* With any of zlib's levels, strategies and block sizes, and header fields. */
static void add_member(struct ta_random *random, const struct ta_buffer *text,
                       struct ta_buffer *packed)
{
    static unsigned char field[] = "field";
    uint32_t has = ta_random_below(random, 16);
    gz_header header = {.extra = has & 1 ? field : NULL,
                        .extra_len = sizeof(field),
                        .name = has & 2 ? field : NULL,
                        .comment = has & 4 ? field : NULL,
                        .hcrc = (int)(has & 8)};
    z_stream stream = {.next_in = (unsigned char *)text->data,
                       .avail_in = (unsigned)text->size};
    int level = (int)ta_random_below(random, 10);
    int memory = 1 + (int)ta_random_below(random, MAX_MEM_LEVEL);
    int state = deflateInit2(&stream, level, Z_DEFLATED, 16 + MAX_WBITS, memory,
                             (int)ta_random_below(random, Z_FIXED + 1));

    ck_assert_int_eq(deflateSetHeader(&stream, &header), Z_OK);
    while (state == Z_OK) {
        unsigned char chunk[4096];

        stream.next_out = chunk;
        stream.avail_out = sizeof(chunk);
        state = deflate(&stream, Z_FINISH);
        ta_buffer_add(packed, chunk, sizeof(chunk) - stream.avail_out);
    }
    ck_assert_int_eq(state, Z_STREAM_END);
    deflateEnd(&stream);
}

START_TEST(a_file_is_measured_and_unpacked_to_the_byte)
{
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        struct ta_random random = {seed};
        struct ta_buffer whole = {0};
        struct ta_buffer packed = {0};
        struct ta_buffer out = {0};

        for (uint64_t member = 0; member <= seed % 3; member++) {
            struct ta_buffer text = {0};

            make_text(&random, &text);
            add_member(&random, &text, &packed);
            ta_buffer_add(&packed, "\0\0", ta_random_below(&random, 3));
            ta_buffer_add(&whole, text.data, text.size);
            ta_buffer_clear(&text);
        }
        ck_assert(!whole.size ||
                  ta_gzip_unpack(&packed, "f", whole.size - 1, &out, NULL));
        ta_buffer_clear(&out);
        ck_assert(!ta_gzip_unpack(&packed, "f", whole.size, &out, NULL));
        ck_assert_uint_eq(out.size, whole.size);
        ck_assert_mem_eq(out.data, whole.data, whole.size);
        ta_buffer_clear(&whole);
        ta_buffer_clear(&packed);
        ta_buffer_clear(&out);
    }
}
END_TEST

START_TEST(a_file_past_the_limit_is_refused_before_it_is_unpacked)
{
    static const char blanks[1 << 20];
    struct ta_random random = {1};
    struct ta_buffer text = {0};
    struct ta_buffer packed = {0};
    struct ta_buffer out = {0};
    struct ta_error err;

    ta_buffer_add(&text, blanks, sizeof(blanks));
    add_member(&random, &text, &packed);
    ck_assert(ta_gzip_unpack(&packed, "f", text.size - 1, &out, &err));
    ck_assert_str_eq(err.message,
                     "f: unpacks to more than the limit of 1048575 bytes");
    ck_assert_uint_eq(out.size, 0);
    ta_buffer_clear(&text);
    ta_buffer_clear(&packed);
}
END_TEST

START_TEST(a_huge_file_is_refused_by_its_start)
{
    static const char blanks[1 << 20];
    struct ta_buffer text = {0};
    struct ta_buffer member = {0};
    struct ta_buffer packed = {0};
    struct ta_buffer out = {0};
    struct ta_error err;
    struct ta_random random = {1};

    ta_buffer_add(&text, blanks, sizeof(blanks));
    add_member(&random, &text, &member);
    for (int i = 0; i < 600; i++)
        ta_buffer_add(&packed, member.data, member.size);
    ck_assert(ta_gzip_unpack(&packed, "f", 512 << 20, &out, &err));
    ck_assert_ptr_nonnull(strstr(err.message, "judging by its start"));
    ck_assert_uint_eq(out.size, 0);
    ta_buffer_clear(&text);
    ta_buffer_clear(&member);
    ta_buffer_clear(&packed);
}
END_TEST

TEST_CASE(gzip, a_file_is_measured_and_unpacked_to_the_byte,
          a_file_past_the_limit_is_refused_before_it_is_unpacked,
          a_huge_file_is_refused_by_its_start)
