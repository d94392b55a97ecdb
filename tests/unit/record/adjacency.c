#include "lib/record/adjacency.h"

#include <inttypes.h>
#include <string.h>

#include "tests/unit/runner.h"

#define PIECE 100

/* layout has the digit of the rank that wrote each piece of one file, which
 * three ranks opened. expected is "FROM>TO:BYTES/MESSAGES ...". */
static void assert_traffic(const char *layout, uint32_t reporters,
                           const char *expected, const char *warning)
{
    struct ta_adjacency adjacency = {0};
    struct ta_warnings warnings = {0};
    struct ta_buffer text = {0};
    struct ta_builder builder;
    uint64_t sizes[TA_SIZE_BINS] = {0};

    for (uint32_t rank = 0; rank < reporters; rank++) {
        struct ta_tally tally = {0};
        struct ta_extents *file = ta_tally_file(&tally, 9, 3);

        for (size_t i = 0; layout[i]; i++)
            if (layout[i] == (char)('0' + rank))
                ta_tally_access(&tally, file, i * PIECE, PIECE);
        if (rank == 0 && strchr(layout, '|'))
            file->cut = strcspn(layout, "|") * PIECE;
        ck_assert(!ta_adjacency_add(&adjacency, rank, &tally, NULL));
        ta_tally_clear(&tally);
    }
    ck_assert(!ta_builder_init(&builder, 3, 0, NULL));
    ck_assert(
        !ta_adjacency_finish(&adjacency, 3, &builder, sizes, &warnings, NULL));
    struct ta_traffic *traffic = ta_builder_finish(&builder, NULL);

    for (uint32_t r = 0; r < 3; r++)
        for (size_t e = traffic->first[r]; e < traffic->first[r + 1]; e++)
            ta_buffer_printf(&text, "%u>%u:%" PRIu64 "/%" PRIu64 " ", r,
                             traffic->peer[e], traffic->bytes[e],
                             traffic->messages[e]);
    ck_assert_str_eq(text.size ? text.data : "", expected);
    ck_assert_uint_eq(warnings.count, warning != NULL);
    ck_assert(!warning || strstr(warnings.lines[0], warning));
    ta_buffer_clear(&text);
    ta_traffic_destroy(traffic);
    ta_adjacency_clear(&adjacency);
}

START_TEST(a_boundary_carries_half_a_region_each_way)
{
    assert_traffic("021", 3, "0>2:50/1 1>2:50/1 2>0:50/1 2>1:50/1 ", NULL);
    assert_traffic("002211", 3, "0>2:100/1 1>2:100/1 2>0:100/1 2>1:100/1 ",
                   NULL);
    assert_traffic("010101", 3, "0>1:250/5 1>0:250/5 ", NULL);
    assert_traffic("111", 3, "", NULL);
}
END_TEST

START_TEST(what_is_missing_makes_no_false_neighbours)
{
    assert_traffic("021", 2, "", "did not report");
    /* Rank 0 kept no accesses from the bar on. */
    assert_traffic("01|212", 3, "0>1:50/1 1>0:50/1 ", "only part");
}
END_TEST

TEST_CASE(adjacency, a_boundary_carries_half_a_region_each_way,
          what_is_missing_makes_no_false_neighbours)
