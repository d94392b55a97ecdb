#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/limits.h"
#include "lib/base/random.h"
#include "lib/protocol/client.h"
#include "tests/unit/runner.h"

/* At a compound literal, gcc 8 forgets that the fields around it were named. */
#if __GNUC__ == 8
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

#define BODY(bytes)                                                            \
    (bytes).data + TA_FRAME_HEADER_BYTES, (bytes).size - TA_FRAME_HEADER_BYTES
#define NUMBERS(...)                                                           \
    ((struct ta_numbers){(uint32_t[]){__VA_ARGS__},                            \
                         TA_COUNT(((uint32_t[]){__VA_ARGS__}))})

static struct ta_error err;

START_TEST(a_request_comes_back_as_it_went)
{
    const char *argv[] = {"lmp", "", "a\nb"};
    struct ta_request sent = {.time_limit_s = 2.5,
                              .job = 7,
                              .step = 1,
                              .nodes = "n[1-2]",
                              .counts = NUMBERS(3, 4),
                              .argv = {argv, 3},
                              .partition = "a\033b",
                              .pin_first = true,
                              .pmi_bytes = 990,
                              .profile_hash.bytes[31] = 9};
    struct ta_buffer bytes = {0};
    struct ta_request got;

    ta_request_encode(&bytes, &sent);
    ck_assert_int_eq(ta_request_decode(BODY(bytes), &got, &err), 0);
    ta_buffer_clear(&bytes);
    ck_assert(got.time_limit_s == 2.5 && got.job == 7 && got.step == 1);
    ck_assert(got.pin_first && !got.advisory && got.pmi_bytes == 990);
    ck_assert_uint_eq(ta_request_ranks(&got), 7);
    ck_assert_uint_eq(got.argv.count, 3);
    ck_assert_str_eq(got.argv.at[1], "");
    ck_assert_str_eq(got.argv.at[2], "a\nb");
    ck_assert_str_eq(got.partition, "a?b");
    ck_assert_str_eq(got.profile, "");
    ck_assert_int_eq(got.profile_hash.bytes[31], 9);
    ta_request_clear(&got);
}
END_TEST

/* The tag and the length of each field, as "tag:length ". */
static void assert_layout(struct ta_buffer *bytes, const char *header,
                          const char *expected)
{
    struct ta_wire in = ta_wire_over(BODY(*bytes));
    struct ta_buffer layout = {0};

    ck_assert_mem_eq(bytes->data, header, 12);
    while (in.left && !in.failed) {
        uint32_t tag = ta_wire_u32(&in);
        uint32_t size = ta_wire_u32(&in);

        ta_wire_bytes(&in, size);
        ta_buffer_printf(&layout, "%u:%u ", tag, size);
    }
    ck_assert_msg(strncmp(layout.data, expected, strlen(expected)) == 0, "%s",
                  layout.data);
    ta_buffer_clear(&layout);
    ta_buffer_clear(bytes);
}

/* Later fields may follow these, but none of these may change. */
START_TEST(version_1_keeps_its_tags)
{
    struct ta_buffer bytes = {0};

    ta_request_encode(&bytes, &(struct ta_request){.socket = "1",
                                                   .daemon_user = "22",
                                                   .partition = "4444",
                                                   .nodes = "55555",
                                                   .counts = NUMBERS(1, 1, 1),
                                                   .profile = "666666",
                                                   .algorithm = "88888888",
                                                   .objective = "999999999",
                                                   .effort = "aaaaaaaaaa",
                                                   .pmi = "cccccccccccc"});
    assert_layout(
        &bytes, "TOPO\2\0\0\0\1\0\0\0",
        "1:2 2:3 3:8 4:4 5:4 6:4 7:4 8:5 9:6 10:12 11:0 12:7 13:9 14:10 15:11 "
        "16:4 17:13 18:4 19:4 20:4 21:32 ");
    ta_answer_encode(&bytes, &(struct ta_answer){.refusal = "1",
                                                 .node_of = NUMBERS(0, 0, 0),
                                                 .profile = "22",
                                                 .profile_why = "4444",
                                                 .algorithm = "55555",
                                                 .objective = "666666",
                                                 .effort = "88888888",
                                                 .pins = NUMBERS(0),
                                                 .machine = "999999999",
                                                 .topology = "aaaaaaaaaa",
                                                 .routing = "cccccccccccc"});
    assert_layout(
        &bytes, "TOPO\2\0\0\0\2\0\0\0",
        "1:4 2:2 3:12 4:0 5:8 6:8 7:8 8:8 9:8 10:8 11:8 12:8 13:4 14:4 15:4 "
        "16:0 "
        "17:3 18:5 19:32 20:6 21:7 22:9 23:4 24:10 25:11 26:13 27:4 28:1 ");
}
END_TEST

