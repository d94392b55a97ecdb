#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/hash.h"
#include "lib/base/heap.h"
#include "lib/base/names.h"
#include "lib/base/parallel.h"
#include "lib/base/random.h"
#include "lib/base/wire.h"
#include "tests/unit/runner.h"

START_TEST(errors_are_one_plain_line)
{
    struct ta_error err;

    ta_error_set(&err, TA_EINPUT, "bad '%s'", "a\n\033[2J\xc2\x9b\xc3\xa9");
    ta_error_prefix(&err, "file:%d", 3);
    ck_assert_int_eq(err.code, TA_EINPUT);
    ck_assert_str_eq(err.message, "file:3: bad 'a??[2J??\xc3\xa9'");
}
END_TEST

START_TEST(a_buffer_takes_long_text)
{
    struct ta_buffer buffer = {0};

    ta_buffer_printf(&buffer, "%1000d|", 7);
    ta_buffer_puts(&buffer, "end");
    ck_assert_int_eq(ta_buffer_check(&buffer, NULL), 0);
    ck_assert_str_eq(buffer.data + 999, "7|end");
    ck_assert_ptr_null(ta_buffer_extend(&buffer, SIZE_MAX - 2));
    ck_assert_int_eq(ta_buffer_check(&buffer, NULL), -1);
    ta_buffer_clear(&buffer);
}
END_TEST

START_TEST(wire_fields_come_back_and_cut_ones_fail)
{
    struct ta_buffer out = {0};

    ta_wire_put_u32(&out, 0x01020304);
    ta_wire_put_varint(&out, UINT64_MAX);
    ta_wire_put_string(&out, "name");
    ta_wire_put_double(&out, -0.1);
    ck_assert_mem_eq(out.data, "\4\3\2\1\xff", 5);
    for (size_t size = 0; size <= out.size; size++) {
        struct ta_wire in = ta_wire_over(out.data, size);
        bool same = ta_wire_u32(&in) == 0x01020304;

        same &= ta_wire_varint(&in) == UINT64_MAX;
        same &= !strcmp(ta_wire_string(&in), "name");
        same &= ta_wire_double(&in) == -0.1;
        ck_assert_int_eq(same, size == out.size);
        ck_assert_int_eq(in.failed, size < out.size);
    }
    struct ta_wire in = ta_wire_over(out.data, out.size);

    ck_assert(!ta_wire_holds(&in, 1ULL << 62, 4));
    ta_buffer_clear(&out);
}
END_TEST

START_TEST(names_keep_their_numbers)
{
    struct ta_names *names = ta_names_create(NULL);
    char name[16];
    uint32_t number;

    for (uint32_t i = 0; i < 2000; i++) {
        size_t size = (size_t)snprintf(name, sizeof(name), "n%u", i % 1000);

        ck_assert_int_eq(ta_names_add(names, name, size, &number, NULL), 0);
        ck_assert_uint_eq(number, i % 1000);
    }
    ck_assert_uint_eq(ta_names_count(names), 1000);
    ck_assert_str_eq(ta_names_get(names, 999), "n999");
    ck_assert_uint_eq(ta_names_find(names, "n123", 3), 12);
    ck_assert_uint_eq(ta_names_find(names, "n", 1), TA_NO_NAME);
    ta_names_destroy(names);
}
END_TEST

START_TEST(the_heap_gives_changed_keys_in_order)
{
    enum {
        ITEMS = 200
    };
    struct ta_heap_entry entry[ITEMS] = {0};
    uint32_t place[ITEMS] = {0};
    float key[ITEMS];
    struct ta_heap heap = {entry, place, 0};
    struct ta_random random = {1};
    float last = 1;

    for (uint32_t i = 0; i < 5 * ITEMS; i++) {
        key[i % ITEMS] = (float)ta_random_unit(&random);
        ta_heap_set(&heap, i % ITEMS, key[i % ITEMS]);
    }
    ck_assert_uint_eq(heap.count, ITEMS);
    while (heap.count) {
        float next = key[ta_heap_pop(&heap)];

        ck_assert(next <= last);
        last = next;
    }
}
END_TEST

START_TEST(the_hash_is_sha256)
{
    struct ta_hash hash = ta_hash_of("abc", 3);
    char text[TA_HASH_TEXT_BYTES];

    ta_hash_text(&hash, text);
    ck_assert_str_eq(text, "ba7816bf8f01cfea414140de5dae2223"
                           "b00361a396177a9cb410ff61f20015ad");
}
END_TEST

static int count_until_fifty(void *context, size_t index, struct ta_error *err)
{
    ((int *)context)[index]++;
    return index < 50 ? 0 : TA_FAIL(err, TA_EINPUT, "task %zu", index);
}

START_TEST(tasks_run_once_and_the_first_failure_is_told)
{
    int runs[100] = {0};
    struct ta_error err;

    ck_assert_int_eq(ta_parallel_for(4, 50, count_until_fifty, runs, &err), 0);
    ck_assert_int_eq(ta_parallel_for(4, 100, count_until_fifty, runs, &err),
                     -1);
    ck_assert_str_eq(err.message, "task 50");
    for (int i = 0; i < 50; i++)
        ck_assert_int_eq(runs[i], 2);
}
END_TEST

TEST_CASE(containers, errors_are_one_plain_line, a_buffer_takes_long_text,
          wire_fields_come_back_and_cut_ones_fail, names_keep_their_numbers,
          the_heap_gives_changed_keys_in_order, the_hash_is_sha256)

TEST_CASE(threads, tasks_run_once_and_the_first_failure_is_told)
