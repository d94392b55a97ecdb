/* A build without Scotch. Its program links no_scotch.c ahead of the library.
 */
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/mapping/algorithm.h"
#include "tests/unit/fixture.h"

START_TEST(only_the_algorithm_scotch_is_missing)
{
#define NAME_OF(name) #name,
    static const char *const all[] = {TA_ALGORITHMS(NAME_OF)};
    const struct ta_algorithm *algorithm;
    struct ta_error err;
    size_t count = 0;

    for (; (algorithm = ta_algorithm_at(count)); count++)
        ck_assert_ptr_eq(ta_algorithm_find(algorithm->name, &err), algorithm);
    ck_assert_uint_eq(count, TA_COUNT(all) - 1);
    ck_assert_ptr_null(ta_algorithm_find("Scotch", &err));
    ck_assert_str_eq(err.message,
                     "this installation was built without Scotch, so it lacks "
                     "the algorithm scotch");
    ck_assert_ptr_null(ta_algorithm_find("other", &err));
    ck_assert_ptr_null(strstr(err.message, "scotch"));
}
END_TEST

START_TEST(the_search_and_the_partitioner_need_none)
{
    static const char *const methods[] = {"auto", "greedy-wh", "greedy-mc"};
    struct fixture fixture;
    uint32_t first[256];

    fixture_init(&fixture, pattern_traffic("multigrid:8x8x4,shuffle=1"), TREE,
                 "n[0-31]", NULL);
    double block = fixture_measure(&fixture)[TA_METRIC_WH];

    for (size_t i = 0; i < sizeof(methods) / sizeof(*methods); i++) {
        ck_assert_double_lt(
            fixture_map(&fixture, methods[i], NULL)[TA_METRIC_WH], 0.7 * block);
        memcpy(first, fixture.node_of, sizeof(first));
        fixture_map(&fixture, methods[i], NULL);
        ck_assert_mem_eq(first, fixture.node_of, sizeof(first));
    }
    fixture_clear(&fixture);
}
END_TEST

TEST_CASE(no_scotch, only_the_algorithm_scotch_is_missing,
          the_search_and_the_partitioner_need_none)