START_TEST(unknown_fields_are_skipped_and_missing_ones_empty)
{
    static const char body[] = "\1\0\0\0\4\0\0\0\1\0\0\0"
                               "\3\0\0\0\3\0\0\0ok\0"
                               "\x63\0\0\0\3\0\0\0new";
    struct ta_verdict verdict;

    ck_assert_int_eq(ta_verdict_decode(body, sizeof(body) - 1, &verdict, &err),
                     0);
    ck_assert(verdict.applied);
    ck_assert_str_eq(verdict.line, "");
    ck_assert_str_eq(verdict.reason, "ok");
    ta_verdict_clear(&verdict);
    ck_assert_str_eq(ta_cause_name(99), "other");
}
END_TEST

START_TEST(malformed_fields_are_refused)
{
#define CASE(text)                                                             \
    {                                                                          \
        text, sizeof(text) - 1                                                 \
    }
    static const struct {
        const char *bytes;
        size_t size;
    } cases[] = {
        CASE("\1\0\0\0\3\0\0\0\1\0\0"),                 /* a short number */
        CASE("\1\0\0\0\xff\xff\xff\xff"),               /* past the end */
        CASE("\2\0\0\0\2\0\0\0no"),                     /* no NUL */
        CASE("\2\0\0\0\4\0\0\0a\0b\0"),                 /* two strings */
        CASE("\2\0\0\0\0\0\0\0"),                       /* no string */
        CASE("\3\0\0\0\5\0\0\0\0\0\0\0\0"),             /* part of a number */
        CASE("\3\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"),       /* repeated */
        CASE("\5\0\0\0\x08\0\0\0\0\0\0\0\0\0\xf8\x7f"), /* not a number */
    };
    struct ta_answer answer;

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        ck_assert_int_eq(
            ta_answer_decode(cases[i].bytes, cases[i].size, &answer, &err), -1);
        ck_assert_ptr_null(answer.storage);
    }
}
END_TEST

START_TEST(damaged_messages_are_read_safely)
{
    struct ta_random random = {1};
    const char *notes[] = {"one", "two"};
    struct ta_request request = {.counts = NUMBERS(1, 2)};
    size_t refused = 0;

    for (int round = 0; round < 3000; round++) {
        struct ta_buffer bytes = {0};
        struct ta_answer answer = {.node_of = NUMBERS(1, 0, 1),
                                   .by_locality = NUMBERS(1, 2, 0),
                                   .notes = {notes, 2}};

        ta_answer_encode(&bytes, &answer);
        bytes.data[ta_random_below(&random, bytes.size)] =
            (char)ta_random_next(&random);
        refused += ta_answer_decode(BODY(bytes), &answer, &err) ||
                   ta_answer_check(&answer, &request, &err);
        ta_answer_clear(&answer);
        ta_buffer_clear(&bytes);
    }
    ck_assert(refused > 500 && refused < 3000);
}
END_TEST

static enum ta_code code_for(struct ta_numbers counts)
{
    struct ta_buffer bytes = {0};
    struct ta_request request;

    err.code = TA_OK;
    ta_request_encode(&bytes, &(struct ta_request){.counts = counts});
    ta_request_decode(BODY(bytes), &request, &err);
    ta_request_clear(&request);
    ta_buffer_clear(&bytes);
    return err.code;
}

START_TEST(ranks_and_nodes_stop_at_their_limits)
{
    uint32_t *ones = ta_alloc(TA_MAX_NODES + 1, sizeof(*ones), NULL);

    for (size_t n = 0; n <= TA_MAX_NODES; n++)
        ones[n] = 1;
    ck_assert_int_eq(code_for((struct ta_numbers){ones, TA_MAX_NODES}), TA_OK);
    ck_assert_int_eq(code_for((struct ta_numbers){ones, TA_MAX_NODES + 1}),
                     TA_ELIMIT);
    ck_assert_int_eq(code_for(NUMBERS(TA_MAX_RANKS - 1, 1)), TA_OK);
    ck_assert_int_eq(code_for(NUMBERS(TA_MAX_RANKS, 1)), TA_ELIMIT);
    ck_assert_int_eq(code_for(NUMBERS(UINT32_MAX, 2)), TA_ELIMIT);
    ck_assert_int_eq(code_for(NUMBERS(1, 0)), TA_EINPUT);
    ck_assert_int_eq(code_for((struct ta_numbers){0}), TA_EINPUT);
    free(ones);
}
END_TEST

