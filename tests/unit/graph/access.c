#include <string.h>

#include "lib/base/alloc.h"
#include "lib/graph/access.h"
#include "tests/unit/fixture.h"
#include "tests/unit/runner.h"

static const uint32_t paper_order[21] = {0, 4, 1, 0, 4, 1, 5, 2, 3, 4, 1,
                                         3, 2, 5, 4, 2, 5, 4, 0, 4, 1};

static void check_matrix(struct ta_traffic *traffic,
                         const double expected[6][6])
{
    double matrix[6][6] = {{0}};

    ck_assert_uint_eq(traffic->ranks, 6);
    for (uint32_t r = 0; r < 6; r++)
        for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++)
            matrix[r][traffic->peer[e]] = traffic->bytes[e];
    for (uint32_t r = 0; r < 6; r++)
        for (uint32_t c = 0; c < 6; c++)
            ck_assert_double_eq(matrix[r][c], expected[r][c]);
    ta_traffic_destroy(traffic);
}

START_TEST(the_papers_access_order_gives_its_matrix)
{
    static const double expected[6][6] = {
        {0, 1, 0, 0, 4, 0}, {1, 0, 0, 1, 4, 1}, {0, 0, 0, 2, 1, 3},
        {0, 1, 2, 0, 1, 0}, {4, 4, 1, 1, 0, 2}, {0, 1, 3, 0, 2, 0}};

    check_matrix(ta_access_from_order(6, paper_order, 21, 1, NULL), expected);
}
END_TEST

START_TEST(the_cartesian_matrix_joins_each_row)
{
    static const double expected[6][6] = {
        {0, 2, 2, 0, 0, 0}, {2, 0, 2, 0, 0, 0}, {2, 2, 0, 0, 0, 0},
        {0, 0, 0, 0, 2, 2}, {0, 0, 0, 2, 0, 2}, {0, 0, 0, 2, 2, 0}};

    check_matrix(pattern_traffic("alltoall:2x3,weights=0x1,bytes=2"), expected);
}
END_TEST

START_TEST(an_order_with_an_unknown_rank_is_refused)
{
    struct ta_error err;

    ck_assert(!ta_access_from_order(5, paper_order, 21, 1, &err));
    ck_assert_ptr_nonnull(
        strstr(err.message, "region 7 of the file is rank 5's"));
}
END_TEST

TEST_CASE(access, the_papers_access_order_gives_its_matrix,
          the_cartesian_matrix_joins_each_row,
          an_order_with_an_unknown_rank_is_refused)
