#include "lib/record/table.h"

#include <stdbool.h>
#include <stdlib.h>

#include "lib/base/random.h"
#include "tests/unit/runner.h"

#define KEYS 300

/* Removal shifts entries back, also round the end of the slots. */
START_TEST(any_puts_and_removals_agree_with_an_array)
{
    struct ta_random random = {1};
    struct ta_table table = {0};
    uint64_t keys[KEYS] = {0, UINT64_MAX};
    void *expected[KEYS] = {0};
    char values[KEYS];

    for (size_t i = 2; i < KEYS; i++)
        keys[i] = ta_random_next(&random);
    for (int round = 0; round < 5000; round++) {
        size_t at = ta_random_next(&random) % KEYS;
        size_t count = 0;
        bool agree = true;

        if (ta_random_next(&random) % 2) {
            expected[at] = &values[round % KEYS];
            ck_assert(!ta_table_put(&table, keys[at], expected[at], NULL));
        } else {
            ck_assert_ptr_eq(ta_table_remove(&table, keys[at]), expected[at]);
            expected[at] = NULL;
        }
        for (size_t i = 0; i < KEYS; i++) {
            agree &= ta_table_find(&table, keys[i]) == expected[i];
            count += expected[i] != NULL;
        }
        ck_assert(agree);
        ck_assert_uint_eq(table.count, count);
    }
    ta_table_clear(&table, NULL);
}
END_TEST

static unsigned released;

static void release(void *value)
{
    released += *(unsigned *)value;
    free(value);
}

START_TEST(added_values_start_as_zeros_and_are_released_once)
{
    struct ta_table table = {0};

    ck_assert_ptr_null(ta_table_remove(&table, 1));
    for (unsigned key = 1; key <= 100; key++) {
        unsigned *value = ta_table_add(&table, key, sizeof(*value), NULL);

        ck_assert_uint_eq(*value, 0);
        *value = key;
    }
    ta_table_clear(&table, release);
    ck_assert_uint_eq(released, 5050);
    ck_assert_uint_eq(table.count, 0);
    ck_assert_ptr_null(ta_table_find(&table, 1));
}
END_TEST

TEST_CASE(table, any_puts_and_removals_agree_with_an_array,
          added_values_start_as_zeros_and_are_released_once)