START_TEST(sizes_stop_at_their_limits)
{
    static const struct {
        enum ta_frame_type type;
        uint32_t most;
    } limits[] = {{TA_FRAME_REQUEST, TA_MAX_REQUEST_BYTES},
                  {TA_FRAME_ANSWER, TA_MAX_ANSWER_BYTES},
                  {TA_FRAME_PROFILE, TA_MAX_MESSAGE_BYTES},
                  {TA_FRAME_ASK_STATUS, 0}};

    for (size_t i = 0; i < 2 * TA_COUNT(limits); i++) {
        struct ta_buffer bytes = {0};
        struct ta_frame frame;

        err.code = TA_OK;
        ta_frame_put_header(&bytes, limits[i / 2].type,
                            limits[i / 2].most + i % 2);
        ta_frame_parse_header(bytes.data, ~0U, &frame, &err);
        ck_assert_int_eq(err.code, i % 2 ? TA_ELIMIT : TA_OK);
        ta_buffer_clear(&bytes);
    }
}
END_TEST

static bool passes(struct ta_numbers node_of, struct ta_numbers by_locality)
{
    return ta_answer_check(
               &(struct ta_answer){.node_of = node_of,
                                   .by_locality = by_locality},
               &(struct ta_request){.counts = NUMBERS(1, 2), .pin_first = true},
               &err) == 0;
}

START_TEST(an_order_must_keep_counts_pins_and_its_own_ranks)
{
    struct ta_numbers none = {0};

    ck_assert(passes(NUMBERS(0, 1, 1), none));
    ck_assert(passes(NUMBERS(0, 1, 1), NUMBERS(0, 2, 1)));
    ck_assert(!passes(NUMBERS(0, 1), none));
    ck_assert(!passes(NUMBERS(0, 0, 1), none));
    ck_assert(!passes(NUMBERS(0, 1, 2), none));
    ck_assert(!passes(NUMBERS(1, 0, 1), none));
    ck_assert(!passes(NUMBERS(0, 1, 1), NUMBERS(0, 1)));
    ck_assert(!passes(NUMBERS(0, 1, 1), NUMBERS(0, 1, 1)));
    ck_assert(!passes(NUMBERS(0, 1, 1), NUMBERS(1, 0, 2)));
    ck_assert(!passes(NUMBERS(0, 1, 1), NUMBERS(0, 1, 3)));

    struct ta_request whole = {.counts = NUMBERS(2, 1, 2), .whole_nodes = true};
    struct ta_answer swapped = {.node_of = NUMBERS(2, 2, 1, 0, 0)};
    struct ta_answer split = {.node_of = NUMBERS(0, 2, 1, 0, 2)};

    ck_assert_int_eq(ta_answer_check(&swapped, &whole, &err), 0);
    ck_assert_int_eq(ta_answer_check(&split, &whole, &err), -1);
}
END_TEST

/* What the client makes of a peer that says this and, unless it is to stall,
 * hangs up without reading. */
static int ask(struct ta_buffer *said, bool stall, struct ta_answer *answer)
{
    int ends[2];

    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    ta_frame_send(ends[1], said->data, said->size, TA_NO_DEADLINE, NULL);
    if (!stall)
        shutdown(ends[1], SHUT_RDWR);
    int status =
        ta_client_ask(ends[0], &(struct ta_request){.counts = NUMBERS(1, 1)},
                      ta_clock_now_s() + 0.02, NULL, NULL, answer, &err);

    close(ends[0]);
    close(ends[1]);
    ta_buffer_clear(said);
    return status;
}

START_TEST(a_client_hears_early_refusals_and_believes_no_wrong_order)
{
    struct ta_buffer said = {0};
    struct ta_answer answer;

    ta_answer_encode(
        &said, &(struct ta_answer){.cause = TA_CAUSE_BUSY, .refusal = "later"});
    ck_assert_int_eq(ask(&said, false, &answer), 0);
    ck_assert_str_eq(answer.refusal, "later");
    ta_answer_clear(&answer);

    ta_answer_encode(&said, &(struct ta_answer){.node_of = NUMBERS(1, 1)});
    ck_assert_int_eq(ask(&said, false, &answer), -1);
    ck_assert_str_eq(err.message,
                     "mapd: the order changes a node's count of ranks");

    ta_frame_put_header(&said, TA_FRAME_ANSWER, 100);
    ck_assert_int_eq(ask(&said, true, &answer), -1);
    ck_assert_int_eq(err.code, TA_ETIMEOUT);
}
END_TEST

TEST_CASE(messages, a_request_comes_back_as_it_went, version_1_keeps_its_tags,
          unknown_fields_are_skipped_and_missing_ones_empty,
          malformed_fields_are_refused, damaged_messages_are_read_safely,
          ranks_and_nodes_stop_at_their_limits, sizes_stop_at_their_limits,
          an_order_must_keep_counts_pins_and_its_own_ranks,
          a_client_hears_early_refusals_and_believes_no_wrong_order)
